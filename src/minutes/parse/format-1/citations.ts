import type { Citation } from "../citation.ts";

const LINES = String.raw`(?:: ?L?|#L|,? \(?(?:lines? |L))~?(\d{1,9})(?: ?[-–—] ?L?(\d{1,9})|:\d+)?(?:, ?\d+(?:-\d+)?)*`;
const WITH_LINE = new RegExp(
  String.raw`^[*\x60"]*(?:\[(?=[^\]]*\]\()\x60?)?([^\x60"“*]{1,500}?)[*\x60"]*${LINES}(?:\]\([^)]*\))?[*\x60")\]]*`,
  "i",
);
const WITHOUT_LINE = /^[*`]*([^\s`"“*]{1,500}?)[*`]*:?(?=\s)/;
/** The quote first, as in: `order.code` in src/a.ts:42 */
const QUOTE_FIRST = /^(`[^`]+`|"[^"]+"|“[^”]+”) ?(?:\(|[-–—] |in |at |from )(`?[^\s`]+:\d[\d-]*`?)\)?(?=[.,;]|$)/;
/** Words that lead up to a path, which may itself hold spaces. */
const LEAD_IN = /^.*(?:(?<!\S)(?:see|in|at|from) |[:,] | [–—] | \((?=[^)]*$))/i;
const ANOTHER = /[\w/]\.\w+`?(?::|#L)\d/;
/** A citation is looked for in no more than this, so that a long line costs no more than its length. */
const REACH = 2000;
const CLOSERS: Record<string, string> = { '"': '"', "'": "'", "“": "”", "‘": "’" };

/** The citations on one evidence line, after its label, and whether that is all of them. */
export function readCitations(line: string): { citations: Citation[]; whole: boolean } {
  const citations: Citation[] = [];
  for (let rest = line.trim(); ; ) {
    const near = rest
      .slice(0, REACH)
      .replace(QUOTE_FIRST, (all, quote, place) => (ANOTHER.test(quote) ? all : `${place} ${quote}`));
    const found = readOne(near, WITH_LINE) ?? (citations.length ? undefined : readOne(near, WITHOUT_LINE));
    if (!found) return { citations, whole: citations.length > 0 && !/^\S+:\d/.test(near) && !ANOTHER.test(rest) };
    citations.push(found.citation);
    rest = found.rest + rest.slice(REACH);
    const next = /^[\s)*]*(?:[;,] ?(?:and )?|and )\s*/.exec(rest);
    if (!next) return { citations, whole: !ANOTHER.test(rest) };
    rest = rest.slice(next[0].length);
  }
}

function readOne(text: string, pattern: RegExp): { citation: Citation; rest: string } | undefined {
  const place = pattern.exec(text);
  const path = place?.[1]?.replace(LEAD_IN, "").trim();
  if (!place || !path || (pattern === WITHOUT_LINE && !/[./\\]\w|file$/.test(path))) return undefined;
  // A few words may stand between the place and the quote, as in: has `this`.
  const after = text.slice(place[0].length);
  const gap = /^(?:[^`"“‘']|(?<=\w)'){0,60}/.exec(after)?.[0] ?? "";
  const quoted = readQuote(after.slice(gap.length));
  // After a second place, it is not clear whose quote this is.
  if (
    !quoted?.quote.trim() ||
    ANOTHER.test(gap) ||
    (/^\S+\.\w+:\d[\d-]*$/.test(quoted.quote) && /\band $|, $/.test(gap))
  )
    return undefined;
  const [line, endLine] = [place[2], place[3]].map((digits) => (digits ? Number(digits) : undefined));
  return { citation: { path, line, endLine, quote: quoted.quote.trim() }, rest: quoted.rest };
}

function readQuote(text: string): { quote: string; rest: string } | undefined {
  const opener = /^(?:`+|["'“‘])/.exec(text)?.[0];
  if (!opener) return undefined;
  const closer = CLOSERS[opener] ?? opener;
  const parts = text.slice(opener.length).split(new RegExp(String.raw`(?<!\\)${closer}|${closer}$`));
  if (parts.length < 2) return undefined;
  // A quote may hold pairs of its own delimiter, and a remark may follow it.
  const end = parts.findIndex((next, i) => i % 2 === 1 && /^(?:$|[\s)*]|[.,;:](?:\s|$))/.test(next));
  const stop = end === -1 ? parts.length - 1 : end;
  const quote = parts.slice(0, stop).join(closer).replaceAll(`\\${closer}`, closer);
  return { quote, rest: parts.slice(stop).join(closer) };
}
