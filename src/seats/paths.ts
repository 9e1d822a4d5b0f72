import { existsSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { isAbsolute, join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { codeOf, Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";

/** A path or a name from outside, fit for a message. */
export const shown = (text: string): string => oneLine(text, 400);

/** Written so that it can only be a path, and never a seat's name. */
export const isPathLike = (text: string): boolean => isAbsolute(text) || /^(\.\.?|~)([\\/]|$)|^file:/.test(text);

/** The absolute path that a person means: `~`, a file URL, and backslashes from a colleague on Windows. */
export function pathFrom(base: string, written: string): string {
  if (written.startsWith("file:")) {
    try {
      return fileURLToPath(written);
    } catch {
      throw new Refusal(`${shown(written)} is no path on this machine. Give the folder's path.`);
    }
  }
  const absolute = (path: string) => (/^~([\\/]|$)/.test(path) ? join(homedir(), path.slice(1)) : resolve(base, path));
  return existsSync(absolute(written)) ? absolute(written) : absolute(written.replaceAll("\\", "/"));
}

export const isMarkdown = (path: string): boolean => /\.(md|markdown)$/i.test(path);

export const isCodeWorkspace = (path: string): boolean => /\.code-workspace$/i.test(path);

/** Why the file system refused, as the end of a sentence about the path. */
export const whyNot = (error: unknown): string =>
  ["ENOENT", "ENOTDIR"].includes(codeOf(error) ?? "") ? "does not exist" : `cannot be read (${codeOf(error)})`;

/** The real path of a seat's folder. */
export function realFolder(seat: string, path: string): string {
  let cause = "is a file, not a folder. To share it with the stand-ins, give it in `with` (`--with` in a terminal)";
  try {
    if (statSync(path).isDirectory()) return realpathSync.native(path);
  } catch (error) {
    cause = whyNot(error);
  }
  throw new Refusal(
    `Seat "${shown(seat)}": ${shown(path)} ${cause}. Give the path of the project's folder, or if it has moved, put it back.`,
  );
}
