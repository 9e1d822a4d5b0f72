import { renameSync, rmSync, utimesSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { changeSince } from "../../src/workspace/since.ts";
import { hasChangedSince, snapshot } from "../../src/workspace/snapshot.ts";
import { repository, savings, workspace } from "./support.ts";

const lines = (word, length) => Array.from({ length }, (_, i) => `${word}(${i});\n`).join("");

describe("a snapshot", () => {
  test("changes with the code, and not with its times or its hidden files", async () => {
    const { root, git, write } = repository({ "a.ts": "old\n" });
    const commit = git("rev-parse", "HEAD");
    write({ ".env": "A=1\n", ".discuss/log.md": "" });
    expect(await snapshot({ root })).toStrictEqual({ commit });
    write({ "a.ts": "new\n" });
    const edited = await snapshot({ root });
    expect(edited).toEqual({ commit, changes: expect.stringMatching(/^.{8}$/) });
    utimesSync(`${root}/a.ts`, 1, 1);
    expect(await hasChangedSince({ root }, edited)).toBe(false);
    write({ "a.ts": "NEW\n" });
    expect(await hasChangedSince({ root }, edited)).toBe(true);
    expect(await snapshot({ root: workspace().root })).toBeUndefined();
  });

  test("of a package is changed by a commit to it, and not by one to its neighbour", async () => {
    const { root, commit } = repository({ "ui/a.ts": "", "api/a.ts": "" });
    const [ui, api] = [{ root: `${root}/ui` }, { root: `${root}/api` }];
    const before = await snapshot(ui);
    commit({ "api/a.ts": "new\n" });
    expect([await hasChangedSince(ui, before), await hasChangedSince(api, before)]).toEqual([false, true]);
    expect(await hasChangedSince(ui, { commit: "0".repeat(40) })).toBe(true);
  });
});

describe("the change since a commit", () => {
  test("has what is committed, edited, new, deleted and renamed, and no secret", async () => {
    const files = { "a.ts": "one\n", "b.ts": "two\n", "c.ts": "three\n", "d.ts": lines("d", 9), "e.ts": lines("e", 9) };
    const { root, git, commit, write } = repository({ ...files, "same.ts": "same\n", ".gitignore": "local.*\n" });
    const base = git("rev-parse", "--short", "HEAD");
    expect(await changeSince({ root }, base)).toBe(`Nothing has changed in your workspace since commit ${base}.`);
    git("mv", "d.ts", "d2.ts");
    commit({ "a.ts": "committed\n", ".env": "LEAKED\n" });
    rmSync(`${root}/c.ts`);
    renameSync(`${root}/e.ts`, `${root}/e2.ts`);
    utimesSync(`${root}/same.ts`, 1, 1);
    write({
      "b.ts": savings["UTF-16"]("two\nedited\n"),
      "e2.ts": `${lines("e", 9)}moved\n`,
      "new/db.yml": "password: LEAKED-new-1\n",
      "local.txt": "LEAKED\n",
      "logo.png": "\0LEAKED",
    });
    const text = await changeSince({ root }, base);
    expect(text.split("\n\n")[0].split("\n").sort()).toEqual([
      "- a.ts (+1 -1, lines 1-1)",
      "- b.ts (+1 -0, lines 1-2)",
      "- c.ts (deleted, +0 -1)",
      "- d2.ts, renamed from d.ts (no change to its visible text)",
      "- e2.ts, renamed from e.ts (+1 -0, lines 7-10)",
      "- logo.png (new, not text, or too large to compare)",
      "- new/db.yml (new, +1 -0, lines 1-1)",
      `7 files changed since commit ${base}, committed or not:`,
    ]);
    for (const part of ["-one\n+committed", " two\n+edited", "-three", "+moved", "+password: [masked]"])
      expect(text).toContain(part);
    expect(text).not.toMatch(/LEAKED|left out/);
  });

  test("that is too large shows what the plan is about, and accounts for every other file", async () => {
    const { root, git, write } = repository({ "z/named.ts": lines("old", 300) });
    write(Object.fromEntries(Array.from({ length: 450 }, (_, i) => [`gen/${i}.ts`, lines("generated", 20)])));
    write({
      "z/named.ts": lines("named", 300),
      "a/other.ts": lines("sequence_id", 200),
      "a/huge.ts": lines("sequence_id", 9000),
    });
    const text = await changeSince({ root }, git("rev-parse", "HEAD"), ["z/named.ts", "sequence_id"]);
    expect(Buffer.byteLength(text)).toBeLessThan(61_000);
    const shown = text.match(/^=== .*/gm);
    expect(shown.slice(0, 2)).toEqual(["=== z/named.ts", "=== a/other.ts"]);
    expect(text).toContain("- a/huge.ts (new, +9000 -0, lines 1-9000) [not shown]");
    expect(text).toContain(`the diff of ${453 - shown.length} files is left out`);
    expect(text.match(/^- \S+\.ts /gm).length + Number(/^- (\d+) more files in gen\//m.exec(text)[1])).toBe(453);
  });

  test("that this clone lacks says so, and gives what git does know", async () => {
    const { root, write } = repository({ "a.ts": "old\n" });
    write({ "a.ts": "new\n" });
    expect(await changeSince({ root }, "abcdef1")).toMatch(/^Commit abcdef1 is unknown in this clone.*\+new/s);
    expect(await changeSince({ root }, "--output=x")).toContain("is unknown in this clone");
    expect(await changeSince({ root: workspace().root }, "abcdef1")).toContain("not in a git repository");
  });
});
