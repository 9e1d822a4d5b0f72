import { codeLines } from "../../log/markdown.ts";
import { citesUnderOtherLabel, type Label, nearLabel, otherLabel, readLabel } from "./labels.ts";
import { QUIET_PHRASE } from "./quiet.ts";
import type { Speaker } from "./reading.ts";
import { halfWidth } from "./spans.ts";

/** A line that is not blank. A label that begins a later sentence of a line begins a `Line` of its own. */
export interface Line {
  /** Offsets in the reply: of the line, of its words after any bullet, and of their end. */
  start: number;
  from: number;
  to: number;
  /** In half-width forms. */
  words: string;
  indent: number;
  bullet?: string;
  label?: Label;
  afterBlank?: boolean;
  /** What this follows, if it begins in the middle of a line. */
  after?: "label" | "prose";
  /** In a code block or a quotation, where nothing counts. */
  literal?: boolean;
}

/** A list marker with any checkbox, or the emoji or arrow that some models put in its place. */
const BULLET =
  /^(?:(?:[-*+•]|\(?\d{1,3}[.)])\s+(?:\[[ xX]\]\s+)?|[•・]|\d{1,3}[.,)](?=[^\d\s])|(?:[\p{Extended_Pictographic}→✓]\ufe0f?){1,3}\s*){1,2}/u;
const QUOTE_OR_LABEL =
  /`+|["“”]|(?<=[\p{Sentence_Terminal});`”])\s*(?=[*_]{0,3}(?:Evidence|(?:Action|Review) ?\d{1,6})[*_]{0,3} ?:)/gu;

export function splitLines(reply: string, speaker: Speaker): Line[] {
  const code = codeLines(reply);
  const lines: Line[] = [];
  let index = -1;
  let afterBlank = false;
  for (const match of halfWidth(reply).matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    index++;
    const written = (match[1] ?? "").trimEnd();
    if (!written) {
      afterBlank = true;
      continue;
    }
    const margin = written.search(/\S/);
    const bullet = BULLET.exec(written.slice(margin))?.[0];
    const words = written.slice(margin + (bullet?.length ?? 0));
    const to = match.index + written.length;
    const indent = written.slice(0, margin).replaceAll("\t", "    ").length;
    const line: Line = { start: match.index, from: to - words.length, to, words, indent, bullet, afterBlank };
    afterBlank = false;
    if (code.has(index) || words.startsWith(">")) lines.push({ ...line, literal: true });
    else for (const part of splitAtLabels(line, speaker)) lines.push(part);
  }
  return lines;
}

function splitAtLabels(line: Line, speaker: Speaker): Line[] {
  const parts: Line[] = [];
  let from = 0;
  for (const to of [...laterLabels(line.words), line.words.length]) {
    const words = line.words.slice(from, to).trimEnd();
    const start = line.from + from;
    const own = { from: start, to: start + words.length, words, label: readLabel(words, start, speaker) };
    const before = parts.at(-1);
    const after = before?.label && before.after !== "prose" ? "label" : "prose";
    parts.push(before ? { ...own, start: before.to, indent: line.indent, after } : { ...line, ...own });
    from = to;
  }
  return parts;
}

/** Where labels begin later sentences, outside code and quotation marks. */
function laterLabels(words: string): number[] {
  const starts = new Set<number>();
  let closer: string | undefined;
  for (const { 0: token, index } of words.matchAll(QUOTE_OR_LABEL)) {
    if (!token.trim()) {
      if (!closer) starts.add(index + token.length);
    } else if (token === closer) closer = undefined;
    else closer ??= token === "“" ? "”" : token;
  }
  return [...starts];
}

export const isTableRow = ({ words }: Line): boolean => words.includes("|");
export const isTableRule = (line?: Line): boolean =>
  line !== undefined && isTableRow(line) && /^[-\s:|]+$/.test(line.words);

/** Whether the line at `index` only carries on the one above it. */
export function isWrapped(lines: Line[], index: number): boolean {
  const line = lines[index];
  if (!line || line.afterBlank || line.bullet || line.label || line.literal || line.after) return false;
  if (/^(?:#{1,6} |\||[-*_=]{3,}$)/.test(line.words) || isTableRule(lines[index + 1])) return false;
  if (QUIET_PHRASE.exec(line.words.slice(0, 200))?.index === 0) return false;
  if (nearLabel(line.words) || citesUnderOtherLabel(line.words)) return false;
  const other = otherLabel(line.words);
  const startsAfresh = other || /^(?:@|\*\*[^*]+\*\*:?$)/.test(line.words);
  const aboveIsUnfinished = /[\p{L}\p{N},:]$/u.test(lines[index - 1]?.words.slice(-2) ?? "");
  return !startsAfresh || (aboveIsUnfinished && !other?.translated);
}

/** The index of the first line after this one that is not a wrapped part of it. */
export function endOfWrap(lines: Line[], index: number): number {
  let end = index + 1;
  while (isWrapped(lines, end)) end++;
  return end;
}
