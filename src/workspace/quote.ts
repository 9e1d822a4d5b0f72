const NEARBY_LINES = 50;
/** How many characters the ellipses of one quote may stand for. */
const MAX_OMITTED = 600;
/** Three dots between an opening bracket or a comma and a name are code, as in `f(...args)`. */
const ELLIPSIS = /…|(?<![([{,] ?)\.{3,}|\.{3,}(?![\w$])/;

/** First and last line, from 1. */
export type Span = [first: number, last: number];

const squeeze = (text: string) => text.replace(/\s+/g, " ").trim().normalize();
const asciiOnly = (text: string) => text.replace(/[^\0-\x7f]+/g, "\ufffd");

/** A file's text as one line with single spaces, in which quotes are found by the lines that they came from. */
export class Quotable {
  readonly #fold: (text: string) => string;
  readonly #flat: string;
  readonly #starts: number[] = [];

  constructor(text: string) {
    // A file that did not decode has lost what its other characters were, but not where they stood.
    this.#fold = text.includes("\ufffd") ? (text) => asciiOnly(squeeze(text)) : squeeze;
    let flat = "";
    for (const line of text.split("\n")) {
      this.#starts.push(flat.length);
      const words = this.#fold(line);
      if (words) flat += `${words} `;
    }
    this.#flat = flat;
  }

  /** The occurrence at the cited lines, else the nearest one. */
  find(quote: string, cited: Span, anywhere: boolean): Span | undefined {
    const parts = squeeze(quote).split(ELLIPSIS).map(this.#fold).filter(Boolean);
    if (!parts.some((part) => /[^\ufffd ]/.test(part))) return undefined;
    const reach = anywhere ? Infinity : NEARBY_LINES;
    const whole = this.#nearest([this.#fold(quote)], cited, reach);
    return whole ?? (ELLIPSIS.test(quote) ? this.#nearest(parts, cited, reach) : undefined);
  }

  #nearest([head = "", ...others]: string[], [from, to]: Span, reach: number): Span | undefined {
    const longest = head.length + others.join("").length + (others.length > 0 ? MAX_OMITTED : 0);
    const earliest = (this.#starts[Math.min(from - reach, this.#starts.length) - 1] ?? 0) - longest;
    let best: Span | undefined;
    let least = reach + 1;
    for (let at = this.#flat.indexOf(head, earliest); at >= 0; at = this.#flat.indexOf(head, at + 1)) {
      const first = this.#lineAt(at);
      if (first - to >= least) break;
      const length = lengthThrough(this.#flat.slice(at, at + longest), head.length, others);
      if (length === undefined) continue;
      const last = this.#lineAt(at + length - 1);
      // One that only runs into the cited lines gives way to one that starts in them.
      const distance = Math.max(first - to, from - last, first < from ? 0.5 : 0);
      if (distance < least) [best, least] = [[first, last], distance];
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

/** How much of the text it takes to hold all the parts in order, looking from `start`. */
function lengthThrough(text: string, start: number, parts: string[]): number | undefined {
  let end = start;
  for (const part of parts) {
    const at = text.indexOf(part, end);
    if (at < 0) return undefined;
    end = at + part.length;
  }
  return end;
}
