/** A stretch of a reply: the offset of its first character, and the one after its last. */
export type Span = [number, number];

export const LINE_BREAK = /\r\n?|\n/;

/** The words in some spans, on one line. */
export function wordsAt(text: string, spans: Span[]): string {
  const joined = spans.map((span) => text.slice(...span)).join("");
  const lines = joined.split(LINE_BREAK).map((line) => line.trim());
  return lines.filter(Boolean).join(" ");
}

/** A list item's markdown, with its later lines moved to the margin together. */
export function itemAt(text: string, span: Span): string {
  const [first = "", ...later] = text.slice(...span).split(LINE_BREAK);
  const indents = later.map((line) => line.search(/\S/)).filter((indent) => indent >= 0);
  const margin = indents.reduce((a, b) => Math.min(a, b), Number.POSITIVE_INFINITY);
  return [first, ...later.map((line) => line.slice(margin))].join("\n");
}

export interface Edit {
  span: Span;
  text: string;
}

/** Applies edits that do not overlap. A line that is removed whole takes its line break with it. */
export function edited(text: string, edits: Edit[]): string {
  const restOfLine = /[ \t]*(?:\r\n?|\n)/y;
  let result = "";
  let done = 0;
  let atLineStart = true;
  for (const { span, text: replacement } of edits.toSorted((a, b) => a.span[0] - b.span[0])) {
    const added = text.slice(done, span[0]) + replacement;
    result += added;
    if (added) atLineStart = /[\r\n]/.test(added.slice(-1));
    done = Math.max(done, span[1]);
    restOfLine.lastIndex = done;
    if (atLineStart && restOfLine.test(text)) done = restOfLine.lastIndex;
  }
  return result + text.slice(done);
}

export const removal = (span: Span): Edit => ({ span, text: "" });

export const without = (text: string, spans: Span[]): string => edited(text, spans.map(removal));

const CJK_MARKS: Record<string, string> = {
  "\u3000": " ",
  "。": ".",
  "、": ",",
  "「": "“",
  "」": "”",
  "【": "[",
  "】": "]",
};

/** The text with ASCII in place of full-width forms. Its length is the same, so a span fits both. */
export const halfWidth = (text: string): string =>
  text.replace(
    /[\uff01-\uff5e\u3000。、「」【】]/g,
    (char) => CJK_MARKS[char] ?? String.fromCharCode(char.charCodeAt(0) - 0xfee0),
  );
