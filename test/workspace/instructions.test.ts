import { expect, test } from "vitest";
import { readInstructions } from "../../src/workspace/instructions.ts";
import { denying, pipeAt, repository, savings, workspace } from "./support.ts";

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
  expect([readInstructions({ root }), readInstructions({ root: `${root}/gone` })]).toEqual(["", ""]);
});

test("a long file is cut, and says so", () => {
  const text = readInstructions({ root: workspace({ "CLAUDE.md": "é".repeat(100_000) }).root });
  expect(text).toMatch(/^é{16384}\n\[Cut at 32 KB/);
});

const marksIn = (text) => text.match(/MARK_\w+/g);

test("a package gets its imports, rules and local file, and then its parents' up to the repository's root", () => {
  const { root } = repository({
    ".gitignore": "CLAUDE.local.md\n.claude/\n",
    "../CLAUDE.md": "MARK_above",
    "CLAUDE.md": "MARK_parent, and see @docs/style.md.",
    "docs/style.md": "MARK_parent_import",
    "api/CLAUDE.md": "MARK_own\n@docs/my\\ contract.md#top\n`@docs/no.md`\n```\n@docs/no.md\n```\nme@docs/no.md",
    "api/docs/my contract.md": "MARK_import @more.md @../CLAUDE.md",
    "api/docs/more.md": "MARK_nested",
    "api/docs/no.md": "MARK_code",
    "api/.claude/CLAUDE.md": "MARK_dot",
    "api/.claude/rules/deep/wire.md": "MARK_rule",
    "api/.claude/rules/sql.md": '---\npaths:\n  - "db/**"\n---\nMARK_scoped',
    "api/CLAUDE.local.md": "MARK_local",
  });
  const text = readInstructions({ root: `${root}/api` });
  const order = ["own", "import", "nested", "dot", "local", "rule", "parent", "parent_import"];
  expect(marksIn(text)).toEqual(order.map((name) => `MARK_${name}`));
  expect(text).toContain("From ../docs/style.md:\nMARK_parent_import");
  expect(text).toContain('From .claude/rules/sql.md:\nRead this file for the rules on "db/**"');
});

test("no import or link leaves the repository or reaches a hidden file, and the rest is masked", () => {
  const hidden = ["../outside.md", "../home/a.md", ".env", "ignored.md", "denied.md", "other/CLAUDE.md"];
  const { root, box, write, link } = repository({
    ...Object.fromEntries(hidden.map((path) => [path, "MARK_leak"])),
    ".gitignore": "ignored.md\nother/",
    ".claude/settings.json": denying("Read(denied.md)"),
    "db.yml": "password: hunter",
  });
  const imports = [...hidden, "~/a.md", box.path("outside.md"), "link.md", "db.yml"];
  write({ "CLAUDE.md": imports.map((path) => `@${path}`).join("\n") });
  link("link.md", "../outside.md");
  link("CLAUDE.local.md", "ignored.md");
  link(".claude/rules", "../../home");
  const text = readInstructions({ root });
  expect(marksIn(text)).toBeNull();
  expect(text).toContain("password: [masked]");
});

test.each([
  ["claude", "MARK_claude"],
  ["api", "MARK_claude"],
  ["codex", "MARK_override"],
  ["gemini", "MARK_gemini MARK_import"],
  ["opencode", "MARK_agents"],
])("%s gets its own files", (agent, marks) => {
  const { root } = workspace({
    ...{ "CLAUDE.md": "MARK_claude", "AGENTS.md": "MARK_agents @a.md", "AGENTS.override.md": "MARK_override" },
    ...{ "GEMINI.md": "MARK_gemini @./a.md", "a.md": "MARK_import" },
  });
  expect(marksIn(readInstructions({ root }, agent)).join(" ")).toBe(marks);
});

test("an agent that has no file of its own gets another's", () => {
  expect(readInstructions({ root: workspace({ "CLAUDE.md": "Use tabs." }).root }, "codex")).toBe("Use tabs.");
});

test("a cut names the files that hold the rest", () => {
  const { root } = workspace({ ".claude/CLAUDE.md": "A rule.\n".repeat(5000), ".claude/rules/a.md": "One more." });
  expect(readInstructions({ root })).toMatch(
    /\[Cut at 32 KB. For the rest, read .claude\/CLAUDE.md, .claude\/rules\/a.md.\]$/,
  );
});
