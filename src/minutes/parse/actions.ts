import type { ActionLayout } from "./layout.ts";
import { endOfWrap, isWrapped, type Line } from "./lines.ts";
import { halfWidth, type Span, wordsAt } from "./spans.ts";
import { type Meaning, meaningOf } from "./wording.ts";

/** Some spans, with the last one carried on to the end of a later line. */
export const through = (spans: Span[], line: Line | undefined): Span[] =>
  spans.map(([from, to], i) => [from, i === spans.length - 1 ? (line?.to ?? to) : to]);

/** The action whose line is at `index` and whose words are in `rest`, and the index after its text. */
export function readActionText(reply: string, lines: Line[], index: number, rest: Span[]) {
  const plain = (spans: Span[]) => halfWidth(wordsAt(reply, spans));
  const ownLine = meaningOf(plain(rest));
  const isComplete = ownLine === "withdrawn" || ownLine === "unchanged";
  let end = isComplete && !/^\p{Ll}/u.test(lines[index + 1]?.words ?? "") ? index + 1 : endOfWrap(lines, index);
  // A heading with only a label has its words in the paragraph below.
  const below = lines[end];
  const isBareHeading = !plain(rest) && end === index + 1 && /^[#*_]/.test(lines[index]?.words ?? "");
  if (isBareHeading && below && isWrapped([{ ...below, afterBlank: false }], 0)) end = endOfWrap(lines, end);

  const text = through(rest, lines[end - 1]);
  const words = plain(text);
  const items: Span[] = [];
  const margin = lines[end]?.indent ?? 0;
  const introducesList = (!words || /:[*_]*$/.test(words.slice(-4))) && margin >= (lines[index]?.indent ?? 0);
  for (let item = lines[end]; introducesList && item?.bullet && !item.label; item = lines[end]) {
    if (item.indent < margin || (items.length && item.afterBlank && item.indent <= (lines[index]?.indent ?? 0))) break;
    end = endOfWrap(lines, end);
    items.push([item.from, lines[end - 1]?.to ?? item.to]);
  }
  const all = `${words} ${items.map((item) => plain([item])).join("; ")}`.trim();
  return { text, items, end, meaning: all ? meaningOf(all) : undefined };
}

/** Whether the line at `index` is under an action, and so a note or a part of one. */
export function isUnder(action: Line, lines: Line[], index: number): boolean {
  const line = lines[index];
  if (!line || line.after) return false;
  if (line.indent > action.indent) return true;
  // An action that is no list item has nothing to indent under, so the list straight below it is its own.
  if (action.bullet || !line.bullet || line.label || line.words.startsWith("@")) return false;
  const isFinding = lines[endOfWrap(lines, index)]?.label?.kind === "evidence";
  const isBelowHeading = lines[index - 1] === action && /^[#*]/.test(action.words);
  return !isFinding && (!line.afterBlank || isBelowHeading);
}

export interface ActionParts {
  number?: number;
  meaning: Meaning;
  text: Span[];
  items: Span[];
  /** Each note's first line, and where the note ends. */
  notes: { line: Line; to: number }[];
}

export function layoutOf({ number, meaning, text, items, notes }: ActionParts): ActionLayout {
  return {
    ...(number !== undefined && { number }),
    ...(meaning !== "withdrawn" && { text }),
    ...(items.length && meaning !== "withdrawn" && { items }),
    ...(notes.length && { notes: notes.map(({ line, to }): Span => [line.from, to]) }),
    ...(meaning === "unclear" && { unclear: true }),
  };
}
