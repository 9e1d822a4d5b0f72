// Which lines match a pattern. Ripgrep reads files as they are, so a line that holds a mask is tried again without it.
import { statSync } from "node:fs";
import { join } from "node:path";
import { MAX_FILE_BYTES, readBytes } from "./confine.ts";
import { MASK } from "./mask.ts";
import { ripgrep, type Scope, walk } from "./ripgrep.ts";
import { isNotebook, type Lines, shownLines } from "./text.ts";

/** A flood is cut off here, long after anyone has stopped paging. */
const MAX_MATCHES = 50_000;

/** A file in which ripgrep found the pattern. */
export interface Candidate {
  path: string;
  numbers: number[];
  /** Called only for a file that may be shown. */
  bytes(): Uint8Array | undefined;
}

export interface Match {
  path: string;
  number: number;
  /** Masked, as are the `lines` of its file. */
  line: string;
  lines: Lines;
}

// The default engine does not backtrack, and the size limit refuses a pattern that would take long to compile.
const patternOptions = (pattern: string) => [
  ...["--line-number", "--no-heading", "--smart-case", "--crlf", "--regex-size-limit=10M"],
  `--regexp=${pattern}`,
];
const NUMBERS_ONLY = "--max-columns=1";

/** Today's files that match, in the order of their paths. */
export async function candidatesIn(scope: Scope, pattern: string): Promise<Candidate[]> {
  const args = [
    "--null",
    "--with-filename",
    NUMBERS_ONLY,
    `--max-filesize=${MAX_FILE_BYTES}`,
    ...patternOptions(pattern),
  ];
  const files = new Map<string, number[]>();
  let total = 0;
  for await (const hits of walk(scope, args)) {
    // A line with no `rest` is ripgrep's note about a binary file.
    for (const { path, rest } of hits.filter(({ rest }) => rest)) {
      if (!files.has(path)) files.set(path, []);
      files.get(path)?.push(Number.parseInt(rest, 10));
    }
    total += hits.length;
    if (total > MAX_MATCHES) break;
  }
  const read = (path: string) => {
    const absolute = join(scope.workspace.root, path);
    return readBytes({
      path,
      absolute,
      folder: false,
      bytes: statSync(absolute, { throwIfNoEntry: false })?.size ?? 0,
    });
  };
  return [...files.keys()].sort().map((path) => ({ path, numbers: files.get(path) ?? [], bytes: () => read(path) }));
}

async function searchBytes(input: Uint8Array, args: string[], signal: AbortSignal): Promise<string[]> {
  const batches: string[][] = [];
  for await (const lines of ripgrep(["--text", "--encoding=none", ...args, "-"], { input, signal }))
    batches.push(lines);
  return batches.flat();
}

/** The numbers of the lines of a text that match. */
export async function matchingLines(text: string, pattern: string, signal: AbortSignal): Promise<number[]> {
  const found = await searchBytes(Buffer.from(text), [NUMBERS_ONLY, ...patternOptions(pattern)], signal);
  return found.map((line) => Number.parseInt(line, 10));
}

const isClear = ({ line }: Match) => !line.includes(MASK);

/** Drops each match that needs masked text, so that a right guess at a secret gives just what a wrong one does. */
async function withoutMasked(matches: Match[], pattern: string, signal: AbortSignal): Promise<Match[]> {
  // A notebook's line is not shown as ripgrep saw it, so a second try would prove nothing about the first.
  const doubtful = matches.filter((match) => !isClear(match) && !isNotebook(match.path));
  if (doubtful.length === 0) return matches.filter(isClear);
  // Each mask becomes a byte that is not UTF-8, at which `.*` stops. A pattern that names the byte is not believed.
  const bytes = Buffer.from(doubtful.map(({ line }) => `${line}\n`).join("")).toString("latin1");
  const input = Buffer.from(bytes.replaceAll(MASK, "\xff"), "latin1");
  const found = await searchBytes(input, ["--only-matching", ...patternOptions(pattern)], signal);
  const sound = new Set(
    found.filter((line) => !line.includes("\ufffd")).map((line) => doubtful[Number.parseInt(line, 10) - 1]),
  );
  return matches.filter((match) => sound.has(match) || isClear(match));
}

/** At least that many of the first matches, if there are so many. */
export async function firstMatches(
  candidates: Iterable<Candidate> | AsyncIterable<Candidate>,
  { pattern, wanted, signal }: { pattern: string; wanted: number; signal: AbortSignal },
): Promise<Match[]> {
  const matches: Match[] = [];
  let certain = 0;
  for await (const { path, numbers, bytes } of candidates) {
    const lines = shownLines(bytes() ?? new Uint8Array(), path);
    for (const number of numbers) {
      if (number > lines.count || certain >= wanted) break;
      const match = { path, number, line: lines.at(number), lines };
      matches.push(match);
      if (isClear(match)) certain++;
    }
    if (certain >= wanted) break;
  }
  return withoutMasked(matches, pattern, signal);
}
