import { splitComments } from "./comments.ts";
import { closesBracket, isSlight, leavesBlock } from "./slight.ts";

const NEARBY_LINES = 50;
/** How many characters the ellipses of one quote may stand for. */
const MAX_OMITTED = 600;
/** Three dots between an opening bracket or a comma and a name are code, as in `f(...args)`. */
const ELLIPSIS = /…|(?<![([{,] ?)\.{3,}|\.{3,}(?![\w$])/;

/** First and last line, from 1. */
export type Span = [first: number, last: number];

const squeeze = (text: string) => text.replace(/\s+/g, " ").trim().normalize();
const asciiOnly = (text: string) => text.replace(/[^\0-\x7f]+/g, "\ufffd");

interface Occurrence {
  span: Span;
  /** What each ellipsis of the quote stands for. */
  omitted: string[];
}

interface Search {
  /** By default a quote is looked for within fifty lines of those cited. */
  anywhere?: boolean;
  accepts?(span: Span): boolean;
}

/** A file's text as one line with single spaces, in which quotes are found by the lines that they came from. */
export class Quotable {
  readonly #fold: (text: string) => string;
  readonly #lines: string[];
  readonly #flat: string;
  readonly #starts: number[] = [];

  constructor(text: string) {
    // A file that did not decode has lost what its other characters were, but not where they stood.
    this.#fold = text.includes("\ufffd") ? (text) => asciiOnly(squeeze(text)) : squeeze;
    this.#lines = text.split("\n");
    let flat = "";
    for (const line of this.#lines) {
      this.#starts.push(flat.length);
      const words = this.#fold(line);
      if (words) flat += `${words} `;
    }
    this.#flat = flat;
  }

  /** The occurrence at the cited lines, else the nearest one. It is slight if it does not identify its lines. */
  find(quote: string, cited: Span, search: Search = {}): { span: Span; isSlight: boolean } | undefined {
    const parts = squeeze(quote).split(ELLIPSIS).map(this.#fold).filter(Boolean);
    if (!parts.some((part) => /[^\ufffd ]/.test(part))) return undefined;
    const whole = this.#nearest([this.#fold(quote)], cited, search);
    const found = whole ?? (ELLIPSIS.test(quote) ? this.#nearest(parts, cited, search) : undefined);
    if (!found) return undefined;

    const { span, omitted } = found;
    const lines = this.#lines.slice(span[0] - 1, span[1]);
    const words = whole ? quote : parts.join(" ");
    // An ellipsis may pass over lines, but only inside one block, and inside the brackets that the quote puts round it.
    const pairsBrackets = quote.split("(").length === quote.split(")").length;
    const skipsLines = omitted.length > 0 && lines.length > 1;
    const joinsUnrelated = skipsLines && (leavesBlock(lines) || (pairsBrackets && omitted.some(closesBracket)));
    return { span, isSlight: joinsUnrelated || isSlight(words, lines.join("\n"), this.#lines) };
  }

  #nearest([head = "", ...others]: string[], [from, to]: Span, { anywhere, accepts }: Search): Occurrence | undefined {
    const reach = anywhere ? Infinity : NEARBY_LINES;
    const longest = head.length + others.join("").length + (others.length > 0 ? MAX_OMITTED : 0);
    const earliest = (this.#starts[Math.min(from - reach, this.#starts.length) - 1] ?? 0) - longest;
    let best: Occurrence | undefined;
    let least = reach + 1;
    for (let at = this.#flat.indexOf(head, earliest); at >= 0; at = this.#flat.indexOf(head, at + 1)) {
      const first = this.#lineAt(at);
      if (first - to >= least) break;
      const omitted = gapsBefore(others, this.#flat.slice(at + head.length, at + longest));
      if (!omitted) continue;
      const last = this.#lineAt(at + [head, ...others, ...omitted].join("").length - 1);
      if (accepts && !accepts([first, last])) continue;
      // One that only runs into the cited lines gives way to one that starts in them.
      const distance = Math.max(first - to, from - last, first < from ? 0.5 : 0);
      if (distance < least) [best, least] = [{ span: [first, last], omitted }, distance];
      if (least === 0) break;
    }
    return best;
  }

  #lineAt(offset: number): number {
    let [low, high] = [0, this.#starts.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#starts[middle] ?? 0) <= offset) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

/** The text before each of the parts, where it holds them all in order. */
function gapsBefore(parts: string[], text: string): string[] | undefined {
  const gaps: string[] = [];
  let end = 0;
  for (const part of parts) {
    const at = text.indexOf(part, end);
    if (at < 0) return undefined;
    gaps.push(text.slice(end, at));
    end = at + part.length;
  }
  return gaps;
}

/** Tells whether a quote that was found at some lines of this text is only in a comment there. */
export function commentTest(text: string, path: string): (quote: string, span: Span) => boolean {
  const { code, comments } = splitComments(text, path);
  const [codeLines, commentLines] = [code.split("\n"), comments.split("\n")];
  return (quote, [first, last]) => {
    const isIn = (lines: string[]) =>
      new Quotable(lines.slice(first - 1, last).join("\n")).find(quote, [1, 1], { anywhere: true }) !== undefined;
    return isIn(commentLines) && !isIn(codeLines);
  };
}
