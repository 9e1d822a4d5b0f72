import { expect, test } from "vitest";
import { readInstructions } from "../../src/workspace/instructions.ts";
import { pipeAt, savings, workspace } from "./support.ts";

test.each([
  [undefined, "Use pnpm."],
  ["Use tabs.", "Use tabs."],
  ["@AGENTS.md\n", "Use pnpm."],
  ["AGENTS.md", "Use pnpm."],
  ["See [AGENTS.md](./AGENTS.md).\r\n", "Use pnpm."],
  ["@./AGENTS.md\nUse tabs.", "Use tabs.\n\nUse pnpm."],
])("beside an AGENTS.md, a CLAUDE.md of %j gives %j", (claude, expected) => {
  const { root } = workspace({ "AGENTS.md": "Use pnpm.\n", ...(claude && { "CLAUDE.md": claude }) });
  expect(readInstructions({ root })).toBe(expected);
});

test("a link to AGENTS.md gives its text once", () => {
  const { root, link } = workspace({ "AGENTS.md": "Keep AGENTS.md short." });
  link("CLAUDE.md", "AGENTS.md");
  expect(readInstructions({ root })).toBe("Keep AGENTS.md short.");
});

test.each(Object.keys(savings))("a file saved as %s reads the same", (saving) => {
  expect(readInstructions({ root: workspace({ "CLAUDE.md": savings[saving]("One.\nTwo.\n") }).root })).toBe(
    "One.\nTwo.",
  );
});

test("a link out, a pipe and a missing workspace give nothing", () => {
  const { root, link } = workspace({ "../outside.md": "Private." });
  link("CLAUDE.md", "../outside.md");
  pipeAt(`${root}/AGENTS.md`);
  expect([readInstructions({ root }), readInstructions(`${root}/gone`)]).toEqual(["", ""]);
});

test("a long file is cut, and says so", () => {
  const text = readInstructions({ root: workspace({ "CLAUDE.md": "é".repeat(100_000) }).root });
  expect(text).toMatch(/^é{16384}\n\[Cut at 32 KB/);
});
