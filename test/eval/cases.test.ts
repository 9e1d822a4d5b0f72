import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { cases } from "../../eval/cases.mjs";
import { checkOut } from "../../eval/checkout.mjs";
import { sandbox } from "../support/sandbox.mjs";

test.each(cases)("every fact of $name has a seat, anchors and a source", ({ facts, seats, split, files }) => {
  expect(new Set(facts.map(({ id }) => id)).size).toBe(facts.length);
  for (const { seat, anchors, source } of facts) {
    expect(seats.map(({ name }) => name)).toContain(seat);
    expect(source).toBeTruthy();
    expect(anchors[0]).toMatch(/.:\d+$/);
    if (split === "harness") expect(existsSync(join(files, seat, anchors[0].split(":")[0]))).toBe(true);
  }
  if (split !== "harness") for (const { commit } of seats) expect(commit).toMatch(/^[0-9a-f]{40}$/);
});

test("a seat has its commit and earlier tags, and no ref to anything later", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  const git = async (folder: string, args: string[], env = {}) => {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    const options = { cwd: box.path(folder), env: { ...box.env, ...env }, extendEnv: false };
    return (await execa("git", [...identity, ...args], options)).stdout;
  };
  const mirror = "mirrors/shop+rules";
  await git(".", ["init", "-b", "trunk", mirror]);
  for (const year of [2020, 2021, 2022]) {
    const env = { GIT_COMMITTER_DATE: `${year}-01-01T00:00:00Z` };
    box.write({ [`${mirror}/year.txt`]: `${year}` });
    await git(mirror, ["add", "."]);
    await git(mirror, ["commit", "-m", `${year}`], env);
    await git(mirror, ["tag", "-m", "Release", `v${year}`], env);
  }
  await git(mirror, ["branch", "later"]);

  const seat = { name: "api", repo: "shop/rules", commit: await git(mirror, ["rev-parse", "HEAD~"]) };
  await checkOut({ seats: [seat] }, box.path("work"), box.path("mirrors", "{owner}+{name}"));
  expect(readFileSync(box.path("work/api/year.txt"), "utf8")).toBe("2021");
  expect(await git("work/api", ["log", "--all", "--reflog", "--format=%s"])).toBe("2021\n2020");
  expect(await git("work/api", ["tag"])).toBe("v2020\nv2021");
  expect(await git("work/api", ["remote", "get-url", "origin"])).toBe("https://github.com/shop/rules.git");
});
