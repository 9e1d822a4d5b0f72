import { realpathSync, statSync } from "node:fs";
import { hiddenIn } from "./denied.ts";
import { git, isCommitId, repositoryOf, withoutFilters } from "./git.ts";
import { relativeTo } from "./paths.ts";
import type { Workspace } from "./workspace.ts";

/** The repository that a workspace is part of. */
export interface Repository {
  top: string;
  /** The workspace's place in it: "" or "packages/ui/". */
  prefix: string;
  /** For a seat at a ref, its commit, which stands for both HEAD and the working files. */
  pinned?: string;
}

export function repositoryFor({ root, checkout = root, commit }: Workspace): Repository | undefined {
  if (!statSync(checkout, { throwIfNoEntry: false })?.isDirectory()) return undefined;
  const folder = realpathSync.native(checkout);
  const top = repositoryOf(folder);
  if (!top || (commit !== undefined && !isCommitId(commit))) return undefined;
  return { top, prefix: top === folder ? "" : `${relativeTo(top, folder)}/`, pinned: commit };
}

/** A workspace as git sees it now. Its paths are relative to the workspace. */
export interface WorkingTree extends Repository {
  workspace: Workspace;
  /** Undefined before the first commit. */
  head?: string;
  branch?: string;
  /** Hidden files are left out. */
  uncommitted: Map<string, "uncommitted" | "untracked">;
  isHidden(path: string): boolean;
  /** The options that any command needs which reads the working files. */
  noFilters: string[];
}

/** How many fields come before the path, by the kind of a status record. */
const FIELDS_BEFORE_PATH: Record<string, number> = { "1": 8, u: 10, "?": 1 };

/** Undefined outside a repository, and where git cannot read it. */
export async function readWorkingTree(workspace: Workspace): Promise<WorkingTree | undefined> {
  const repository = repositoryFor(workspace);
  if (!repository) return undefined;
  const { top, prefix, pinned } = repository;
  const isHidden = hiddenIn(workspace);
  const uncommitted: WorkingTree["uncommitted"] = new Map();
  const tree = { ...repository, workspace, isHidden, uncommitted };
  if (pinned) return { ...tree, head: pinned, noFilters: [] };

  const noFilters = await withoutFilters(top);
  if (!noFilters) return undefined;
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=all"];
  const output = await git(top, ...noFilters, "status", ...options, "--ignore-submodules=dirty", "--", prefix || ".");
  if (output === undefined) return undefined;

  const records = output.split("\0");
  for (const fields of records.map((record) => record.split(" "))) {
    const before = FIELDS_BEFORE_PATH[fields[0] ?? ""];
    const path = before && fields.slice(before).join(" ").slice(prefix.length);
    if (path && !isHidden(path)) uncommitted.set(path, fields[0] === "?" ? "untracked" : "uncommitted");
  }
  const header = (name: string) => records.find((record) => record.startsWith(`# branch.${name} `))?.split(" ")[2];
  const [head, branch] = [header("oid"), header("head")];
  return {
    ...tree,
    noFilters,
    head: head === "(initial)" ? undefined : head,
    branch: branch === "(detached)" ? undefined : branch,
  };
}
