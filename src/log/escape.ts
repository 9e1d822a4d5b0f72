// Escapes are character references: a preview shows them as the characters they stand for, and `unescapeText`
// undoes them wherever they are. So code can be left as it was written whenever that is safe.
import { previews } from "./markdown.ts";

const reference = (text: string): string =>
  text.replace(/./gsu, (char) => (char === "<" ? "&lt;" : `&#${char.codePointAt(0)};`));

const referenceAfterIndent = (_: string, indent: string, char: string): string => indent + reference(char);

/** Characters that an editor, a terminal or UTF-8 would not keep as they are. */
const FRAGILE = /[^\P{Cc}\n\t]|[\p{Cs}\u2028-\u202e\u2066-\u2069\ufeff]/gu;
/** Lines that the log's parser would take for bookkeeping, a note by code, or the head of an entry. */
const STRUCTURE = /^([ \t]*)(<(?=!-- discuss)|>(?= \[Discuss\])|-(?=--\s*\n\[))/gm;
/** A rule, or a lone `[Name]`, would look like a new entry; a link definition would be invisible. */
const POSING = /^([ \t]*)(([-*_])(?=(?:[ \t]*\3){2,}[ \t]*$)|\[(?=[^\]\n]{1,999}\](?::|[ \t]*$)))/gm;
/** Raw HTML, an image, or the start of a fence. */
const ACTIVE = /<(?=[A-Za-z/!?])|!(?=\[)|`(?=``)|~(?=~~)/g;
const CODE =
  /^[ \t]*(`{3,20}(?!`)|~{3,20}(?!~))[^`\n]*\n[\s\S]*?(?:^[ \t]*\1[ \t]*$|(?![\s\S]))|(?<!`)(`{1,2})(?!`)[^\n]{1,999}?(?<!`)\2(?!`)/gm;

export function escapeText(text: string): string {
  const start = text.length - text.trimStart().length;
  const end = Math.max(start, text.trimEnd().length);
  const middle = text
    .slice(start, end)
    .replace(/&(?=lt;|amp;|#\d+;)/g, "&amp;")
    .replace(FRAGILE, reference)
    .replace(STRUCTURE, referenceAfterIndent);
  const kept = reference(text.slice(0, start)) + middle + reference(text.slice(end));
  if (!/<[A-Za-z/!?]|!\[|```|~~~|\]:|^[ \t]*(?:\[|[-*_][ \t]*[-*_][ \t]*[-*_])/m.test(kept)) return kept;

  // Telling code from prose is a guess, so a real parser has the last word.
  const gentle = escapeOutsideCode(kept);
  return previews.every((preview) => isInert(gentle, preview))
    ? gentle
    : escapeProse(kept).replace(/\](?=:)/g, reference);
}

const escapeProse = (text: string): string => text.replace(ACTIVE, reference).replace(POSING, referenceAfterIndent);

function escapeOutsideCode(text: string): string {
  let result = "";
  let from = 0;
  for (const { 0: code, index } of text.matchAll(CODE)) {
    result += escapeProse(text.slice(from, index)) + code;
    from = index + code.length;
  }
  return result + escapeProse(text.slice(from));
}

/** Whether a preview would show only text and code, and still see the comment that follows. */
function isInert(text: string, preview: (typeof previews)[number]): boolean {
  const env: { references?: object } = {};
  const tokens = preview.parse(`${text}\n\n<!-- end -->`, env as never);
  const last = tokens.pop();
  return (
    last?.type === "html_block" &&
    last.content.trim() === "<!-- end -->" &&
    !env.references &&
    tokens
      .flatMap((token) => [token, ...(token.children ?? [])])
      .every(({ type, level }) => !type.startsWith("html") && type !== "image" && (type !== "hr" || level > 0))
  );
}

export const unescapeText = (text: string): string =>
  text.replace(/&(?:lt|amp|#(\d{1,5}));/g, (match, code) =>
    code ? String.fromCodePoint(Number(code)) : match === "&lt;" ? "<" : "&",
  );
