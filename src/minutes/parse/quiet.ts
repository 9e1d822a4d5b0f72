import { codeLines } from "../../log/markdown.ts";
import { LINE_BREAK, type Span } from "./spans.ts";

export const PHRASE = "I AM HAPPY FOR NOW!!!";
const WORDS = String.raw`I(?:\s+am|['’]m)\s+happy\s+for\s+now`;
const FLOURISH = String.raw`[\s!！.．。*_\p{Extended_Pictographic}]|\ufe0f`;
/** The phrase at the end of a text, with its decoration. */
export const QUIET_PHRASE = new RegExp(`[*_]{0,3}${WORDS}(?:${FLOURISH})*$`, "iu");
const QUOTED_PHRASE = new RegExp(String.raw`${WORDS}[^\p{L}\p{N}]*$`, "iu");

const SENTENCE_END =
  /(?<!\.)\p{Sentence_Terminal}[\s*_"”'’`\p{Pe}\p{Pf}\p{Extended_Pictographic}\p{Variation_Selector}]*$/u;
/** A comma, colon, semicolon, dash or ellipsis of any script. */
const RUNS_ON = /(?:(?!\p{Sentence_Terminal})[\p{Terminal_Punctuation}\p{Dash}…]|\.\.\.)[\s*_]*$/u;
const UNFINISHED = /\b(?:say|write|then|but|and)$/i;
/** The phrase and what leads up to it are looked for in this many characters. */
const REACH = 200;

export interface Ending {
  /** Whether the phrase is a sentence of its own. */
  quiet: boolean;
  /** Where the phrase is, unless it is in code or a quotation. */
  span?: Span;
}

/** How a reply ends, if it ends in the phrase. */
export function readEnding(reply: string): Ending | undefined {
  const text = reply.trimEnd();
  const tail = text.slice(-REACH);
  const phrase = QUIET_PHRASE.exec(tail)?.[0];
  if (!phrase) return QUOTED_PHRASE.test(tail) ? { quiet: false } : undefined;

  const start = text.length - phrase.length;
  const lines = text.slice(0, start).split(LINE_BREAK);
  const before = lines.pop() ?? "";
  const isQuoted = /^[\s*-]*>/.test(before) || (before.match(/["“”「」`]/g) ?? []).length % 2 === 1;
  if (isQuoted || codeLines(text).has(lines.length)) return { quiet: false };
  if (/^[\s#*_\p{Extended_Pictographic}\p{Variation_Selector}-]*$/u.test(before)) {
    return { quiet: !runsOn(lines.join("\n")), span: [start - before.length, text.length] };
  }
  return { quiet: SENTENCE_END.test(before.slice(-REACH)), span: [start, text.length] };
}

function runsOn(above: string): boolean {
  const tail = above.trimEnd().slice(-REACH);
  const endsInRule = /(?:^|\n) *-{3,}$/.test(tail);
  return !endsInRule && (RUNS_ON.test(tail) || UNFINISHED.test(tail));
}

/** The text with the phrase below it, and a full stop if the text would run into the phrase. */
export function withPhrase(text: string): string {
  const above = text.trimEnd();
  if (!runsOn(above)) return `${above}\n\n${PHRASE}`.trimStart();
  const sentence = above
    .slice(-REACH)
    .replace(RUNS_ON, "")
    .replace(/[\s.]+$/, "");
  return `${above.slice(0, -REACH)}${sentence}.\n\n${PHRASE}`;
}
