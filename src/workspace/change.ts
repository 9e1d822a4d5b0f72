import { firstBytes, oneLine } from "../base/text.ts";
import { type ChangedFile, changedFiles, isLockfile, readVersions, titleOf } from "./changed-files.ts";
import { checkoutNotes, describeLag, whyUnreadable } from "./checkout.ts";
import { formatHunks, hunksBetween } from "./diff.ts";
import { findMainline } from "./mainline.ts";
import { readWorkingTree, repositoryFor, type WorkingTree } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

const MAX_FILES = 40;
const MAX_DIFF_BYTES = 6 * 1024;
/** A file with more changed lines than this would crowd the others out of the diff. */
const MAX_CHANGED_LINES = 200;

function fileList({ uncommitted }: WorkingTree, files: ChangedFile[]): string[] {
  const listed = files.slice(0, MAX_FILES).map((file) => {
    const { path, lines, isDeleted } = file;
    const notes = [isDeleted && "deleted", lines && `+${lines.added} -${lines.removed}`, uncommitted.get(path)];
    return `- ${titleOf(file)} (${notes.filter(Boolean).join(", ") || "changed"})`;
  });
  return files.length > MAX_FILES ? [...listed, `- and ${files.length - MAX_FILES} more`] : listed;
}

/** The diff of the small changes to tracked files. The list says all that there is to say of the others. */
async function shortDiff(tree: WorkingTree, files: ChangedFile[]): Promise<string[]> {
  const edited = files.filter(({ path, isDeleted }) => !isDeleted && tree.uncommitted.get(path) !== "untracked");
  const isSmall = ({ lines }: ChangedFile) => !lines || lines.added + lines.removed <= MAX_CHANGED_LINES;
  const shown = edited.filter((file) => isSmall(file) && !isLockfile(file)).slice(0, MAX_FILES);
  const versions = await readVersions(tree, shown);
  const diffs = shown.map((file, i) => {
    const { before, after } = versions[i] ?? {};
    const hunks = before === undefined || after === undefined ? [] : hunksBetween(before, after, 2);
    return hunks.length > 0 ? `=== ${titleOf(file)}\n${formatHunks(hunks)}\n` : "";
  });
  const text = diffs.join("");
  if (!text) return [];
  const start = firstBytes(text, MAX_DIFF_BYTES);
  const kept = start.slice(0, start.lastIndexOf("\n"));
  const isWhole = start === text && shown.length === edited.length;
  return ["", kept, ...(isWhole ? [] : ["[Part of the diff. Read the files for the rest.]"])];
}

/**
 * The workspace's branch, its unmerged and uncommitted work, and what its checkout lacks. "" outside a repository.
 */
export async function describeChange(workspace: Workspace): Promise<string> {
  const repository = repositoryFor(workspace);
  if (!repository) return "";
  const tree = await readWorkingTree(workspace);
  if (!tree) return whyUnreadable(repository);

  const { top, head, branch, pinned } = tree;
  const position = branch ? `on branch ${oneLine(branch)}` : `at commit ${head?.slice(0, 7)}`;
  const where = `Your workspace is ${position}`;
  if (!head) return `${where}, with no commits yet.`;

  const [mainline, notes] = await Promise.all([findMainline(top, head, Boolean(pinned)), checkoutNotes(tree)]);
  const [files, lag] = await Promise.all([changedFiles(tree, mainline.fork), describeLag(top, head, mainline)]);
  const unknown = mainline.isMissing ? "This clone lacks the default branch, so what is merged is unknown." : "";
  const headline = (first: string, last = "") => [first, lag, unknown, last].filter(Boolean).join(" ");

  if (!files) return [headline(`${where}.`, "Git cannot list its changes."), ...notes].join("\n");
  if (files.length === 0) {
    return [headline(`${where}, with no ${unknown ? "uncommitted" : "unmerged"} changes.`), ...notes].join("\n");
  }
  const notYet = mainline.name ? `on ${oneLine(mainline.name)}` : "committed";
  return [
    headline(`${where}.`, `These changes are not ${notYet} yet:`),
    ...fileList(tree, files),
    ...(await shortDiff(tree, files)),
    ...(notes.length > 0 ? ["", ...notes] : []),
  ].join("\n");
}
