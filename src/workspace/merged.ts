import { git, shortId } from "./git.ts";
import { findMainline } from "./mainline.ts";
import { readBlobs } from "./objects.ts";
import type { Span } from "./quote.ts";
import { shownText } from "./text.ts";

const CONTEXT_LINES = 20;

/** With none of these, the lines are merged, or are in no repository. */
export interface MergeState {
  /** Uncommitted, untracked, or not on the branch that work is merged into. */
  unmerged?: true;
  /** Git cannot read the repository, or the clone lacks the default branch. */
  mergeUnknown?: true;
  /** The checkout is behind, and that branch has since changed or removed these lines. */
  outdated?: true;
}

interface MergeCheck {
  /** The short HEAD. */
  commit?: string;
  /** Takes one of the paths that were given, and the masked text of that file. */
  stateOf(path: string, text: string, span: Span): MergeState;
}

/** Reads only git's objects: comparing the working files through git would load the index and run filters. */
export async function mergeCheck(top: string, paths: string[], pinned?: string): Promise<MergeCheck> {
  const head = pinned ?? (await git(top, "rev-parse", "--verify", "--quiet", "HEAD"));
  if (!head) {
    const hasNoCommits = (await git(top, "rev-parse", "--git-dir")) !== undefined;
    return { stateOf: () => (hasNoCommits ? { unmerged: true } : { mergeUnknown: true }) };
  }
  const [commit, { fork, tip, isMissing }] = await Promise.all([
    shortId(top, head),
    findMainline(top, head, Boolean(pinned)),
  ]);
  const names = paths.flatMap((path) => [`${fork}:${path}`, `${tip}:${path}`]);
  const blobs = await readBlobs(top, names);
  const texts = new Map<string, string>();

  function stateOf(path: string, text: string, span: Span): MergeState {
    const isAt = (base: string) => {
      const name = `${base}:${path}`;
      const bytes = blobs.get(name);
      if (bytes && !texts.has(name)) texts.set(name, shownText(bytes, path));
      return holdsLines(texts.get(name) ?? "", text, span);
    };
    if (isAt(tip)) return isMissing ? { mergeUnknown: true } : {};
    return isAt(fork) ? { outdated: true } : { unmerged: true };
  }
  return { commit, stateOf };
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
function holdsLines(older: string, text: string, [first, last]: Span): boolean {
  if (older === text) return true;
  const [was, now] = [older.split(/\r?\n/), text.split(/\r?\n/)];
  for (let at = first - 1; at < last; at++) {
    if (!now[at]?.trim()) continue;
    const origins = likeliest(now, at, was).slice(0, CONTEXT_LINES);
    if (!origins.some((origin) => likeliest(was, origin, now).includes(at))) return false;
  }
  return true;
}
