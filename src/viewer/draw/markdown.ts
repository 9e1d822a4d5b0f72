import MarkdownIt from "markdown-it";
import cjkFriendly from "markdown-it-cjk-friendly";
import { printable } from "../../base/text.ts";
import { escapeHtml } from "./html.ts";

/** Markdown that runs nothing and fetches nothing. `prose` turns plain text, outside code, into markup. */
export function inertMarkdown(prose: (text: string) => string) {
  const markdown = new MarkdownIt({ html: false, linkify: true, breaks: true }).disable("reference");
  // Without it, bold that ends in full-width punctuation and runs on, as Chinese and Japanese do, keeps its stars.
  markdown.use(cjkFriendly);
  markdown.linkify.set({ fuzzyLink: false, fuzzyEmail: false });
  markdown.validateLink = (url) => /^https?:\/\//i.test(url);

  const { rules } = markdown.renderer;
  rules.text = (tokens, i) => prose(tokens[i]?.content ?? "");
  rules.image = (tokens, i) => escapeHtml(`![${tokens[i]?.content}](${tokens[i]?.attrGet("src")})`);
  rules.link_open = (tokens, i) => {
    const href = escapeHtml(String(tokens[i]?.attrGet("href")));
    return `<a href="${href}" title="${href}" target="_blank" rel="noopener noreferrer">`;
  };
  // A heading in a reply stays out of the page's outline, where it could pass for an entry.
  rules.heading_open = () => '<p class="subhead" dir="auto">';
  rules.heading_close = () => "</p>";
  // The content security policy allows no style attribute, and no class is a reply's to choose.
  for (const cell of ["th", "td"]) {
    rules[`${cell}_open`] = (tokens, i) =>
      `<${cell} data-align="${/right|center/.exec(String(tokens[i]?.attrGet("style"))) ?? "left"}">`;
  }
  rules.table_open = () => '<div class="wide" dir="auto"><table>';
  rules.table_close = () => "</table></div>";
  // Code runs left to right in any language, and each block of prose runs the way its own first word does.
  rules.fence = (tokens, i) => `<pre dir="ltr"><code>${escapeHtml(tokens[i]?.content ?? "")}</code></pre>`;
  rules.code_block = rules.fence;
  rules.code_inline = (tokens, i) => `<code dir="ltr">${escapeHtml(tokens[i]?.content ?? "")}</code>`;
  markdown.core.ruler.push("direction", ({ tokens }) => {
    for (const token of tokens) if (token.level === 0 && token.nesting === 1) token.attrSet("dir", "auto");
  });

  return {
    block: (text: string) => markdown.render(printable(text)),
    inline: (text: string) => markdown.renderInline(printable(text)),
    /** The line on which each top-level block starts, and whether it begins as a title does: a heading, or in bold. */
    blocks(text: string): { line: number; isTitle: boolean; isParagraph: boolean }[] {
      const tokens = markdown.parse(printable(text), {});
      return tokens.flatMap(({ level, map, type }, i) => {
        if (level || !map) return [];
        const isParagraph = type === "paragraph_open";
        const isTitle = type === "heading_open" || (isParagraph && /^(?:\*\*|__)/.test(tokens[i + 1]?.content ?? ""));
        return { line: map[0], isTitle, isParagraph };
      });
    },
  };
}
