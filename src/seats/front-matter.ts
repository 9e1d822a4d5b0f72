import matter from "gray-matter";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";

// The YAML engine alone: gray-matter's own entry point would run `---js` front matter as code.
const engine = (matter as unknown as { engines: { yaml: { parse(text: string): unknown } } }).engines.yaml;

const KEY = /^(["']?)([\w-]+)\1[ \t]*:/;

function mapping(yaml: string): Map<string, unknown> | undefined {
  try {
    const value = engine.parse(yaml);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return undefined;
    return new Map(Object.entries(value).map(([key, field]) => [key.toLowerCase(), field]));
  } catch {
    return undefined;
  }
}

/** A key's line and the indented lines under it. */
function linesOf(key: string, lines: string[]): string {
  const start = lines.findIndex((line) => KEY.exec(line)?.[2]?.toLowerCase() === key);
  if (start < 0) return "";
  const end = lines.findIndex((line, i) => i > start && /^\S/.test(line));
  return lines.slice(start, end < 0 ? undefined : end).join("\n");
}

/**
 * Agents accept front matter that YAML does not, above all an unquoted colon. So a key that cannot be read with the
 * rest is read alone, and else as written. That also keeps `007` as text, and never spells out a tree of aliases.
 */
function fieldOf(key: string, lines: string[], whole: Map<string, unknown> | undefined): string | undefined {
  const own = linesOf(key, lines);
  const value = (whole ?? mapping(own))?.get(key);
  if (typeof value === "string") return value.trim() || undefined;
  const written = own
    .replace(KEY, "")
    .replace(/^ *[>|][+-]?\n/, "")
    .trim();
  if (value === null && written !== "~") return undefined;
  return written.replace(/^(["'])(.*)\1$/s, "$2") || undefined;
}

/** Splits a markdown file into its front matter's fields, each as text, and its body. */
export function splitFrontMatter(
  text: string,
  source: string,
): { field(key: string): string | undefined; body: string } {
  const clean = text.replace(/\r\n?/g, "\n").trim();
  const none = { field: () => undefined, body: clean };
  // A licence comment may come first.
  const [first = "", ...rest] = clean.replace(/^<!--.*?-->\s*/s, "").split("\n");
  const language = /^-{3,}\s*(\w*)$/.exec(first.trimEnd())?.[1];
  if (language === undefined) return none;
  if (!/^(ya?ml)?$/i.test(language)) {
    throw new Refusal(
      `${source} has "---${oneLine(language, 20)}" front matter, which is never run or read. Write it as YAML, under a plain "---".`,
    );
  }

  const end = rest.findIndex((line) => /^(-{3,}|\.{3})$/.test(line.trimEnd()));
  const block = rest.slice(0, end < 0 ? undefined : end);
  const indent = block.find((line) => line.trim())?.search(/\S/) ?? 0;
  const lines = block.map((line) => line.slice(Math.min(indent, Math.max(0, line.search(/\S/)))));
  const whole = mapping(lines.join("\n"));
  // Prose under a rule is the start of the persona.
  if (!whole && lines.some((line) => line.trim()) && !lines.some((line) => KEY.test(line))) return none;
  if (end < 0) throw new Refusal(`${source} has front matter that never ends. Put a line of "---" after it.`);

  const body = rest.slice(end + 1).join("\n");
  return { field: (key) => fieldOf(key, lines, whole), body: body.trim() };
}
