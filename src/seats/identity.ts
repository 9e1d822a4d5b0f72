import { join } from "node:path";
import type { RepositoryId, Seat } from "../log/seat.ts";
import { git } from "../workspace/git.ts";
import { repositoryFor } from "../workspace/repository.ts";
import { readSmallFile } from "../workspace/text.ts";
import { remoteAddress, remoteName } from "./remote.ts";
import { withoutBlanks } from "./settings.ts";

/** Origin's address, else that of the first remote which has one. */
async function remoteOf(top: string): Promise<string | undefined> {
  const listed = (await git(top, "config", "-z", "--get-regexp", "^remote\\..*\\.url$"))?.split("\0") ?? [];
  const origin = listed.filter((record) => record.startsWith("remote.origin.url\n"));
  return [...origin, ...listed].map((record) => remoteAddress(record.split("\n")[1] ?? "")).find(Boolean);
}

async function firstCommitOf(top: string): Promise<string | undefined> {
  const [isShallow, root] = await Promise.all([
    git(top, "rev-parse", "--is-shallow-repository"),
    git(top, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--"),
  ]);
  // A shallow clone's history starts wherever it was cut.
  return isShallow === "false" ? root || undefined : undefined;
}

/** What a folder has in common with its copies in other clones. Asks only git, and reads none of its files. */
export async function identify(folder: string): Promise<RepositoryId | undefined> {
  const repository = repositoryFor({ root: folder });
  if (!repository) return undefined;
  const [remote, firstCommit] = await Promise.all([remoteOf(repository.top), firstCommitOf(repository.top)]);
  if (!remote && !firstCommit) return undefined;
  return withoutBlanks({ remote, firstCommit, subfolder: repository.prefix.slice(0, -1) });
}

/** False for a repository whose config gives its remotes other names. Among hundreds, this saves asking git of each. */
export function mayBeCloneOf(top: string, { remote }: RepositoryId): boolean {
  const urls = readSmallFile(join(top, ".git", "config")).matchAll(/^[ \t]*url = ([^\s"]+)\r?$/gm);
  const names = [...urls].flatMap(([, url = ""]) => remoteAddress(url) ?? []).map(remoteName);
  return !remote || names.length === 0 || names.includes(remoteName(remote));
}

const withoutHost = (address: string): string => address.slice(address.indexOf("/")).toLowerCase();

export function sameRepository(a: RepositoryId, b: RepositoryId): boolean {
  const bothHaveHistory = Boolean(a.firstCommit && b.firstCommit);
  const shareHistory = bothHaveHistory && a.firstCommit === b.firstCommit;
  if (!a.remote || !b.remote) return shareHistory;
  if (a.remote.toLowerCase() === b.remote.toLowerCase()) return true;
  // A fork keeps the name. Two services that began as copies of one template share a first commit, and nothing else.
  if (bothHaveHistory) return shareHistory && remoteName(a.remote) === remoteName(b.remote);
  // A host can have another name in someone's ssh config.
  const isAlias = (address: string) => !/^[^/]+\.[a-z]+(:\d+)?\//i.test(address);
  return (isAlias(a.remote) || isAlias(b.remote)) && withoutHost(a.remote) === withoutHost(b.remote);
}

/** Whether two seats read the same folder of the same repository, in any clone and at any ref. */
export function sameProject(a: Seat, b: Seat): boolean {
  if (!a.repository || !b.repository) return a.workspace !== undefined && a.workspace === b.workspace;
  return a.repository.subfolder === b.repository.subfolder && sameRepository(a.repository, b.repository);
}
