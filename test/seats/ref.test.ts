import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { atLatest, openWorkspace } from "../../src/seats/ref.ts";
import { resolveSeats } from "../../src/seats/resolve.ts";
import { scratchFolder } from "../../src/stand-ins/process.ts";
import { describeChange } from "../../src/workspace/change.ts";
import { checkCitations } from "../../src/workspace/citations.ts";
import { recheckCitations } from "../../src/workspace/recheck.ts";
import { changeSince } from "../../src/workspace/since.ts";
import { snapshot } from "../../src/workspace/snapshot.ts";
import { repository } from "../workspace/support.ts";
import { placeAt } from "./project.ts";

/** `shop`, checked out on main, with a branch release/2.1 that has these further files. */
function shop(files = {}) {
  const made = repository({ "api/a.ts": "shared\n", "web/w.ts": "web\n", "CLAUDE.md": "Rules." });
  made.git("switch", "-c", "release/2.1");
  made.commit({ "api/a.ts": "shared\nreleased\n", ...files });
  made.git("switch", "main");
  const resolve = async (...specs) => (await resolveSeats(specs, placeAt(made.box.dir), [])).seats;
  return { ...made, resolve, released: made.git("rev-parse", "release/2.1") };
}

async function open(seat) {
  const opened = await openWorkspace(seat, undefined, scratchFolder);
  onTestFinished(opened.close);
  return opened;
}

test("a branch, a remote's branch, a tag and a commit can each sit beside the checkout", async () => {
  const { box, root, git, resolve, released } = shop();
  git("tag", "-a", "-m", "Release", "api@2.1", "release/2.1");
  git("clone", ".", "../clone");
  box.write({ "shop@v2/a.ts": "", "dba.md": "---\nworkspace: shop@release/2.1\n---\nYou are careful." });
  const specs = [
    "shop@release/2.1",
    "./clone@origin/release/2.1",
    "clone@release/2.1",
    "Tag=./shop@api@2.1",
    `shop@${released.slice(0, 7)}`,
    "dba.md",
  ];
  const seats = await resolve(...specs, "shop", "shop@v2");
  expect(seats.map(({ commit }) => commit)).toEqual([...specs.map(() => released), undefined, undefined]);
  expect(seats[0]).toMatchObject({ name: "shop@release/2.1", workspace: root, ref: "release/2.1" });
  expect(seats.slice(-2).map(({ name, workspace }) => [name, workspace])).toEqual([
    ["shop", root],
    ["shop@v2", `${root}@v2`],
  ]);
  const again = await resolveSeats(["tag"], placeAt(box.dir), seats);
  expect(again.seats).toEqual([seats[3]]);
});

test("a ref that cannot be read is refused at once", async () => {
  const { box, root, git, write, resolve } = shop();
  write({ "local.txt": "x", "new/a.ts": "" });
  git("stash", "--all", "--", "local.txt");
  for (const ref of ["nope", "", "--all", "stash", "stash^3", "main:api"])
    await expect(resolve(`./shop@${ref}`)).rejects.toThrow(`has no branch, tag or commit "${ref}"`);
  await expect(resolve("home@main")).rejects.toThrow("not in a git repository");
  await expect(resolve("shop/new@main")).rejects.toThrow("has no files in");
  git("config", "uploadpack.allowFilter", "true");
  git("clone", "--filter=blob:none", pathToFileURL(root).href, "../partial");
  await expect(resolve("partial@release/2.1")).rejects.toThrow("git worktree add");
  await expect(open({ name: "A", workspace: root, ref: "x", commit: "--all" })).rejects.toThrow(
    "does not have its commit",
  );
  expect(readdirSync(box.path("tmp"))).toEqual([]);
});

test("the copy is private and whole, runs no hook or filter, touches nothing and is removed", async () => {
  const { box, root, git, resolve } = shop({ ".gitattributes": "* filter=trap export-ignore\n" });
  box.write({ "hooks/post-checkout": `#!/bin/sh\n: > '${box.path("ran")}'\n` });
  chmodSync(box.path("hooks/post-checkout"), 0o755);
  git("config", "core.hooksPath", box.path("hooks"));
  git("config", "filter.trap.smudge", box.path("hooks/post-checkout"));
  const stamps = () =>
    readdirSync(root, { recursive: true }).map((path) => [path, statSync(`${root}/${path}`).mtimeMs]);
  const before = stamps();

  const { workspace, close } = await open((await resolve("shop/api@release/2.1"))[0]);
  expect(readFileSync(`${workspace.root}/a.ts`, "utf8")).toBe("shared\nreleased\n");
  expect(readdirSync(`${workspace.root}/..`)).toEqual(["CLAUDE.md", "api"]);
  expect(statSync(`${workspace.root}/../..`).mode & 0o077).toBe(0);
  await close();
  expect([readdirSync(box.path("tmp")), existsSync(box.path("ran")), stamps()]).toEqual([[], false, before]);
});

test("a commit's odd names and links write nothing outside the copy", async () => {
  const { box, root, git, resolve } = shop();
  const store = (input, ...args) => execFileSync("git", args, { cwd: root, input }).toString().trim();
  const blob = (text) => store(text, "hash-object", "-w", "--stdin");
  const inner = store(`100644 blob ${blob("x")}\tplanted\n`, "mktree");
  const entries = [
    ...["..", ".git", "both"].map((name) => `040000 tree ${inner}\t${name}`),
    ...Object.entries({ both: box.home, out: "../..", good: "both/planted" }).map(
      ([name, to]) => `120000 blob ${blob(to)}\t${name}`,
    ),
  ];
  const commit = git("commit-tree", "-m", "Odd", store(`${entries.join("\n")}\n`, "mktree"));
  const { workspace } = await open((await resolve(`shop@${commit}`))[0]);
  expect(readdirSync(`${workspace.root}/..`, { recursive: true }).sort()).toEqual([
    "shop",
    "shop/both",
    "shop/both/planted",
    "shop/good",
  ]);
  expect(readdirSync(box.home)).toEqual([]);
});

test("evidence and the change are the commit's, under the checkout's deny rules, and follow the ref later", async () => {
  const { git, write, commit, resolve, released } = shop({ "api/denied.ts": "private words\n" });
  write({
    "api/a.ts": "only in the checkout\n",
    ".claude/settings.local.json": '{"permissions":{"deny":["Read(denied.ts)"]}}',
  });
  const [seat] = await resolve("shop/api@release/2.1");
  const { workspace } = await open(seat);
  const quotes = [
    ["a.ts", "shared"],
    ["api/a.ts", "released"],
    ["a.ts", "only in the checkout"],
    ["denied.ts", "private words"],
  ];
  expect(
    await checkCitations(
      workspace,
      quotes.map(([path, quote]) => ({ path, quote })),
    ),
  ).toMatchObject({
    commit: released.slice(0, 7),
    findings: [{ path: "a.ts", line: 1 }, { path: "a.ts", line: 2, unmerged: true }, undefined, undefined],
  });
  expect(await snapshot(workspace)).toEqual({ commit: released });
  expect(await describeChange(workspace)).toBe(
    `Your workspace is at commit ${released.slice(0, 7)}. These changes are not on main yet:\n- a.ts (+1 -0)\n\n=== a.ts\n@@ -1,1 +1,2 @@\n shared\n+released`,
  );

  git("switch", "--force", "release/2.1");
  commit({ "api/a.ts": "later\nshared\nreleased\n" });
  git("switch", "main");
  const later = (await open(await atLatest(seat))).workspace;
  expect(await changeSince(later, released)).toContain("+later");
  expect(await recheckCitations(later, [{ path: "a.ts", line: 2, quote: "released", commit: released }])).toEqual([
    { status: "moved", path: "a.ts", line: 3 },
  ]);
});
