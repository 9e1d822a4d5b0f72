import fc from "fast-check";
import { expect, test } from "vitest";
import { markup } from "../../src/cli/run/markup.ts";

const unpainted = (_: unknown, text: string) => text;
const piece = fc.constantFrom("\n", "\r", " ", "\u001b[2J", "\u009b", "\u202e", "```", "**", "- ", "# ", "You", "word");

test("whatever a model writes holds no control character, and never starts at the margin", () => {
  const harmless = (pieces: string[], columns?: number) => {
    const shown = markup(pieces.join(""), unpainted, columns);
    expect(shown).not.toMatch(/[^\P{Cc}\n]|\u202e/u);
    expect(shown).not.toMatch(/^\S/m);
  };
  const columns = fc.option(fc.integer({ min: 1, max: 120 }), { nil: undefined });
  fc.assert(fc.property(fc.array(piece, { maxLength: 80, size: "max" }), columns, harmless), { seed: 1 });
});

test("a list item wraps under its text, and code is left as it is", () => {
  const code = "```\n- a **b** c d e f g h i j k\n```";
  expect(markup(`- **One**: two three four\n${code}`, unpainted, 20)).toBe(
    `  • One: two three\n    four\n${code.replace(/^/gm, "  ")}`,
  );
});
