import { homedir } from "node:os";
import { basename, dirname, join, relative, resolve } from "node:path";
import { configPath, readConfigFile, writeConfigFile } from "../base/config.ts";
import { contains, realOrSame, upFrom } from "../base/paths.ts";
import { digest } from "../base/text.ts";
import type { Seat } from "../log/entry.ts";
import { isSecret } from "../workspace/secrets.ts";

// One file to a folder, so that two approvals at once have nothing to overwrite.
const recordOf = (folder: string): string =>
  join("approved", `${basename(folder).replace(/\W+/g, "-").slice(0, 40)}-${digest(folder)}.json`);

const wasApproved = (folder: string): boolean => readConfigFile(recordOf(folder)) === folder;

const holdsHome = (folder: string): boolean => contains(folder, realOrSame(homedir())) || dirname(folder) === folder;

/** A yes covers the folders inside, but for secret ones. A yes to home or above is for that folder alone. */
const isApproved = (folder: string): boolean =>
  wasApproved(folder) ||
  upFrom(folder).some((above) => !holdsHome(above) && wasApproved(above) && !isSecret(relative(above, folder)));

/** The real paths that these seats would read, and that the person has neither opened nor approved. */
export function unapprovedFolders(seats: Seat[], roots: string[]): string[] {
  const opened = [...roots, configPath("seats")].map(realOrSame).filter((root) => !holdsHome(root));
  const isOpened = (folder: string) => opened.some((root) => contains(root, folder));

  const outside = new Set<string>();
  for (const seat of seats) {
    if (seat.workspace !== undefined) {
      const folder = realOrSame(seat.workspace);
      if (!isOpened(folder) || isSecret(folder)) outside.add(folder);
    }
    if (seat.file !== undefined) {
      const folder = dirname(realOrSame(seat.file));
      if (!isOpened(folder)) outside.add(folder);
    }
  }
  return [...outside].filter((folder) => !isApproved(folder));
}

/** Takes the real paths that the person was shown. Links are not followed: one could have been turned since. */
export function approveFolders(paths: string[]): void {
  for (const folder of paths.map((path) => resolve(path))) writeConfigFile(recordOf(folder), folder);
}
