import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { configPath } from "../base/config.ts";
import { isFolder, upFrom } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { nameKey } from "./name-keys.ts";
import { chosenName } from "./naming.ts";
import { isMarkdown, shown, whyNot } from "./paths.ts";
import { readSeatFile, type SeatFile } from "./seat-file.ts";

/** A seat file, and the path by which it was reached. */
export interface LoadedSeatFile extends SeatFile {
  path: string;
}

export const projectSeatsFolder = (cwd: string): string => join(cwd, ".discuss", "seats");

/** What a seat file's `workspace` is relative to: the project that holds the file, or else this one. */
export const projectOf = (path: string, cwd: string): string =>
  upFrom(path).find((folder) => [dirname(path), dirname(dirname(path))].includes(projectSeatsFolder(folder))) ?? cwd;

export function namesIn(folder: string, notes: string[]): string[] {
  try {
    return existsSync(folder) ? readdirSync(folder).sort() : [];
  } catch (error) {
    notes.push(`${shown(folder)} ${whyNot(error)}.`);
    return [];
  }
}

function pathsIn(folder: string, notes: string[]): string[] {
  // Names with a dot in front are editors' lock files and macOS's resource forks.
  const names = namesIn(folder, notes).filter((name) => !/^\.|^readme\.md$/i.test(name));
  return names.flatMap((name) => {
    const path = join(folder, name);
    if (!isFolder(path)) return isMarkdown(name) ? [path] : [];
    return namesIn(path, notes).flatMap((inner) => (/^skill\.md$/i.test(inner) ? [join(path, inner)] : []));
  });
}

export function loadSeatFile(path: string, name?: string): LoadedSeatFile {
  const file = readSeatFile(path);
  return { ...file, name: name ?? chosenName(file.name, path), path };
}

/** Runs one step of a search for seats. Its refusal becomes a note, so that the others go on. */
export async function orNote<T>(notes: string[], step: () => T | Promise<T>): Promise<T | undefined> {
  try {
    return await step();
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    notes.push(`Left out: ${error.message}`);
    return undefined;
  }
}

/** The seat files in these folders. Of two with one name, the first stands. */
export async function seatFilesIn(folders: string[], notes: string[]): Promise<LoadedSeatFile[]> {
  const byName = new Map<string, LoadedSeatFile>();
  for (const path of folders.flatMap((folder) => pathsIn(folder, notes))) {
    const file = await orNote(notes, () => loadSeatFile(path));
    if (!file) continue;
    const first = byName.get(nameKey(file.name));
    if (first) notes.push(`Left out: ${shown(path)}, as ${shown(first.path)} is also named "${first.name}".`);
    else byName.set(nameKey(file.name), file);
  }
  return [...byName.values()];
}

/** The project's seat files, then the user's own. */
export const allSeatFiles = (cwd: string, notes: string[]): Promise<LoadedSeatFile[]> =>
  seatFilesIn([projectSeatsFolder(cwd), configPath("seats")], notes);

/** At most ten lines, however much was left out. */
export function fewNotes(notes: string[]): string[] {
  const all = [...new Set(notes)];
  return all.length > 10 ? [...all.slice(0, 9), `And ${all.length - 9} more notes like these.`] : all;
}
