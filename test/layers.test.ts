// The one statement of the layers. docs/architecture.md says what each folder is for.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix, sep } from "node:path";
import { expect, test } from "vitest";

/** A folder imports itself, and the rows below its own. */
const LAYERS = [
  ["main.ts"],
  ["pods/commands"],
  ["cli"],
  ["wiring.ts"],
  ["mcp", "viewer", "facilitator", "hosts", "pods/guest", "pods/driver"],
  ["meeting"],
  ["stand-ins"],
  ["minutes"],
  ["seats"],
  ["log", "workspace", "pods/client"],
  ["base"],
];

const src = join(import.meta.dirname, "..", "src");
const partOf = (path) => LAYERS.flat().find((part) => path === part || path.startsWith(`${part}/`));
const rowOf = (path) => LAYERS.findIndex((row) => row.includes(partOf(path)));

const files = readdirSync(src, { recursive: true })
  .map((path) => path.split(sep).join("/"))
  .filter((path) => path.endsWith(".ts"));
const imports = files.flatMap((file) =>
  [...readFileSync(join(src, file), "utf8").matchAll(/(?:from |import\()"([^"]+)"/g)].map(([, name]) => ({
    file,
    target: name.startsWith(".") ? posix.join(posix.dirname(file), name) : name,
    isOurs: name.startsWith("."),
  })),
);
const crossing = imports.filter(({ file, target, isOurs }) => isOurs && partOf(file) !== partOf(target));

test("every file is in a layer, and imports point down", () => {
  expect(files.filter((file) => !partOf(file))).toEqual([]);
  expect(crossing.filter(({ file, target }) => rowOf(target) <= rowOf(file))).toEqual([]);
});

test("fronts import meeting/index.ts and the minutes' views, and nothing deeper", () => {
  const fronts = crossing.filter(({ file }) => rowOf(file) < rowOf("meeting"));
  const isDeep = /^(?:log\/|minutes\/(?:fold|parse)|meeting\/(?!index))/;
  expect(fronts.filter(({ target }) => isDeep.test(target))).toEqual([]);
});

test("only mcp/ uses the MCP SDK", () => {
  const users = imports.filter(({ target }) => target.startsWith("@modelcontextprotocol/"));
  expect(new Set(users.map(({ file }) => partOf(file)))).toEqual(new Set(["mcp"]));
});
