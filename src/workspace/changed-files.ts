import { oneLine } from "../base/text.ts";
import { locateIn, readText } from "./confine.ts";
import { git } from "./git.ts";
import { mask } from "./mask.ts";
import { readBlobs } from "./objects.ts";
import type { WorkingTree } from "./repository.ts";
import { isBinary, linesOf, shownText } from "./text.ts";

const LOCKFILE = /(\.lock|[-.]lock\.(json|yaml)|go\.sum)$/;
/** Of deleted files, and of untracked ones, that are compared to find a move that git has not been told of. */
const MAX_COMPARED = 300;
/** A larger file is data, or was generated. */
const MAX_COMPARED_BYTES = 1 << 20;

export interface ChangedFile {
  path: string;
  /** Its path and its blob in the old commit. A new file has none. */
  old?: { path: string; blob: string };
  isDeleted?: boolean;
  /** Git's count, which an untracked or binary file lacks. */
  lines?: { added: number; removed: number };
}

export const isLockfile = ({ path }: ChangedFile): boolean => LOCKFILE.test(path);

export const wasRenamed = ({ path, old }: ChangedFile): boolean => old !== undefined && old.path !== path;

export const titleOf = (file: ChangedFile): string =>
  oneLine(file.path) + (wasRenamed(file) ? `, renamed from ${oneLine(file.old?.path ?? "")}` : "");

/** Reads `--raw -z` records, and the `--numstat` ones that follow them where they were asked for. */
function parseDiff(output: string, isCounted: boolean): ChangedFile[] {
  const fields = output.split("\0").reverse();
  const next = () => fields.pop() ?? "";
  const files = new Map<string, ChangedFile>();
  const counted: ChangedFile[] = [];
  for (let record = next(); record; record = next()) {
    if (record.startsWith(":")) {
      const [, , blob = "", , status = ""] = record.split(" ");
      const from = next();
      const path = status.startsWith("R") ? next() : from;
      files.set(path, { path, old: status === "A" ? undefined : { path: from, blob }, isDeleted: status === "D" });
      continue;
    }
    const [added, removed, ...name] = record.split("\t");
    // A rename has no name in this field, and both names after it.
    const file = files.get(name.join("\t") || (next() && next()));
    const lines = added === "-" ? undefined : { added: Number(added), removed: Number(removed) };
    if (file) counted.push({ ...file, lines });
  }
  // Only the counts leave out a file whose time has changed and whose text has not.
  return isCounted ? counted : [...files.values()];
}

/** Unlike `git diff`, these commands never rewrite the index. */
async function trackedChanges({ top, prefix, pinned, noFilters }: WorkingTree, base: string) {
  const command = pinned ? ["diff-tree", "-r", base, pinned] : [...noFilters, "diff-index", base];
  const options = ["--raw", "-z", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
  const run = (...more: string[]) =>
    git(top, ...command, ...options, ...more, `--relative=${prefix}`, "--", prefix || ".");
  const counted = await run("--numstat", "--find-renames");
  if (counted !== undefined) return parseDiff(counted, true);
  // A partial clone may lack the old texts, and still knows the names.
  const named = await run("--no-renames");
  return named === undefined ? undefined : parseDiff(named, false);
}

export interface Versions {
  /** "" for a file that was not there. Undefined for one that is not text, is too large or cannot be read. */
  before?: string;
  after?: string;
}

const textOnly = (text?: string) => (text && isBinary(text) ? undefined : text);

/** Each file's old and new text, whole and masked. */
export async function readVersions(
  { top, workspace, isHidden }: WorkingTree,
  files: ChangedFile[],
): Promise<Versions[]> {
  const blobs = await readBlobs(
    top,
    files.flatMap(({ old }) => old?.blob ?? []),
    MAX_COMPARED_BYTES,
  );
  const before = ({ path, old }: ChangedFile) => {
    if (!old) return "";
    const bytes = blobs.get(old.blob);
    const text = bytes && shownText(bytes, old.path);
    // What is masked depends on a file's name, and what the new name masks must not show as a removed line.
    return text && path !== old.path ? mask(text, path) : text;
  };
  const after = ({ path, isDeleted }: ChangedFile) => {
    if (isDeleted) return "";
    const located = locateIn(workspace.root, path, isHidden);
    // A link has the text of another file.
    return located?.path === path && located.bytes <= MAX_COMPARED_BYTES ? readText(located) : undefined;
  };
  return files.map((file) => ({ before: textOnly(before(file)), after: textOnly(after(file)) }));
}

const distinctLines = (text = "") => new Set(linesOf(text).flatMap((line) => line.trim() || []));

function likeness(one: Set<string>, other: Set<string>): number {
  let shared = 0;
  for (const line of one) if (other.has(line)) shared++;
  return shared / Math.max(one.size, other.size, 1);
}

/** Makes one renamed file of a deleted one and an untracked one that has at least half of its lines. */
async function joinMoves(tree: WorkingTree, tracked: ChangedFile[], untracked: ChangedFile[]): Promise<ChangedFile[]> {
  const deleted = tracked.filter(({ isDeleted }) => isDeleted).slice(0, MAX_COMPARED);
  if (deleted.length === 0 || untracked.length === 0) return [...tracked, ...untracked];
  const [olds, news] = await Promise.all([
    readVersions(tree, deleted),
    readVersions(tree, untracked.slice(0, MAX_COMPARED)),
  ]);
  const newLines = news.map(({ after }) => distinctLines(after));
  const moved = new Set<ChangedFile>();
  for (const [i, file] of deleted.entries()) {
    const oldLines = distinctLines(olds[i]?.before);
    const scores = newLines.map((lines, n) => (untracked[n]?.old ? 0 : likeness(oldLines, lines)));
    const best = Math.max(...scores);
    const target = untracked[scores.indexOf(best)];
    if (best < 0.5 || !target) continue;
    target.old = file.old;
    moved.add(file);
  }
  return [...tracked.filter((file) => !moved.has(file)), ...untracked];
}

/** The files that differ from that commit, committed or not, less the hidden ones. Undefined where git fails. */
export async function changedFiles(tree: WorkingTree, base: string): Promise<ChangedFile[] | undefined> {
  const { head, uncommitted, isHidden } = tree;
  if (base === head && uncommitted.size === 0) return [];
  const listed = await trackedChanges(tree, base);
  if (!listed) return undefined;
  const tracked = listed
    .filter(({ path }) => !isHidden(path))
    // A file that had a hidden name shows nothing of its past.
    .map((file) => (file.old && isHidden(file.old.path) ? { path: file.path } : file));
  const untracked = [...uncommitted].flatMap(([path, state]) => (state === "untracked" ? { path } : []));
  return joinMoves(tree, tracked, untracked);
}
