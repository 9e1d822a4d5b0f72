import { type Candidate, firstMatches, type Match } from "./matches.ts";
import { cut, fitting } from "./output.ts";

const PAGE = 60;
const MAX_COLUMNS = 300;

/** With few matches, the lines around them often save a read. With many, they would cost more than one. */
function contextFor(matches: number): { before: number; after: number } {
  if (matches <= 4) return { before: 3, after: 8 };
  return matches <= 12 ? { before: 1, after: 3 } : { before: 0, after: 0 };
}

/** For each match, its lines of output: its file's name if that is new, and context that no other match shows. */
function blocks(matches: Match[], { before, after }: { before: number; after: number }): string[] {
  let shownTo = 0;
  return matches.map(({ path, number, line, lines }, i) => {
    const opensFile = matches[i - 1]?.path !== path;
    const next = matches[i + 1]?.path === path ? (matches[i + 1]?.number ?? 0) : Infinity;
    const from = Math.max(number - before, opensFile ? 1 : shownTo + 1);
    shownTo = Math.min(number + after, next - 1, lines.count);
    const rows = opensFile ? [path] : [];
    for (let row = from; row <= shownTo; row++) {
      const whole = row === number ? line : lines.at(row);
      const text = cut(after > 0 ? whole.trimEnd() : whole.trim(), MAX_COLUMNS);
      if (row === number || text) rows.push(`${row}${row === number ? ":" : "-"}${text}`);
    }
    return rows.join("\n");
  });
}

/** A page of matches, grouped by file, or undefined if there are none. It gives no total, which would count masked ones. */
export async function search(
  candidates: Iterable<Candidate> | AsyncIterable<Candidate>,
  { pattern, offset = 1, signal }: { pattern: string; offset?: number; signal: AbortSignal },
): Promise<string | undefined> {
  const matches = await firstMatches(candidates, { pattern, wanted: offset + PAGE, signal });
  if (matches.length === 0) return undefined;
  if (offset > matches.length) return `[Nothing at offset ${offset}: the matches end at ${matches.length}.]`;
  const shown = fitting(blocks(matches.slice(offset - 1, offset - 1 + PAGE), contextFor(matches.length)));
  const next = offset + shown.length;
  if (next <= matches.length) shown.push(`[There are more: narrow the pattern, path or glob, or give offset=${next}]`);
  return shown.join("\n");
}
