import { decode } from "./confine.ts";
import { DEFAULTS, forkPoint, runGit, shortId } from "./git.ts";
import type { Span } from "./quote.ts";

const CONTEXT_LINES = 20;

interface GitObject {
  id: string;
  bytes: Buffer;
}

/** The objects with these names, with undefined for those that git does not have. Empty where git fails outright. */
async function readObjects(top: string, names: string[]): Promise<(GitObject | undefined)[]> {
  if (names.length === 0) return [];
  const { output, code } = await runGit(top, ["cat-file", "--batch"], `${names.join("\n")}\n`);
  const objects: (GitObject | undefined)[] = [];
  for (let at = 0, end = output.indexOf("\n"); end >= 0; end = output.indexOf("\n", at)) {
    const [, id, size] = /^(\w+) \w+ (\d+)$/.exec(output.toString("utf8", at, end)) ?? [];
    at = id ? end + Number(size) + 2 : end + 1;
    objects.push(id ? { id, bytes: output.subarray(end + 1, at - 1) } : undefined);
  }
  if (!code || (objects.length === 0 && names[0] === "HEAD")) return objects;
  // In a partial clone, git gives up at a file that it would have to fetch.
  return [...objects, undefined, ...(await readObjects(top, names.slice(objects.length + 1)))];
}

interface Merged {
  /** The short HEAD. */
  commit?: string;
  /** Each file's texts where HEAD left the default branch and at that branch's tip. Undefined where git fails. */
  versions?: Map<string, string[]>;
}

/** Reads only git's objects: comparing the working files through git would load the index and run filters. */
export async function mergedVersions(top: string, paths: string[]): Promise<Merged> {
  const files = [...new Set(paths)].filter((path) => !path.includes("\n"));
  const namesAt = (bases: string[]) => files.flatMap((path) => bases.map((base) => `${base}:${path}`));
  // Every reply waits for this, and starting git is most of its cost. On the default branch, one run gives it all.
  const objects = await readObjects(top, ["HEAD", ...DEFAULTS, ...namesAt(["HEAD"])]);
  const head = objects.shift()?.id;
  if (!head) return objects.length > 0 ? { versions: new Map() } : {};
  const tip = objects.splice(0, DEFAULTS.length).find(Boolean)?.id ?? head;
  const [commit, fork] = await Promise.all([shortId(top, head), forkPoint(top, head, tip)]);

  const bases = [...new Set([fork, tip])];
  const blobs = tip === head ? objects : await readObjects(top, namesAt(bases));
  const of = (i: number) =>
    blobs.slice(i * bases.length, (i + 1) * bases.length).flatMap((blob) => (blob ? decode(blob.bytes) : []));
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
