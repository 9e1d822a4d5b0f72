import { readdirSync, rmSync } from "node:fs";
import { expect, test } from "vitest";
import { denying, repository, toolsOf, utf16, workspace } from "./support.ts";

const withoutNote = (result) => result.replace(/\n\[At .*$/, "");

function released() {
  const made = repository({
    ...{ "api/a.ts": "one\nold pin", "api/gone/b.ts": utf16("\npin\r\n"), "api/c.bin": "pin\0", "ui/a.ts": "pin" },
    ...{ "api/.env": "pin", "api/local.ts": "pin", "api/denied.ts": "pin", "api/db.yml": "password: hunter\n" },
  });
  made.link("api/link.ts", "../ui/a.ts");
  made.commit();
  made.git("tag", "v1");
  made.git("rm", "-r", "api/gone", "api/local.ts");
  made.commit({ "api/a.ts": "new", ".gitignore": "local.ts", ".claude/settings.json": denying("Read(denied.ts)") });
  return { ...made, ...toolsOf(`${made.root}/api`) };
}

test("a tag is read and searched, under today's rules, and nothing is written", async () => {
  const { read, search, box } = released();
  const everything = () => readdirSync(box.path(), { recursive: true });
  const before = everything();
  expect(await read({ path: "a.ts", at: "v1" })).toMatch(/^1\tone\n2\told pin\n\[At v1\./);
  expect(withoutNote(await search({ pattern: "pin$", at: "v1" }))).toBe("a.ts\n1-one\n2:old pin\ngone/b.ts\n2:pin");
  for (const narrowed of [{ path: "gone" }, { glob: "b.*" }]) {
    expect(withoutNote(await search({ pattern: "pin", at: "v1", ...narrowed }))).toBe("gone/b.ts\n2:pin");
  }
  for (const path of [".env", "local.ts", "denied.ts", "link.ts", "../ui/a.ts", "missing.ts"]) {
    expect(await read({ path, at: "v1" }), path).toMatch(/^Refused: Nothing readable/);
  }
  expect(await read({ path: "db.yml", at: "v1" })).toContain("password: [masked]");
  expect(await search({ pattern: "hunter", at: "v1" })).toMatch(/^No matches/);
  expect(everything()).toEqual(before);
});

test("an export looks into its checkout's history", async () => {
  const { root, box } = released();
  box.write({ "export/api/a.ts": "exported" });
  rmSync(`${root}/api/a.ts`);
  const { read } = toolsOf({ root: box.path("export/api"), checkout: `${root}/api` });
  expect(await read({ path: "a.ts", at: "v1" })).toContain("old pin");
});

test("a bad ref, a folder, a bad pattern and a plain folder are each told the next step", async () => {
  const { read, search } = released();
  for (const at of ["v2", "--help", "v1:ui"]) expect(await read({ path: "a.ts", at })).toContain("latest tags are v1.");
  expect(await read({ path: "gone", at: "v1" })).toContain("is a folder");
  expect(await search({ pattern: "a(", at: "v1" })).toContain("unclosed group");
  expect(await toolsOf(workspace().root).read({ path: "a", at: "v1" })).toContain("not in a git repository");
});
