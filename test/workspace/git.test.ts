import { chmodSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { describeChange } from "../../src/workspace/change.ts";
import { checkCitations } from "../../src/workspace/citations.ts";
import { repository, workspace } from "./support.ts";

const [before, after] = ["old\n", "old\nnew\n"];

/** All that git is asked, of a workspace whose a.ts has gained a line. */
async function look(root) {
  const { commit, findings } = await checkCitations(
    { root },
    ["old", "new"].map((quote) => ({ path: "a.ts", quote })),
  );
  return { commit, unmerged: findings.map((found) => found.unmerged === true), change: await describeChange({ root }) };
}
const gained = { commit: expect.any(String), unmerged: [false, true], change: expect.stringMatching(/^\+new$/m) };
const gitless = { commit: undefined, unmerged: [false, false], change: "" };

describe("kinds of workspace", () => {
  test("no repository, a broken one, no git installed, and no folder", async () => {
    const plain = workspace({ "a.ts": after });
    expect(await look(plain.root)).toEqual(gitless);
    plain.write({ ".git": "gitdir: gone" });
    expect(await look(plain.root)).toEqual({ ...gitless, change: expect.stringContaining("missing or damaged") });
    const { findings } = await checkCitations({ root: plain.root }, [{ path: "a.ts", quote: "old" }]);
    expect(findings).toEqual([{ path: "a.ts", line: 1, mergeUnknown: true }]);
    const { box, root } = repository({ "a.ts": after });
    rmSync(join(box.bin, "git"));
    expect(await look(root)).toEqual({ ...gitless, change: expect.stringContaining("git is not installed") });
    expect(await describeChange({ root: box.path("gone") })).toBe("");
  });

  test("no commits", async () => {
    const { root, git } = workspace({ "a.ts": after });
    git("init", "-b", "main");
    expect(await look(root)).toEqual({ unmerged: [true, true], change: expect.stringContaining("no commits") });
  });

  test("a worktree, and a detached HEAD", async () => {
    const { box, root, git, commit } = repository({ "a.ts": before });
    git("worktree", "add", "../feature");
    box.write({ "feature/a.ts": after });
    expect(await look(box.path("feature"))).toEqual(gained);
    git("switch", "--detach");
    commit({ "a.ts": after });
    expect(await look(root)).toEqual(gained);
    expect(await describeChange({ root })).toContain(`at commit ${git("rev-parse", "--short", "HEAD")}`);
  });

  test("a monorepo's subfolder shows nothing of its neighbours", async () => {
    const { root, git, commit, write } = repository({
      "apps/ui/a.ts": before,
      "apps/ui-other/a.ts": "",
      "apps/idle/a": "",
    });
    git("switch", "-c", "feature");
    commit({ "apps/ui/a.ts": after, "apps/ui-other/a.ts": "other\n" });
    write({ "other.txt": "", "apps/ui/b.ts": "" });
    const seen = await look(`${root}/apps/ui`);
    expect(seen).toEqual(gained);
    expect(seen.change).toContain("- a.ts (+1 -0)\n- b.ts (untracked)\n");
    expect(seen.change).not.toMatch(/other|apps/);
    expect(await describeChange({ root: `${root}/apps/idle` })).toContain("no unmerged changes");
  });

  test("neither the environment nor the config points git at another folder", async () => {
    const { box, root, git, write } = repository({ "a.ts": before });
    write({ "a.ts": after, "../other/a.ts": "LEAKED\n" });
    git("config", "core.worktree", box.path("other"));
    process.env.GIT_DIR = box.path("other");
    expect(await look(root)).toEqual(gained);
  });
});

describe("a repository's config", () => {
  /** A program that leaves a mark, and the marks so far. */
  function trap(box) {
    const program = (name, path = `trap-${name}`) => {
      box.write({ [path]: `#!/bin/sh\n: > '${box.path(`ran-${name}`)}'\nexit 1\n` });
      chmodSync(box.path(path), 0o755);
      return box.path(path);
    };
    return { program, ran: () => readdirSync(box.dir).filter((name) => name.startsWith("ran-")) };
  }
  const stamps = (root) =>
    ["", ...readdirSync(root, { recursive: true })].map((path) => [path, statSync(join(root, path)).mtimeMs]);

  test("runs no program, in a submodule either, and nothing is written", async () => {
    const attributes = "a.ts filter=one diff=one\nb.ts filter=Two.x diff=two\n";
    const files = { "a.ts": before, "b.ts": before, ".gitattributes": attributes };
    const { box, root, git, write, commit } = repository(files);
    git("clone", ".", "sub");
    commit();
    const { program, ran } = trap(box);
    const keys = [
      "core.fsmonitor",
      "core.pager",
      "pager.status",
      "diff.external",
      "diff.one.textconv",
      "diff.one.command",
    ];
    for (const key of [...keys, "filter.one.clean", "filter.Two.x.process"])
      for (const file of ["../included", "sub/.git/config"]) git("config", "--file", file, key, program(key));
    git("config", "include.path", box.path("included"));
    const wishes = { "filter.one.required": "true", "diff.submodule": "diff", "status.submoduleSummary": "true" };
    for (const [key, value] of Object.entries(wishes)) git("config", key, value);
    program("hook", "shop/.git/hooks/post-index-change");
    write({ "a.ts": after });
    for (const path of ["b.ts", "sub/a.ts"]) utimesSync(join(root, path), 1, 1);

    const untouched = stamps(root);
    const seen = await look(root);
    expect(seen).toEqual(gained);
    expect(seen.change).not.toContain("b.ts");
    expect(ran()).toEqual([]);
    expect(stamps(root)).toEqual(untouched);
    // The traps do work on a git that takes no care.
    expect(() => git("diff")).toThrow();
    expect(ran()).toContain("ran-core.fsmonitor");
  });

  test("a filter that cannot be switched off by name is not run either", async () => {
    const { box, root, git, write } = repository({ "a.ts": before, ".gitattributes": "* filter=a=b\n" });
    const { program, ran } = trap(box);
    git("config", "filter.a=b.clean", program("filter"));
    write({ "a.ts": after });
    expect(await look(root)).toEqual({ ...gained, change: expect.stringContaining("Git cannot read") });
    expect(ran()).toEqual([]);
  });

  test("a partial clone fetches nothing, and its missing files spoil no other verdict", async () => {
    const { box, root, git, commit } = repository({ "a.ts": before, "b.ts": "same\n" });
    git("switch", "-c", "feature");
    commit({ "a.ts": after });
    git("config", "uploadpack.allowFilter", "true");
    git("clone", "--filter=blob:none", pathToFileURL(root).href, "../clone");
    git("-C", "../clone", "remote", "set-head", "origin", "main");
    const { program, ran } = trap(box);
    git("-C", "../clone", "config", "remote.origin.uploadpack", program("fetch"));
    git("-C", "../clone", "config", "protocol.file.allow", "always");
    const citations = [
      { path: "a.ts", quote: "new" },
      { path: "b.ts", quote: "same" },
    ];
    const { findings } = await checkCitations({ root: box.path("clone") }, citations);
    expect(findings.map((found) => found.unmerged)).toEqual([true, undefined]);
    expect(await describeChange({ root: box.path("clone") })).toMatch(/not on origin\/main yet:\n- a.ts/);
    expect(ran()).toEqual([]);
  });
});
