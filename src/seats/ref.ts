// `folder@ref`: a seat at a branch, tag or commit of a folder's repository.
import { existsSync, mkdirSync } from "node:fs";
import { basename, join } from "node:path";
import { isFolder } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { shellWord } from "../base/text.ts";
import type { Seat } from "../log/seat.ts";
import { exportCommit, filesToExport } from "../workspace/export.ts";
import { knownCommit, resolveRef } from "../workspace/git.ts";
import { type Repository, repositoryFor } from "../workspace/repository.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { shown } from "./paths.ts";

/** Undefined where the whole of it is a path: a folder's own name may have an @. So may a tag's. */
export function splitRef(
  written: string,
  toPath: (written: string) => string,
): { folder: string; ref: string } | undefined {
  if (existsSync(toPath(written))) return undefined;
  for (let at = written.lastIndexOf("@"); at > 0; at = written.lastIndexOf("@", at - 1)) {
    const before = written.slice(0, at);
    // An @ that starts a name, as in packages/@acme/ui, is part of the path.
    if (!/[/\\]$/.test(before) && isFolder(toPath(before)))
      return { folder: toPath(before), ref: written.slice(at + 1) };
  }
  return undefined;
}

function repositoryAt(folder: string, who: string): Repository {
  const repository = repositoryFor({ root: folder });
  if (repository) return repository;
  throw new Refusal(`${who}: ${shown(folder)} is not in a git repository, so it has no refs. Name the folder alone.`);
}

/** The seat's folder, and what may hold instructions or deny rules for it elsewhere in the repository. */
const isNeeded = ({ prefix }: Repository, path: string): boolean =>
  path.startsWith(prefix) || /\.mdc?$|(^|\/)\.(claude\/|gitignore$)/i.test(path);

/** The commit that a ref names now. Refuses one that could not be exported, so that no round is spent to learn that. */
export async function commitAt(name: string, folder: string, ref: string): Promise<string> {
  const who = `Seat "${shown(name)}"`;
  const repository = repositoryAt(folder, who);
  const { top, prefix } = repository;
  const commit = await resolveRef(top, ref);
  if (!commit) {
    const fetch = `git -C ${shellWord(shown(top))} fetch --tags`;
    throw new Refusal(
      `${who}: ${shown(top)} has no branch, tag or commit "${shown(ref)}". Check the name, or run \`${fetch}\`.`,
    );
  }
  const files = await filesToExport(top, commit, (path) => isNeeded(repository, path));
  if (files.some(({ path }) => path.startsWith(prefix))) return commit;
  throw new Refusal(`${who}: "${shown(ref)}" has no files in ${shown(folder)}. Name another ref or folder.`);
}

/** The seat at the commit that its ref names today, which is what a check or a review looks at. */
export async function atLatest(seat: Seat): Promise<Seat> {
  const top = seat.ref && seat.workspace && repositoryFor({ root: seat.workspace })?.top;
  const commit = top && seat.ref && (await resolveRef(top, seat.ref));
  return commit ? { ...seat, commit } : seat;
}

/** Makes an empty private folder, which must not outlive this process even if that is killed. */
export type FolderMaker = () => { path: string; remove(): Promise<void> };

export interface OpenWorkspace {
  /** Undefined for a persona or a peer. */
  workspace?: Workspace;
  close(): Promise<void>;
}

/** What a seat reads: its folder, or for a seat at a ref a copy of that commit, which `close` removes. */
export async function openWorkspace(
  seat: Seat,
  calledFrom: string | undefined,
  makeFolder: FolderMaker,
): Promise<OpenWorkspace> {
  const { workspace: checkout, ref, peer } = seat;
  const close = async () => {};
  if (!checkout || peer) return { close };
  if (ref === undefined && seat.commit === undefined) return { workspace: { root: checkout, calledFrom }, close };

  const who = `Seat "${shown(seat.name)}"`;
  const repository = repositoryAt(checkout, who);
  const { top, prefix } = repository;
  const commit = await knownCommit(top, seat.commit ?? "");
  if (!commit) {
    throw new Refusal(
      `${who}: ${shown(top)} does not have its commit, ${shown(seat.commit ?? "")}. Fetch "${shown(ref ?? "")}" there.`,
    );
  }
  const scratch = makeFolder();
  try {
    const copy = join(scratch.path, basename(top));
    const root = join(copy, ...prefix.split("/"));
    // Made before the export, so that a link in the commit cannot take its place.
    mkdirSync(root, { recursive: true });
    await exportCommit(top, commit, copy, (path) => isNeeded(repository, path));
    return { workspace: { root, calledFrom, checkout, commit }, close: scratch.remove };
  } catch (error) {
    await scratch.remove();
    throw error;
  }
}
