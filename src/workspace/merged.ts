import { decode } from "./confine.ts";
import { defaultBranch, forkPoint, runGit } from "./git.ts";
import type { Span } from "./quote.ts";

const CONTEXT_LINES = 20;

/** The texts of `commit:path` names, with undefined for those that git does not have. */
async function readBlobs(top: string, names: string[]): Promise<(string | undefined)[]> {
  if (names.length === 0) return [];
  const { output, code } = await runGit(top, ["cat-file", "--batch"], { input: `${names.join("\n")}\n` });
  const texts: (string | undefined)[] = [];
  for (let at = 0, end = output.indexOf("\n"); end >= 0; end = output.indexOf("\n", at)) {
    const size = /^\w+ \w+ (\d+)$/.exec(output.toString("utf8", at, end))?.[1];
    at = size ? end + Number(size) + 2 : end + 1;
    texts.push(size && decode(output.subarray(end + 1, at - 1)));
  }
  // In a partial clone, git gives up at a file that it would have to fetch.
  return code ? [...texts, undefined, ...(await readBlobs(top, names.slice(texts.length + 1)))] : texts;
}

export interface Merged {
  /** The short HEAD. */
  commit?: string;
  /** Each file's texts where HEAD left the default branch and at that branch's tip. Undefined where git fails. */
  versions?: Map<string, string[]>;
}

/** Reads only git's objects: comparing the working files through git would load the index and run filters. */
export async function mergedVersions(top: string, paths: string[]): Promise<Merged> {
  const [head, branch] = await Promise.all([
    runGit(top, ["rev-parse", "--quiet", "--short", "HEAD"]),
    paths.length > 0 ? defaultBranch(top) : undefined,
  ]);
  // With --quiet, 1 is a repository with no commits.
  if (head.code !== 0) return head.code === 1 ? { versions: new Map() } : {};
  const commit = head.output.toString().trim();
  const elsewhere = branch && !branch.commit.startsWith(commit);
  const bases = elsewhere ? [...new Set([await forkPoint(top, branch), branch.commit])] : ["HEAD"];
  const files = [...new Set(paths)].filter((path) => !path.includes("\n"));
  const texts = await readBlobs(
    top,
    files.flatMap((path) => bases.map((base) => `${base}:${path}`)),
  );
  const of = (i: number) => texts.slice(i * bases.length, (i + 1) * bases.length).filter((text) => text !== undefined);
  return { commit, versions: new Map(files.map((path, i) => [path, of(i)])) };
}

/** Of the copies in `there` of line `at` of `here`, those with the most neighbours in common with it. */
function likeliest(here: string[], at: number, there: string[]): number[] {
  let best: number[] = [];
  let most = 0;
  for (let i = there.indexOf(here[at] ?? ""); i >= 0; i = there.indexOf(here[at] ?? "", i + 1)) {
    let shared = 0;
    for (const step of [-1, 1])
      for (let d = step; Math.abs(d) <= CONTEXT_LINES && here[at + d] === there[i + d]; d += step) shared++;
    if (shared > most) [best, most] = [[], shared];
    if (shared === most) best.push(i);
  }
  return best;
}

/** Whether those lines of `text` are in the older version too. A new copy of an old line is not. */
export function holdsLines(older: string, text: string, [first, last]: Span): boolean {
  if (older === text) return true;
  const [was, now] = [older.split(/\r?\n/), text.split(/\r?\n/)];
  for (let at = first - 1; at < last; at++) {
    if (!now[at]?.trim()) continue;
    const origins = likeliest(now, at, was).slice(0, CONTEXT_LINES);
    if (!origins.some((origin) => likeliest(was, origin, now).includes(at))) return false;
  }
  return true;
}
