import { basename, dirname } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import { isFolder, realOrSame, upFrom } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { isSecret } from "../workspace/secrets.ts";
import type { Candidate } from "./naming.ts";
import { pathFrom, shown } from "./paths.ts";
import { readText } from "./read-text.ts";

const MOST_BYTES = 1024 * 1024;

function listedFolders(file: string): ({ name?: unknown; path?: unknown; uri?: unknown } | null)[] {
  const text = readText(file, MOST_BYTES);
  const errors: ParseError[] = [];
  let folders: unknown;
  try {
    folders = parse(text, errors, { allowTrailingComma: true })?.folders;
  } catch {
    throw new Refusal(`${shown(file)} is nested too deeply to read. Name the folders one by one.`);
  }
  // The parser reads on after a syntax error, as the editor does. One after the list of folders cannot have changed it.
  const upTo = ({ offset }: ParseError) => text.slice(0, offset);
  const [mistake] = errors;
  if (mistake && !(Array.isArray(folders) && hasWholeList(upTo(mistake), folders))) {
    const line = upTo(mistake).split("\n").length;
    throw new Refusal(`${shown(file)}, line ${line}: ${printParseErrorCode(mistake.error)}. Mend the JSON there.`);
  }
  if (Array.isArray(folders)) return folders;
  throw new Refusal(`${shown(file)} has no "folders" list. Add one, or name the folders one by one.`);
}

function hasWholeList(text: string, folders: unknown[]): boolean {
  const start = parse(text, [], { allowTrailingComma: true });
  return Object.keys(start ?? {}).at(-1) !== "folders" && JSON.stringify(start?.folders) === JSON.stringify(folders);
}

/** A seat for each project in a VS Code workspace file, and a note for each entry that is left out. */
export function codeWorkspaceSeats(file: string, notes: string[]): Candidate[] {
  const leaveOut = (what: string, why: string) => notes.push(shown(`${basename(file)}: left out ${what}, ${why}.`));
  const seats: (Candidate & { workspace: string })[] = [];

  for (const [i, entry] of listedFolders(file).entries()) {
    const written = entry?.path ?? entry?.uri;
    if (typeof written !== "string") leaveOut(`entry ${i + 1}`, "which has no path");
    else if (written === entry?.uri && !written.startsWith("file:///")) leaveOut(written, "which is a remote folder");
    else {
      const path = pathFrom(dirname(file), written);
      const workspace = realOrSame(path);
      const name = (typeof entry?.name === "string" && entry.name.trim()) || basename(path);
      if (!isFolder(workspace)) leaveOut(`"${name}"`, `as there is no folder at ${path}`);
      else if (isSecret(workspace)) leaveOut(`"${name}"`, `as ${workspace} holds secrets`);
      else seats.push({ name, workspace });
    }
  }

  const parents = new Set(seats.flatMap(({ workspace }) => upFrom(workspace).slice(1)));
  return seats.filter(({ name, workspace }) => {
    if (parents.has(workspace))
      leaveOut(`"${name}"`, `which contains another listed folder; to seat it, name ${workspace}`);
    return !parents.has(workspace);
  });
}
