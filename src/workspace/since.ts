import { count, oneLine } from "../base/text.ts";
import { describeChange } from "./change.ts";
import { type ChangedFile, changedFiles, isLockfile, readVersions, titleOf } from "./changed-files.ts";
import { isShallow, whyUnreadable } from "./checkout.ts";
import { changedLines, formatHunks, type Hunk, hunksBetween } from "./diff.ts";
import { knownCommit } from "./git.ts";
import { readWorkingTree, repositoryFor, type WorkingTree } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

const MAX_BYTES = 60_000;
const MAX_LIST_BYTES = 20_000;
/** Of the files whose texts are compared. The others are counted by folder. */
const MAX_COMPARED = 400;
const MAX_RANGES = 8;
const MAX_FOLDERS = 30;
const READ_INSTEAD = "Read the code as it is now, and judge each action by that.";

interface FileDiff {
  file: ChangedFile;
  /** Undefined for a lockfile, and for what is not text. */
  hunks?: Hunk[];
  /** "" where there is no diff to show. */
  text: string;
}

/** Scores a text by the terms that it holds. A term that few of the texts hold counts for more. */
function scorer(terms: string[], texts: string[]): (text: string) => number {
  const lowered = texts.map((text) => text.toLowerCase());
  const weights = terms.map((term) => ({ term, weight: 1 / lowered.filter((text) => text.includes(term)).length }));
  const held = weights.filter(({ weight }) => Number.isFinite(weight));
  return (text) => {
    const lower = text.toLowerCase();
    return held.reduce((score, { term, weight }) => (lower.includes(term) ? score + weight : score), 0);
  };
}

function highestFirst<T>(items: T[], score: (item: T) => number): T[] {
  const scored = items.map((item) => ({ item, score: score(item) }));
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}

async function diffsOf(tree: WorkingTree, files: ChangedFile[]): Promise<FileDiff[]> {
  const compared = files.filter((file) => !isLockfile(file));
  const versions = new Map((await readVersions(tree, compared)).map((texts, i) => [compared[i], texts]));
  return files.map((file) => {
    const { before, after } = versions.get(file) ?? {};
    const hunks = before === undefined || after === undefined ? undefined : hunksBetween(before, after, 3);
    return { file, hunks, text: hunks?.length ? `=== ${titleOf(file)}\n${formatHunks(hunks)}` : "" };
  });
}

/** The diffs of the files that matter most to the plan, best first, and the files that were not compared. */
async function rankedDiffs(tree: WorkingTree, files: ChangedFile[], about: string[]) {
  const terms = [...new Set(about.map((term) => term.trim().toLowerCase()))].filter((term) => term.length > 1);
  const pathScore = scorer(terms, files.map(titleOf));
  const isNamed = ({ path, old }: ChangedFile) =>
    [path, old?.path].some((name) => name && terms.includes(name.toLowerCase()));
  // A file that the plan names comes before any that only holds its words.
  const byPath = (file: ChangedFile) => (isNamed(file) ? 3 * terms.length : 2 * pathScore(titleOf(file)));
  const likeliest = highestFirst(files, byPath);

  const diffs = await diffsOf(tree, likeliest.slice(0, MAX_COMPARED));
  const startOf = ({ text }: FileDiff) => text.slice(0, MAX_BYTES);
  const textScore = scorer(terms, diffs.map(startOf));
  const smallestFirst = diffs.toSorted((a, b) => a.text.length - b.text.length);
  return {
    diffs: highestFirst(smallestFirst, (diff) => byPath(diff.file) + textScore(startOf(diff))),
    others: likeliest.slice(MAX_COMPARED),
  };
}

function listLine({ file, hunks }: FileDiff): string {
  const notes = [file.isDeleted && "deleted", !file.old && "new"];
  if (!hunks) notes.push(isLockfile(file) ? "a lockfile" : "not text, or too large to compare");
  else if (hunks.length === 0) notes.push("no change to its visible text");
  else {
    const { added, removed } = changedLines(hunks);
    notes.push(`+${added.size} -${removed.size}`);
    const ranges = hunks.map(({ newStart, newLines }) => `${newStart}-${newStart + newLines - 1}`);
    const last = hunks.at(-1) as Hunk;
    const more = ranges.length > MAX_RANGES ? ` and more up to ${last.newStart + last.newLines - 1}` : "";
    if (!file.isDeleted) notes.push(`lines ${ranges.slice(0, MAX_RANGES).join(" ")}${more}`);
  }
  return `- ${titleOf(file)} (${notes.filter(Boolean).join(", ")})`;
}

function byFolder(files: ChangedFile[]): string[] {
  const counts = new Map<string, number>();
  for (const { path } of files) {
    const folder = path.split("/").slice(0, -1).slice(0, 2).join("/") || ".";
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  }
  const largest = highestFirst([...counts], ([, n]) => n).slice(0, MAX_FOLDERS);
  const elsewhere = files.length - largest.reduce((sum, [, n]) => sum + n, 0);
  const lines = largest.map(([folder, n]) => `- ${count(n, "more file")} in ${oneLine(folder, 80)}/`);
  return elsewhere > 0 ? [...lines, `- ${count(elsewhere, "more file")} in other folders`] : lines;
}

/** The texts that fit in that many bytes together, taken in order. One that is too large is passed over. */
function fitting(texts: string[], bytes: number): string[] {
  let left = bytes;
  return texts.map((text) => {
    const size = Buffer.byteLength(text) + 2;
    if (size > left) return "";
    left -= size;
    return text;
  });
}

function render(title: string, diffs: FileDiff[], others: ChangedFile[]): string {
  const lines = fitting(diffs.map(listLine), MAX_LIST_BYTES);
  const listed = diffs.filter((_, i) => lines[i]);
  const unlisted = [...diffs.filter((_, i) => !lines[i]).map(({ file }) => file), ...others];
  const folders = byFolder(unlisted);

  const mark = " [not shown]";
  const listBytes = Buffer.byteLength([title, ...lines, ...folders].join("\n")) + listed.length * mark.length;
  const shown = fitting(
    listed.map(({ text }) => text),
    MAX_BYTES - listBytes,
  );
  const isLeftOut = listed.map(({ text }, i) => text !== shown[i]);
  const list = lines.filter(Boolean).map((line, i) => (isLeftOut[i] ? line + mark : line));
  const leftOut = isLeftOut.filter(Boolean).length + unlisted.length;
  const warning = `The change is too large to show whole: the diff of ${count(leftOut, "file")} is left out. Read those that bear on your actions, at the lines given.`;
  return [[title, ...list, ...folders].join("\n"), leftOut > 0 && warning, ...shown].filter(Boolean).join("\n\n");
}

/**
 * For a stand-in that reviews: all that has changed since that commit, committed or not, in about 60 KB. Where the diff
 * does not fit, `about`, the plan's paths and words, decides which files are shown.
 */
export async function changeSince(workspace: Workspace, commit?: string, about: string[] = []): Promise<string> {
  const repository = repositoryFor(workspace);
  if (!repository) return `Your workspace is not in a git repository, so what has changed is unknown. ${READ_INSTEAD}`;
  const tree = await readWorkingTree(workspace);
  if (!tree) return `${await whyUnreadable(repository)} ${READ_INSTEAD}`;

  const base = commit && (await knownCommit(tree.top, commit));
  if (!base) {
    const clone = (await isShallow(tree.top)) ? "this shallow clone" : "this clone";
    const cause = commit ? `Commit ${oneLine(commit).slice(0, 12)} is unknown in ${clone}` : "No commit was recorded";
    return `${cause}, so the change since then cannot be shown. ${READ_INSTEAD}\n\n${await describeChange(workspace)}`;
  }
  const since = `since commit ${base.slice(0, 7)}`;
  const files = await changedFiles(tree, base);
  if (!files) return `Git cannot list what has changed ${since}. ${READ_INSTEAD}`;
  if (files.length === 0) return `Nothing has changed in your workspace ${since}.`;

  const { diffs, others } = await rankedDiffs(tree, files, about);
  return render(`${count(files.length, "file")} changed ${since}, committed or not:`, diffs, others);
}
