import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { codeOf, Refusal } from "../base/refusal.ts";
import { MAX_FILE_BYTES } from "./confine.ts";
import { git } from "./git.ts";
import { type Blob, contentsOf } from "./objects.ts";

const MAX_EXPORT_BYTES = 1 << 30;
const LINK_MODE = "120000";
/** Names that git itself refuses to check out: a repository can be made by hand. */
const UNSAFE_PATH = /(^|[/\\])(\.\.?|\.git|git~1|)[. ]*([/\\:]|$)/i;
/** What a file system says of a name that it cannot hold, or holds already in another letter case. */
const NAME_ERRORS = ["EEXIST", "EINVAL", "EISDIR", "ENAMETOOLONG", "ENOENT", "ENOTDIR", "EPERM"];

interface TreeFile extends Blob {
  path: string;
  isLink: boolean;
}

function unavailable(top: string, commit: string): Refusal {
  const command = `git worktree add --detach FOLDER ${commit.slice(0, 12)}`;
  return new Refusal(
    `${top} lacks some files of commit ${commit.slice(0, 7)}, as a partial clone does. Run \`${command}\` there, and seat that folder.`,
  );
}

/** The files that an export of that commit holds. Refuses where this clone lacks one, or they are too large. */
export async function filesToExport(top: string, commit: string, keep: (path: string) => boolean): Promise<TreeFile[]> {
  const listing = await git(top, "ls-tree", "-r", "--long", "-z", "--full-tree", commit);
  if (listing === undefined) throw unavailable(top, commit);
  const files: TreeFile[] = [];
  for (const record of listing.split("\0")) {
    const [, mode, id, size, path] = /^(\d+) blob (\w+) +(\w+)\t(.+)$/s.exec(record) ?? [];
    if (!id || !path || UNSAFE_PATH.test(path) || !keep(path)) continue;
    const file = { id, size: Number(size), path, isLink: mode === LINK_MODE };
    if (Number.isNaN(file.size)) throw unavailable(top, commit);
    if (file.size <= MAX_FILE_BYTES) files.push(file);
  }
  if (files.reduce((sum, { size }) => sum + size, 0) > MAX_EXPORT_BYTES) {
    throw new Refusal(`Commit ${commit.slice(0, 7)} of ${top} is over the limit of 1 GB. Seat a folder inside it.`);
  }
  return files;
}

function unlessBadName(write: () => void): void {
  try {
    write();
  } catch (error) {
    if (!NAME_ERRORS.includes(codeOf(error) ?? "")) throw error;
  }
}

/**
 * Writes a commit's files into an empty folder, by their paths from the repository's root. They come straight from
 * git's objects: the checkout is not touched, and no hook, filter or `export-ignore` applies.
 */
export async function exportCommit(
  top: string,
  commit: string,
  folder: string,
  keep: (path: string) => boolean = () => true,
): Promise<void> {
  const files = await filesToExport(top, commit, keep);
  // Every folder is made first and every link last, so that nothing is written through a link.
  for (const parent of new Set(files.map(({ path }) => dirname(join(folder, path))))) {
    unlessBadName(() => mkdirSync(parent, { recursive: true }));
  }
  const links: { path: string; target: string }[] = [];
  for await (const [{ path, isLink }, bytes] of contentsOf(top, files)) {
    if (!bytes) throw unavailable(top, commit);
    if (isLink) links.push({ path, target: bytes.toString() });
    else unlessBadName(() => writeFileSync(join(folder, path), bytes, { flag: "wx" }));
  }
  for (const { path, target } of links) {
    const leadsTo = posix.join(posix.dirname(path), target);
    const staysInside = !/^\/|[:\0]/.test(target) && !UNSAFE_PATH.test(leadsTo.replace(/\/$/, ""));
    if (staysInside) unlessBadName(() => symlinkSync(target, join(folder, path)));
  }
}
