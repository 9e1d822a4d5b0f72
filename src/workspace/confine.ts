import { closeSync, constants, openSync, readFileSync, realpathSync, statSync } from "node:fs";
import { isAbsolute, relative, resolve, sep } from "node:path";
import { hiddenIn } from "./denied.ts";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;

/** A plain file or a folder that a stand-in may see. */
export interface Located {
  /** Its real path, relative to the workspace with forward slashes; "" for the workspace itself. */
  path: string;
  absolute: string;
  folder: boolean;
  bytes: number;
}

export type Place = Located;

export const relativeTo = (root: string, absolute: string): string => relative(root, absolute).split(sep).join("/");

/** Gives a path relative to that root, if it is inside and not hidden. The deny rules are read once. */
function allowedIn(root: string): (absolute: string) => string | undefined {
  const isHidden = hiddenIn(root);
  return (absolute) => {
    const path = relativeTo(root, absolute);
    return path === ".." || path.startsWith("../") || isAbsolute(path) || isHidden(path) ? undefined : path;
  };
}

/**
 * The only way from a model's words to a file. Missing, outside, secret and special files are all undefined, so that
 * no caller can tell them apart. Both the name and where it leads must be allowed.
 */
export function locate(root: string, name: string): Located | undefined {
  try {
    const realRoot = realpathSync.native(root);
    const named = resolve(root, name.replaceAll("\\", "/"));
    const allowed = allowedIn(realRoot);
    if ((allowed(named) ?? (root === realRoot ? undefined : allowedIn(root)(named))) === undefined) return undefined;
    const absolute = realpathSync.native(named);
    const path = allowed(absolute);
    if (path === undefined) return undefined;
    const stats = statSync(absolute);
    if (!stats.isFile() && !stats.isDirectory()) return undefined;
    return { path, absolute, folder: stats.isDirectory(), bytes: stats.size };
  } catch {
    return undefined;
  }
}

/** UTF-8, or UTF-16 by its byte order mark. Bytes of any other encoding become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  return new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8").decode(bytes);
}

/** Undefined for a folder, and for a file that is too large or cannot be opened. */
export function readText(file: Located | undefined): string | undefined {
  if (!file || file.folder || file.bytes > MAX_FILE_BYTES) return undefined;
  let descriptor: number | undefined;
  try {
    // In case it has become a link or a pipe since it was located. Windows has neither flag, which reads as 0.
    descriptor = openSync(file.absolute, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return decode(readFileSync(descriptor));
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
