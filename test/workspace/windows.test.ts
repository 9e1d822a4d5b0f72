import { win32 } from "node:path";
import { expect, test } from "vitest";
import { allowedPath } from "../../src/workspace/confine.ts";
import { denyRules } from "../../src/workspace/denied.ts";
import { denyTest } from "../../src/workspace/deny-rule.ts";
import { comparable, foldersDown } from "../../src/workspace/paths.ts";
import { isSecret } from "../../src/workspace/secrets.ts";

const root = "C:\\code\\w";

/** Junctions and short names, as Windows resolves them. */
const links = { "C:\\code\\w\\out": "D:\\data", "C:\\code\\w\\ENV~1": "C:\\code\\w\\.env", "X:\\": root };
function confine(name, from = root) {
  const asked = [];
  const realPath = (path) => {
    asked.push(path);
    const link = Object.keys(links).find((link) => path.startsWith(link));
    return link ? win32.join(links[link], path.slice(link.length)) : path;
  };
  return { path: allowedPath(name, { root: from, isHidden: isSecret, realPath }, win32), asked };
}

test.each([
  "src\\a.ts",
  "src/a.ts",
  ".\\b\\..\\src\\a.ts",
  "C:\\code\\w\\src\\a.ts",
  "c:/CODE/w/src/a.ts",
  "\\code\\w\\src\\a.ts",
])("%s is inside", (name) => expect(confine(name).path).toBe("src/a.ts"));

test("a workspace on a substituted drive is read by either name", () => {
  for (const name of ["a.ts", "X:\\a.ts", "C:\\code\\w\\a.ts"]) expect(confine(name, "X:\\").path).toBe("a.ts");
});

test.each([
  ...["..\\w2\\a", "C:\\code\\w2\\a", "D:\\code\\w\\a", "D:a", "\\a", "out\\a", "ENV~1"],
  ...[".ENV", ".env.", ".env ", ".env::$DATA", ".git\\config", "\\\\.\\pipe\\a"],
])("%j is outside or secret", (name) => expect(confine(name).path).toBeUndefined());

test("a server's path is refused without being looked up", () => {
  expect(confine("\\\\server\\share\\a")).toEqual({ path: undefined, asked: [root] });
});

function denies(rule, path, project = root) {
  const [normal] = denyRules({ permissions: { deny: [`Read(${rule})`] } });
  const setting = { project, home: "C:\\Users\\me", roots: [project], realPath: (same) => same };
  return denyTest(normal, setting, win32)(comparable(path, win32));
}

test.each([
  ...["//c/code/w/priv/**", "//C:/code/w/priv/**", "C:\\code\\w\\priv\\**", "C:/code/w/priv", "/C:/code/w/priv/*"],
  ...["//**/priv/**", "//c/**/priv", "./priv/**", ".\\priv\\**", "/priv", "priv/", "../w/priv", "~/../../code/w/priv"],
])("Read(%s) hides the folder under any of its names, and nothing beside it", (rule) => {
  const names = [
    "C:\\code\\w\\priv\\a",
    "c:\\CODE\\w\\Priv\\a",
    "C:\\code\\w\\priv.\\a",
    "\\\\?\\C:\\code\\w\\priv\\a::$DATA",
  ];
  for (const path of names) expect(denies(rule, path), path).toBe(true);
  expect(denies(rule, "C:\\code\\w\\private\\a")).toBe(false);
});

test("a rule keeps to its drive or share", () => {
  expect(denies("//c/code/w/priv/**", "D:\\code\\w\\priv\\a")).toBe(false);
  expect(denies("./priv/*.txt", "\\\\nas\\code\\priv\\a.txt", "\\\\nas\\code\\")).toBe(true);
  expect(denies("//nas/code/priv/**", "\\\\?\\UNC\\nas\\code\\priv\\a")).toBe(true);
  expect(denies("*.sql", "C:\\a\\dump.sql", "C:\\")).toBe(true);
});

test("the folders down from a repository's root", () => {
  expect(foldersDown("C:\\", root, win32)).toEqual(["C:\\", "C:\\code", root]);
});
