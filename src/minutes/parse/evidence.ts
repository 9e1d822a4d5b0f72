// The ways to write a place and a quote are those of format 1. New ways are added here, around that frozen reader.
import { readCitations } from "./format-1/citations.ts";
import type { CitationLayout } from "./layout.ts";
import type { Line } from "./lines.ts";
import { halfWidth, type Span } from "./spans.ts";

export interface Cited {
  citations: CitationLayout[];
  /** Whether every place on the line was read. */
  whole: boolean;
}

/** Full-width punctuation after a quote, which needs no space to end the citation. */
const BETWEEN = /(?<=[`”」])[；，、。（]/;
const PLACE = /[\w/]\.\w+`?(?::|#L)\d/;

export function readEvidence(reply: string, spans: Span[]): Cited {
  const written = spans.map((span) => reply.slice(...span)).join("");
  const parts = written.split(BETWEEN).map(halfWidth);
  const read = parts.map(readCitations);
  const offset = spans[0]?.[0] ?? 0;
  const source = halfWidth(reply.slice(offset, spans.at(-1)?.[1]));

  let cursor = 0;
  const citations = read
    .flatMap((part) => part.citations)
    .map(({ path, quote, line, endLine }) => {
      const [pathAt, quoteAt] = [locate(path, source, cursor), locate(quote, source, cursor)];
      cursor = Math.min(pathAt[0]?.[0] ?? cursor, quoteAt[0]?.[0] ?? cursor);
      const inReply = (found: Span[]) => found.map(([from, to]): Span => [offset + from, offset + to]);
      return { path: inReply(pathAt), quote: inReply(quoteAt), ...(line && { line }), ...(endLine && { endLine }) };
    });
  return { citations, whole: read.every(({ whole }, i) => whole || (i > 0 && !PLACE.test(parts[i] ?? ""))) };
}

/** Where some words are. A quote whose backslashes were dropped is found a character at a time. */
function locate(words: string, source: string, from: number): Span[] {
  const at = source.slice(from, from + 4000 + words.length).indexOf(words);
  if (at >= 0) return [[from + at, from + at + words.length]];
  const spans: Span[] = [];
  for (const char of words) {
    const last = spans.at(-1);
    const next = source.indexOf(char, last?.[1] ?? from);
    if (next < 0) break;
    if (last?.[1] === next) last[1] += char.length;
    else spans.push([next, next + char.length]);
  }
  return spans;
}

/** A place whose quote is the code block or quotation that starts at `index`, and the index after that. */
export function readQuoteBelow(place: Span[], reply: string, lines: Line[], index: number) {
  const below = lines.slice(index, index + 22);
  const [first] = below;
  if (!first?.literal) return undefined;
  const quoted = /^(>\s*`)[^`]+`$/.exec(first.words);
  const closing = below.findIndex((line, i) => i > 0 && line.words.startsWith("```"));
  const [top, bottom] = [below[1], below[closing - 1]];
  let quote: Span;
  if (quoted) quote = [first.from + (quoted[1]?.length ?? 0), first.to - 1];
  else if (first.words.startsWith("```") && closing > 1 && top && bottom) quote = [top.start, bottom.to];
  else return undefined;

  const written = place.map((span) => reply.slice(...span)).join("");
  const [citation, another] = readEvidence(`${written} \`x\``, [[0, written.length + 4]]).citations;
  if (!citation || another) return undefined;
  const offset = place[0]?.[0] ?? 0;
  const path = citation.path.map((span) => written.slice(...span)).join("");
  const pathAt = locate(path, reply.slice(offset, place.at(-1)?.[1]), 0);
  const located = { ...citation, path: pathAt.map(([from, to]): Span => [offset + from, offset + to]), quote: [quote] };
  return { citations: [located], whole: true, end: index + (quoted ? 1 : closing + 1) };
}
