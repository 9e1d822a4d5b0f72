import { lstatSync } from "node:fs";
import { join } from "node:path";
import { digest } from "../base/text.ts";
import { locateIn, readText } from "./confine.ts";
import { knownCommit, runGit } from "./git.ts";
import { readWorkingTree, type WorkingTree } from "./repository.ts";
import type { Workspace } from "./workspace.ts";

const MAX_READ_FILES = 100;
const MAX_READ_BYTES = 256 * 1024;

/** The state of a workspace's code, small enough to keep in the log. */
export interface Snapshot {
  commit: string;
  /** A digest of the uncommitted work, where there is any. */
  changes?: string;
}

function sizeAndTime(path: string): string {
  try {
    const { size, mtimeMs } = lstatSync(path);
    return `${size} ${mtimeMs}`;
  } catch {
    return "deleted";
  }
}

/** Of masked text, so that the digest cannot confirm a guess at a password. Large files count by size and time. */
function digestOfChanges({ workspace, uncommitted, isHidden }: WorkingTree): string | undefined {
  if (uncommitted.size === 0) return undefined;
  const states = [...uncommitted.keys()].sort().map((path, i) => {
    const located = i < MAX_READ_FILES ? locateIn(workspace.root, path, isHidden) : undefined;
    const text = located && located.bytes <= MAX_READ_BYTES ? readText(located) : undefined;
    return [path, text === undefined ? sizeAndTime(join(workspace.root, path)) : digest(text)];
  });
  return digest(JSON.stringify(states));
}

/** Undefined where there is no commit to name. */
export async function snapshot(workspace: Workspace): Promise<Snapshot | undefined> {
  const tree = await readWorkingTree(workspace);
  if (!tree?.head) return undefined;
  const changes = digestOfChanges(tree);
  return { commit: tree.head, ...(changes && { changes }) };
}

/** True also where that cannot be told. A commit to another package of a monorepo is no change to this one. */
export async function hasChangedSince(workspace: Workspace, earlier: Snapshot | undefined): Promise<boolean> {
  const tree = earlier && (await readWorkingTree(workspace));
  if (!earlier || !tree?.head || digestOfChanges(tree) !== earlier.changes) return true;
  if (tree.head === earlier.commit) return false;
  const base = await knownCommit(tree.top, earlier.commit);
  if (!base) return true;
  const { code } = await runGit(tree.top, ["diff-tree", "-r", "--quiet", base, tree.head, "--", tree.prefix || "."]);
  return code !== 0;
}
