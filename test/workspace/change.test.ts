import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { describeChange } from "../../src/workspace/change.ts";
import { repository } from "./support.ts";

test("a clean default branch is one line", async () => {
  expect(await describeChange({ root: repository({ "a.ts": "" }).root })).toBe(
    "Your workspace is on branch main, with no unmerged changes.",
  );
});

test("it lists the branch's own work, committed or not, with a diff", async () => {
  const { root, git, commit, write } = repository({ "a.ts": "old\n", "b é.ts": "old\n" });
  git("branch", "feature");
  commit({ "theirs.ts": "theirs\n" });
  git("switch", "feature");
  commit({ "a.ts": "branch\n" });
  write({ "b é.ts": "old\ndirty\n", "new/c.ts": "" });
  const text = await describeChange({ root });
  expect(text.split("\n").slice(0, 5)).toEqual([
    "Your workspace is on branch feature. It is 1 commit behind main, so what you read may have changed there. These changes are not on main yet:",
    "- a.ts (+1 -1)",
    "- b é.ts (+1 -0, uncommitted)",
    "- new/c.ts (untracked)",
    "",
  ]);
  expect(text).toMatch(/^-old\n\+branch$.*^\+dirty$/ms);
  expect(text).not.toContain("theirs");
});

test("the default branch is the remote's, whatever its name", async () => {
  const { box, git, commit } = repository({ "a.ts": "old\n" });
  git("switch", "-c", "release");
  commit({ "b.ts": "released\n" });
  git("clone", ".", "../clone");
  box.write({ "clone/a.ts": "new\n" });
  git("-C", "../clone", "commit", "-am", "Work");
  expect(await describeChange({ root: box.path("clone") })).toMatch(
    /not on origin\/release yet:\n- a.ts \(\+1 -1\)\n\n/,
  );
});

test("no secret shows: changed, deleted, untracked, linked to, or in a folder that was a file", async () => {
  const files = { "api/.env": "LEAKED\n", "a.pem": "LEAKED\n", conf: "plain\n", "*": "plain\n" };
  const { root, git, commit, write, link } = repository(files);
  git("switch", "-c", "feature");
  for (const path of ["a.pem", "conf"]) rmSync(`${root}/${path}`);
  write({ "../outside": "LEAKED\n" });
  link("note.txt", "../outside");
  commit({ "api/.env": "LEAKED again\n", "conf/.env": "LEAKED\n", "*": "starred\n" });
  write({ "b.key": "LEAKED\n" });
  const text = await describeChange({ root });
  expect(text).toContain("+starred");
  expect(text).not.toMatch(/LEAKED|\.env|\.pem|\.key/);
});

test("a large change is capped, and says so", async () => {
  const { root, git, commit } = repository();
  git("switch", "-c", "feature");
  commit(Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`${i}.ts`, `${"x".repeat(99)}\n`.repeat(50)])));
  const text = await describeChange({ root });
  expect(text).toMatch(/- and 60 more\n.*\+x{99}\n\[Part of the diff/s);
  expect(text.length).toBeLessThan(8000);
});

test("a password typed into a tracked file is masked, and so are removed ones and a key's middle lines", async () => {
  const key = (middle) => {
    const lines = Array.from({ length: 9 }, (_, i) => `${i === 4 ? middle : "MIIEvQIB"}${"AbC9".repeat(14)}\n`);
    return `-----BEGIN PRIVATE KEY-----\n${lines.join("")}-----END PRIVATE KEY-----\n`;
  };
  const notes = "host: a\nport: 1\nuser: b\npassword: LEAKED-moved-1\n";
  const { root, write, git } = repository({
    "app.json": '{\n "Password": "LEAKED-old-1",\n "Port": 1\n}\n',
    "key.txt": key("LEAKEDa1"),
    "notes.c": notes,
    "local.txt": "LEAKED\n",
  });
  git("mv", "notes.c", "db.yml");
  git("rm", "--cached", "local.txt");
  write({
    "app.json": '{\n "Password": "LEAKED-new-2",\n "Port": 2\n}\n',
    "key.txt": key("LEAKEDb2"),
    ".gitignore": "local.txt\n",
  });
  const text = await describeChange({ root });
  expect(text).toContain('\n  "Password": "[masked]",\n- "Port": 1\n+ "Port": 2');
  expect(text).toContain("- key.txt (+1 -1, uncommitted)");
  expect(text).toContain("- db.yml, renamed from notes.c");
  expect(text).not.toMatch(/LEAKED|AbC9|local\.txt/);
});
