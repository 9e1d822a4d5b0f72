// A document that the person shares with every seat. Unlike a stand-in's own files, it may be ignored by git.
import { realpathSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { codeOf, Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { locateIn, readText } from "./confine.ts";
import { deniedIn } from "./denied.ts";
import { relativeTo } from "./paths.ts";
import { isSecret } from "./secrets.ts";
import { isBinary } from "./text.ts";

const MAX_BYTES = 64 * 1024;

export interface SharedDocument {
  /** Its real, absolute path. The caller checks that this is in an approved folder. */
  path: string;
  /** Masked. */
  text: string;
}

export function readDocument(name: string, calledFrom: string): SharedDocument {
  const refusal = (words: string) => new Refusal(`${oneLine(name)} ${words}`);
  const refuseIfHidden = (path: string) => {
    if (isSecret(path)) throw refusal("is a secret file or in a secret folder. Share a copy without the secrets.");
    const isDenied = deniedIn({ root: dirname(path), calledFrom });
    if (isDenied(basename(path)))
      throw refusal(
        "is denied by a Read rule in Claude Code's settings, or is one of discuss's own files. Leave it out.",
      );
  };

  const named = resolve(calledFrom, name);
  refuseIfHidden(named);
  let path: string;
  try {
    path = realpathSync.native(named);
  } catch (error) {
    if (codeOf(error) !== "ENOENT")
      throw refusal(`cannot be opened (${codeOf(error)}). Check its path and permissions.`);
    throw refusal(`was not found from ${calledFrom}. Give a path from that folder, or an absolute one.`);
  }
  refuseIfHidden(path);

  const file = locateIn(dirname(path), basename(path), () => false);
  if (!file || file.folder) throw refusal("is not a file. Share a text file, or give a folder as a seat.");
  const tooLarge = refusal(`is over the limit of ${MAX_BYTES / 1024} KB. Share the part that matters.`);
  // The limit is on the text, which UTF-16 saves in twice the bytes.
  if (file.bytes > 4 * MAX_BYTES) throw tooLarge;
  // Its folders help to say what kind of file it is.
  const text = readText({ ...file, path: relativeTo(calledFrom, path) })?.replaceAll("\r\n", "\n");
  if (text === undefined) throw refusal("cannot be opened. Check its permissions.");
  if (isBinary(text) || text.startsWith("%PDF-")) throw refusal("is not a text file. Save it as text or markdown.");
  if (Buffer.byteLength(text) > MAX_BYTES) throw tooLarge;
  if (!text.trim()) throw refusal("is empty. Save it first, or leave it out.");
  return { path, text };
}
