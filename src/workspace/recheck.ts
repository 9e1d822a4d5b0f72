import { existsSync } from "node:fs";
import { join } from "node:path";
import { type ChangedFile, changedFiles, readVersions } from "./changed-files.ts";
import { locateIn, readText } from "./confine.ts";
import { hiddenIn } from "./denied.ts";
import { changedLines, hunksBetween, lineAfter, touches } from "./diff.ts";
import { knownCommit } from "./git.ts";
import { findBlobs } from "./objects.ts";
import { commentTest, Quotable, type Span } from "./quote.ts";
import { readWorkingTree, type WorkingTree } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

/** A quote as it was found during a meeting. */
export interface FoundQuote {
  path: string;
  line?: number;
  quote: string;
  /** HEAD at that time. */
  commit?: string;
  /** It was found in a comment. */
  comment?: boolean;
}

export type Rechecked =
  | { status: "holds" | "moved"; path: string; line: number }
  /** "unchecked" is for a file that is now hidden, or that a sparse checkout leaves out. */
  | { status: "gone" | "unchecked" };

/** What has become of a file since a commit. */
interface History {
  file: ChangedFile;
  before?: string;
}

/** Follows the line through the diff, so that the same words on another old line are not taken for it. */
function follow({ quote, path }: FoundQuote, was: Span, before: string, after: string): number | undefined {
  const hunks = hunksBetween(before, after);
  const { removed, added } = changedLines(hunks);
  const isComment = commentTest(after, path);
  const wasComment = commentTest(before, path)(quote, was);
  const near = lineAfter(hunks, was[0]);
  const isSameLine = (span: Span) => (touches(was, removed) ? touches(span, added) : span[0] === near);
  const accepts = (span: Span) => isSameLine(span) && (wasComment || !isComment(quote, span));
  return new Quotable(after).find(quote, [near, near], { anywhere: true, accepts })?.span[0];
}

/** The line where the quote is now. */
function lineNow(found: FoundQuote, after: string, before?: string): number | undefined {
  const { quote, path, line = 1, comment } = found;
  const cited: Span = [line, line];
  const isAtLine = ([first]: Span) => first === line;
  const was = before === undefined ? undefined : new Quotable(before).find(quote, cited, { accepts: isAtLine });
  if (was && before !== undefined) return follow(found, was.span, before, after);

  // There is no old line to follow. Words in a comment count only if they were in one, or have not moved at all.
  const isComment = commentTest(after, path);
  const quotesMarker = /^\s*(\/\/|\/\*|#|--|<!--)/.test(quote);
  const accepts = (span: Span) => comment || quotesMarker || isAtLine(span) || !isComment(quote, span);
  return new Quotable(after).find(quote, cited, { anywhere: true, accepts })?.span[0];
}

/** The changed files among these, by their paths at that commit. Without the commit, HEAD still shows new renames. */
async function historiesSince(tree: WorkingTree, commit: string | undefined, paths: string[]) {
  const base = (commit && (await knownCommit(tree.top, commit))) || tree.head;
  const changed = (base && (await changedFiles(tree, base))) || [];
  const files = changed.filter(({ old }) => old && paths.includes(old.path));
  const versions = await readVersions(tree, files);
  return new Map(
    files.map((file, i): [string, History] => [file.old?.path ?? "", { file, before: versions[i]?.before }]),
  );
}

/** Whether git has the file and has not seen it deleted, though it is not on disk. */
async function isLeftOut({ top, prefix, head, workspace, uncommitted }: WorkingTree, path: string): Promise<boolean> {
  if (uncommitted.has(path) || existsSync(join(workspace.root, path))) return false;
  const [blob] = await findBlobs(top, [`${head}:${prefix}${path}`]);
  return blob !== undefined;
}

/** Holds each quote against today's code, following renames whether or not git has been told of them. */
export async function recheckCitations(workspace: Workspace, quotes: FoundQuote[]): Promise<Rechecked[]> {
  if (quotes.length === 0) return [];
  const tree = await readWorkingTree(workspace);
  const isHidden = hiddenIn(workspace);
  const paths = quotes.map(({ path }) => path);
  const histories = new Map<string | undefined, Map<string, History>>();
  for (const commit of new Set(quotes.map((found) => found.commit))) {
    if (tree) histories.set(commit, await historiesSince(tree, commit, paths));
  }

  async function recheck(found: FoundQuote): Promise<Rechecked> {
    const history = histories.get(found.commit)?.get(found.path);
    const path = history?.file.path ?? found.path;
    if (isHidden(path)) return { status: "unchecked" };
    const text = readText(locateIn(workspace.root, path, isHidden));
    if (text === undefined) return { status: tree && (await isLeftOut(tree, path)) ? "unchecked" : "gone" };
    const line = lineNow(found, text, history?.before);
    if (line === undefined) return { status: "gone" };
    return { status: path === found.path && line === (found.line ?? line) ? "holds" : "moved", path, line };
  }
  return Promise.all(quotes.map(recheck));
}
