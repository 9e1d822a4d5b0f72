import { isUtf8 } from "node:buffer";
import * as fs from "node:fs";
import { dirname, resolve } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { codeOf, messageOf, Refusal } from "../base/refusal.ts";

export function readBytes(path: string): Buffer | undefined {
  try {
    return fs.readFileSync(path);
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw new Refusal(`${path} cannot be read (${messageOf(error)}). Mend that, and run this again.`);
  }
}

/** A file's text, with its byte order mark, so that writing it back changes nothing. */
export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  if (!bytes || isUtf8(bytes)) return bytes?.toString();
  throw new Refusal(`${path} is not UTF-8, so it was left alone. Save it as UTF-8, and run this again.`);
}

/** Where a link leads, even if nothing is there yet. */
function target(path: string): string {
  if (fs.existsSync(path)) return fs.realpathSync(path);
  const isLink = fs.lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? resolve(dirname(path), fs.readlinkSync(path)) : path;
}

/** Refuses before anything is written, so that no host is left half installed. */
export function requireWritable(path: string): void {
  while (!fs.existsSync(path) && path !== dirname(path)) path = dirname(path);
  try {
    fs.accessSync(path, fs.constants.W_OK);
  } catch {
    throw new Refusal(`${path} is read-only, so it was left alone. Make it writable, and run this again.`);
  }
}

/** Replaces a file in one step. A link to it stays a link, and it keeps its permissions. Returns the folders made. */
export function replaceFile(path: string, content: string | Buffer, mode?: number): string[] {
  const made: string[] = [];
  for (let folder = dirname(path); !fs.existsSync(folder); folder = dirname(folder)) made.push(folder);
  try {
    fs.mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(target(path), content, { mode });
  } catch (error) {
    throw new Refusal(`${path} cannot be written (${messageOf(error)}). Mend that, and run this again.`);
  }
  return made;
}

export function removeIfEmpty(folder: string): void {
  if (fs.lstatSync(folder, { throwIfNoEntry: false })?.isDirectory() && !fs.readdirSync(folder).length) {
    fs.rmdirSync(folder);
  }
}
