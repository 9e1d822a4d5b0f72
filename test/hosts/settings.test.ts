import fc from "fast-check";
import { expect, test } from "vitest";
import { jsonc } from "../../src/hosts/settings/jsonc.ts";
import { toml } from "../../src/hosts/settings/toml.ts";

const run = { seed: 7, numRuns: 400 };
const entry = fc.record({
  command: fc.string({ unit: "grapheme" }),
  args: fc.constant(["C:\\a b\\discuss.mjs", "mcp"]),
});
const saved = (text: fc.Arbitrary<string>) =>
  fc
    .tuple(text, fc.boolean(), fc.boolean())
    .map(([each, bom, crlf]) => (bom ? "\ufeff" : "") + (crlf ? each.replaceAll("\n", "\r\n") : each));

const gap = fc.constantFrom(
  "",
  " ",
  "\n  ",
  "\n\t",
  "\n\n",
  " // a, {remark}\n",
  "\n  // https://b\n  ",
  ' /* "c": } */ ',
);
const object = (members: fc.Arbitrary<string[]>) =>
  fc.tuple(members, fc.infiniteStream(gap), fc.boolean()).map(([each, gaps, trailing]) => {
    const spaced = each.map((member) => gaps.next().value + member + gaps.next().value).join(",");
    // Only comments are kept inside an object that is empty.
    const end = each.length ? gaps.next().value : gaps.next().value.replace(/^\s+$/, "");
    return `{${spaced}${trailing && each.length ? "," : ""}${end}}`;
  });
const others = ['"a": "//"', '"b": [1, {"discuss": 2}]', '"c": {}'];
const jsonWith = (servers: string[]) =>
  object(
    fc
      .shuffledSubarray(others)
      .chain((some) => fc.shuffledSubarray([...some, ...servers], { minLength: some.length + servers.length })),
  );
const root = (servers: fc.Arbitrary<string>) =>
  servers.chain((text) => object(fc.shuffledSubarray([...others, `"mcp": ${text}`], { minLength: 4 })));

const tomlLine = ["# [remark]", "", 'text = """\n[not a table]\n"""', "list = [\n  [1],\n]", "big = 9007199254740993"];
const tomlTables = ["[mcp_servers.other]\nx = 1 # kept", "[mcp_servers]", '[mcp_servers."discuss-2"]', "[a]\n# last"];
const tomlText = fc
  .tuple(fc.shuffledSubarray(tomlLine), fc.shuffledSubarray(tomlTables), fc.constantFrom("", "\n", "\n\n"))
  .map(([lines, tables, end]) => [...lines, ...tables].join("\n") + end);

test.each([
  ["JSON with comments", jsonc, "mcp", fc.oneof(jsonWith([]), root(jsonWith([])))],
  ["TOML", toml, "mcp_servers", tomlText],
])(
  "in %s, adding the entry changes nothing else, and removing it gives back the same bytes",
  (_, format, table, text) => {
    const property = fc.property(saved(text), entry, (before, discuss) => {
      const settings = format.parse(before);
      const after = format.add(before, table, discuss);
      expect(format.parse(after)).toEqual({ ...settings, [table]: { ...(settings[table] as object), discuss } });
      if (before.includes("\r\n")) expect(after).not.toMatch(/[^\r]\n/);
      expect(format.remove(after, table, !(table in settings))).toBe(before);
    });
    fc.assert(property, run);
  },
);

test("an entry that the user moved is taken out of JSON with every comment kept", () => {
  const property = fc.property(saved(root(jsonWith(['"discuss": {"x": 1}']))), (before) => {
    const after = jsonc.remove(before, "mcp", false);
    const settings = jsonc.parse(before);
    expect(jsonc.parse(after)).toEqual({ ...settings, mcp: { ...(settings.mcp as object), discuss: undefined } });
    const remarks = (text: string) => text.match(/\/\/ .*|\/\*.*?\*\//g);
    expect(remarks(after)).toEqual(remarks(before));
  });
  fc.assert(property, run);
});
