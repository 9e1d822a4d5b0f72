import { basename, dirname } from "node:path";
import { changedFiles, readVersions } from "./changed-files.ts";
import { locateIn, readText } from "./confine.ts";
import { hiddenIn } from "./denied.ts";
import { changedLines, hunksBetween, touches } from "./diff.ts";
import { knownCommit, repositoryOf } from "./git.ts";
import { type MergeState, mergeCheck } from "./merged.ts";
import { relativeTo } from "./paths.ts";
import { commentTest, Quotable, type Span } from "./quote.ts";
import { type Repository, readWorkingTree, repositoryFor } from "./repository.ts";
import { isTiny } from "./slight.ts";
import type { Workspace } from "./workspace.ts";

export interface Citation {
  path: string;
  line?: number;
  endLine?: number;
  quote: string;
}

/** Where a quote was found. */
export interface Match extends MergeState {
  path: string;
  line: number;
  /** The words are only in a comment, so they show what someone wrote and not what the code does. */
  comment?: true;
  /** The words are among the lines removed since a commit. The path and line are those at that commit. */
  removed?: true;
}

export interface Checked {
  /** The short HEAD. */
  commit?: string;
  /** For each citation, where it was found. */
  findings: (Match | undefined)[];
  /** For each citation, whether it is too slight to identify a line. Such a one is not found. */
  slight: boolean[];
}

interface Source {
  path: string;
  text: string;
  quotable: Quotable;
  isComment(quote: string, span: Span): boolean;
  /** For a file of today: its own repository, which may be a submodule, and its path there. */
  git?: { top: string; path: string };
  /** For an old version: the lines that it has lost since. */
  removedLines?: Set<number>;
}

interface Hit {
  source: Source;
  span: Span;
  isSlight: boolean;
}

const sourceOf = (path: string, text: string): Source => ({
  path,
  text,
  quotable: new Quotable(text),
  isComment: commentTest(text, path),
});

/** The path as written, then as one from the repository's root, then without the workspace's own name in front. */
function readings({ root }: Workspace, repository: Repository | undefined, written: string): string[] {
  const path = written.replaceAll("\\", "/").replace(/^\.\//, "");
  const { top = root, prefix = "" } = repository ?? {};
  const starts = [prefix, `${basename(top)}/${prefix}`, `${basename(root)}/`];
  return [path, ...starts.filter((start) => start && path.startsWith(start)).map((start) => path.slice(start.length))];
}

/** Opens today's files, each once. */
function opener(workspace: Workspace, repository?: Repository): (name: string) => Source | undefined {
  const opened = new Map<string, Source | undefined>();
  const isHidden = hiddenIn(workspace);
  function open(name: string): Source | undefined {
    const located = locateIn(workspace.root, name, isHidden);
    const text = readText(located);
    if (!located || text === undefined) return undefined;
    const source = sourceOf(located.path, text);
    if (repository?.pinned) return { ...source, git: { top: repository.top, path: repository.prefix + located.path } };
    const top = repositoryOf(dirname(located.absolute));
    return top ? { ...source, git: { top, path: relativeTo(top, located.absolute) } } : source;
  }
  return (name) => {
    if (!opened.has(name)) opened.set(name, open(name));
    return opened.get(name);
  };
}

/** What the files with these names were at that commit, each under its old name and its new one. */
async function oldSources(workspace: Workspace, commit: string, names: string[]): Promise<Map<string, Source>> {
  const sources = new Map<string, Source>();
  const tree = names.length > 0 ? await readWorkingTree(workspace) : undefined;
  const base = tree && (await knownCommit(tree.top, commit));
  if (!tree || !base) return sources;
  const changed = (await changedFiles(tree, base)) ?? [];
  const files = changed.filter(({ path, old }) => old && (names.includes(path) || names.includes(old.path)));
  const versions = await readVersions(tree, files);
  for (const [i, { path, old }] of files.entries()) {
    const { before, after } = versions[i] ?? {};
    if (!old || before === undefined || after === undefined) continue;
    const source = { ...sourceOf(old.path, before), removedLines: changedLines(hunksBetween(before, after)).removed };
    sources.set(path, source).set(old.path, source);
  }
  return sources;
}

function search(
  { line, endLine, quote }: Citation,
  sources: (Source | undefined)[],
  anywhere: boolean,
): Hit | undefined {
  const ends = [line ?? 1, endLine ?? line ?? 1];
  const cited: Span = [Math.min(...ends), Math.max(...ends)];
  for (const source of sources) {
    const removed = source?.removedLines;
    const accepts = removed && ((span: Span) => touches(span, removed));
    const found = source?.quotable.find(quote, cited, { anywhere: anywhere || line === undefined, accepts });
    if (source && found) return { source, ...found };
  }
  return undefined;
}

/**
 * Looks for each quote at its lines, else nearby, or with `anywhere` in the whole file; and with `removedSince`, last
 * among the lines removed since that commit. It sees the text that a stand-in sees: a hidden file gives what a missing
 * one gives, and a masked value cannot be guessed.
 */
export async function checkCitations(
  workspace: Workspace,
  citations: Citation[],
  { anywhere = false, removedSince }: { anywhere?: boolean; removedSince?: string } = {},
): Promise<Checked> {
  const repository = repositoryFor(workspace);
  const namesOf = ({ path }: Citation) => readings(workspace, repository, path);
  const open = opener(workspace, repository);
  let hits = citations.map((citation) => search(citation, namesOf(citation).map(open), anywhere));
  if (removedSince) {
    const old = await oldSources(workspace, removedSince, citations.filter((_, i) => !hits[i]).flatMap(namesOf));
    const oldOf = (citation: Citation) => namesOf(citation).map((name) => old.get(name));
    hits = citations.map((citation, i) => hits[i] ?? search(citation, oldOf(citation), true));
  }

  const tracked = hits.flatMap((hit) => hit?.source.git ?? []);
  const tops = new Set([...(repository ? [repository] : []), ...tracked].map(({ top }) => top));
  const pathsIn = (top: string) => tracked.filter((file) => file.top === top).map(({ path }) => path);
  const checks = new Map(
    await Promise.all(
      [...tops].map(async (top) => [top, await mergeCheck(top, pathsIn(top), repository?.pinned)] as const),
    ),
  );

  const findings = citations.map(({ quote }, i): Match | undefined => {
    const hit = hits[i];
    if (!hit || hit.isSlight) return undefined;
    const { path, text, git, removedLines, isComment } = hit.source;
    return {
      path,
      line: hit.span[0],
      ...(git && checks.get(git.top)?.stateOf(git.path, text, hit.span)),
      ...(isComment(quote, hit.span) && { comment: true }),
      ...(removedLines && { removed: true }),
    };
  });
  const commit = repository && checks.get(repository.top)?.commit;
  const slight = citations.map(({ quote }, i) => hits[i]?.isSlight ?? isTiny(quote));
  return { ...(commit && { commit }), findings, slight };
}
