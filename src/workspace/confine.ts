import { closeSync, constants, openSync, readFileSync, realpathSync, statSync } from "node:fs";
import native, { type PlatformPath, resolve } from "node:path";
import { hiddenIn } from "./denied.ts";
import { within } from "./paths.ts";
import { shownText } from "./text.ts";
import { asWorkspace, type Workspace } from "./workspace.ts";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A plain file or a folder that a stand-in may see. */
export interface Located {
  /** Its real path, relative to the workspace with forward slashes; "" for the workspace itself. */
  path: string;
  absolute: string;
  folder: boolean;
  bytes: number;
}

/** A folder that may be read, less what is hidden in it. */
export interface Bounds {
  root: string;
  isHidden(path: string): boolean;
  realPath(path: string): string;
}

/** Both the name and where it leads must be allowed. A name that is outside is never looked up: it may be a server's. */
export function allowedPath(name: string, bounds: Bounds, platform: PlatformPath = native): string | undefined {
  const { root, isHidden, realPath } = bounds;
  const realRoot = realPath(root);
  const named = platform.resolve(root, name.replaceAll("\\", "/"));
  const asNamed = within(realRoot, named, platform) ?? within(root, named, platform);
  if (asNamed === undefined || isHidden(asNamed)) return undefined;
  const path = within(realRoot, realPath(named), platform);
  return path === undefined || isHidden(path) ? undefined : path;
}

/** Missing, outside, hidden and special files are all undefined, so that no caller can tell them apart. */
export function locateIn(root: string, name: string, isHidden: (path: string) => boolean): Located | undefined {
  try {
    const path = allowedPath(name, { root, isHidden, realPath: realpathSync.native });
    if (path === undefined) return undefined;
    const absolute = resolve(realpathSync.native(root), path);
    const stats = statSync(absolute);
    if (!stats.isFile() && !stats.isDirectory()) return undefined;
    return { path, absolute, folder: stats.isDirectory(), bytes: stats.size };
  } catch {
    return undefined;
  }
}

/** The only way from a model's words to a file. */
export const locate = (workspace: Workspace | string, name: string): Located | undefined =>
  locateIn(asWorkspace(workspace).root, name, hiddenIn(workspace));

/** Unmasked, for `shownText` or `shownLines`. Undefined for a folder, and for a file that is too large or cannot be opened. */
export function readBytes(file: Located): Buffer | undefined {
  if (file.folder || file.bytes > MAX_FILE_BYTES) return undefined;
  let descriptor: number | undefined;
  try {
    // In case it has become a link or a pipe since it was located. Windows has neither flag, which reads as 0.
    descriptor = openSync(file.absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readFileSync(descriptor);
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** The file's one text, masked. */
export function readText(file: Located | undefined): string | undefined {
  const bytes = file && readBytes(file);
  return bytes && shownText(bytes, file.path);
}
