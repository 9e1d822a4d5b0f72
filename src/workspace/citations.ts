import { basename, dirname } from "node:path";
import { locate, type Place, readText, relativeTo } from "./confine.ts";
import { repositoryOf } from "./git.ts";
import { holdsLines, mergedVersions } from "./merged.ts";
import { Quotable, type Span } from "./quote.ts";
import type { Workspace } from "./workspace.ts";

export interface Citation {
  path: string;
  line?: number;
  endLine?: number;
  quote: string;
}

/** Where a quote was found. */
export interface Match {
  path: string;
  line: number;
  /** Uncommitted, untracked, or not on the default branch. */
  unmerged?: true;
}

interface File extends Place {
  text: string;
  quotable: Quotable;
  /** Its own repository, which may be a submodule, and its path there. */
  git?: { top: string; path: string };
}

function open(place: Place): File | undefined {
  const text = readText(place);
  if (text === undefined) return undefined;
  const top = repositoryOf(dirname(place.absolute));
  const git = top === undefined ? undefined : { top, path: relativeTo(top, place.absolute) };
  return { ...place, text, quotable: new Quotable(text), git };
}

/** The path as written, then without the workspace's own name in front. */
function readings(root: string, path: string): string[] {
  const [first, ...rest] = path.replace(/^\.[/\\]/, "").split(/[/\\]/);
  return first === basename(root) ? [path, rest.join("/")] : [path];
}

/**
 * Looks for each quote at its lines, else nearby, or with `anywhere` in the whole file. A file that a stand-in may not
 * read is never opened, and gives what a missing one gives: undefined.
 */
export async function checkCitations(
  { root }: Workspace,
  citations: Citation[],
  { anywhere = false }: { anywhere?: boolean } = {},
): Promise<{ commit?: string; findings: (Match | undefined)[] }> {
  const files = new Map<string, File | undefined>();
  const found = citations.map(({ path, line, endLine, quote }) => {
    const ends = [line ?? 1, endLine ?? line ?? 1];
    const cited: Span = [Math.min(...ends), Math.max(...ends)];
    for (const place of readings(root, path).map((name) => locate(root, name))) {
      if (!place) continue;
      if (!files.has(place.path)) files.set(place.path, open(place));
      const file = files.get(place.path);
      const span = file?.quotable.find(quote, cited, anywhere || line === undefined);
      if (file && span) return { file, span };
    }
    return undefined;
  });

  const workspace = locate(root, ".");
  const own = workspace && repositoryOf(workspace.absolute);
  const tracked = found.flatMap((hit) => hit?.file.git ?? []);
  const tops = new Set([...(own ? [own] : []), ...tracked.map(({ top }) => top)]);
  const pathsIn = (top: string) => tracked.filter((file) => file.top === top).map(({ path }) => path);
  const merged = new Map(
    await Promise.all([...tops].map(async (top) => [top, await mergedVersions(top, pathsIn(top))] as const)),
  );

  const findings = found.map((hit): Match | undefined => {
    if (!hit) return undefined;
    const { path, text, git } = hit.file;
    const versions = git && merged.get(git.top)?.versions;
    const unmerged = git && versions && !versions.get(git.path)?.some((older) => holdsLines(older, text, hit.span));
    return { path, line: hit.span[0], ...(unmerged && { unmerged }) };
  });
  const commit = own && merged.get(own)?.commit;
  return { ...(commit && { commit }), findings };
}
