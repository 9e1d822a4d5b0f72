import MarkdownIt from "markdown-it";

/** Reads markdown as a preview would, raw HTML included. */
export const preview = new MarkdownIt({ html: true, linkify: true });
/** Not every preview links a bare URL, and that changes how the text after one is read. */
export const previews = [preview, new MarkdownIt({ html: true })];

const blocks = new MarkdownIt({ html: true }).disable("inline");

/** Indexes of the lines that are inside a code block. */
export function codeLines(text: string): Set<number> {
  const lines = new Set<number>();
  if (!/```|~~~|^(?: {4}|\t)/m.test(text)) return lines;
  for (const { type, map } of blocks.parse(text, {})) {
    if (map && (type === "fence" || type === "code_block")) for (let i = map[0]; i < map[1]; i++) lines.add(i);
  }
  return lines;
}
