import { existsSync } from "node:fs";
import { isFolder, realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { codeWorkspaceSeats } from "./code-workspace.ts";
import { allSeatFiles, fewNotes, type LoadedSeatFile, loadSeatFile } from "./find-files.ts";
import { fileSeat, findPeer, folderSeat, knownSeat, peerSeat, refSeat, sessionSeat } from "./kinds.ts";
import { findSeat } from "./names.ts";
import { type Candidate, chosenName } from "./naming.ts";
import { refuseDocument, refuseGitUrl } from "./not-seats.ts";
import { isCodeWorkspace, isMarkdown, isPathLike, pathFrom, shown } from "./paths.ts";
import type { Place } from "./place.ts";
import { splitRef } from "./ref.ts";

export const GRAMMAR =
  "A seat is a folder, Name=folder, folder@ref, a persona's .md file, a .code-workspace file, session:<id>, or the name of a known seat or peer.";

/** Reads one string of the seat grammar as the seats that it stands for. What is left out goes into `notes`. */
export function specReader(place: Place, known: Seat[], notes: string[]): (spec: string) => Promise<Candidate[]> {
  const fileNotes: string[] = [];
  let files: LoadedSeatFile[] | undefined;

  async function atPath(path: string, name?: string): Promise<Candidate[]> {
    if (isFolder(path)) return [folderSeat(path)];
    if (isMarkdown(path)) {
      const file = loadSeatFile(path, name);
      if (name === undefined) refuseDocument(file);
      return [await fileSeat(file, place, notes)];
    }
    if (isCodeWorkspace(path)) return codeWorkspaceSeats(path, notes);
    return [folderSeat(path, name)];
  }

  /** A bare word is a seat file's name, else a path here, else a peer, else a seat of the last meeting. */
  async function byWord(word: string, name?: string): Promise<Candidate[] | undefined> {
    files ??= await allSeatFiles(place.cwd, fileNotes);
    const file = findSeat(files, word) as LoadedSeatFile | undefined;
    if (file) return [await fileSeat(file, place, notes)];

    const path = pathFrom(place.cwd, word);
    const last = findSeat(known, word);
    if (isFolder(path) || (existsSync(path) && !last)) {
      if (last && last.workspace !== realOrSame(path)) {
        notes.push(`"${shown(word)}" is the folder ${shown(path)}, not the last meeting's seat of that name.`);
      }
      return atPath(path, name);
    }
    if (await findPeer(word, place)) return [await peerSeat(word, place)];
    return last && [await knownSeat(last, place, notes)];
  }

  async function named(name: string, target: string, spec: string): Promise<Candidate[]> {
    const seats = await read(target, name);
    if (seats.length <= 1) return seats.map((seat) => ({ ...seat, name, chosen: true }));
    throw new Refusal(`"${shown(spec)}" gives one name to ${seats.length} seats. Leave out "${name}=".`);
  }

  async function unknown(spec: string): Promise<Refusal> {
    const names = [...(files ?? []), ...known].map(({ name }) => name).concat(await place.peers());
    const list = names.length > 0 ? ` Known: ${shown([...new Set(names)].join(", "))}.` : "";
    const cause = `No seat is named "${shown(spec)}", and ${shown(pathFrom(place.cwd, spec))} does not exist.`;
    return new Refusal([`${cause} ${GRAMMAR}${list}`, ...fewNotes(fileNotes)].join("\n"));
  }

  async function read(written: string, name?: string): Promise<Candidate[]> {
    // Quotes and a host's @ for a file come along when a model passes on what the person typed.
    const spec = written.trim().replace(/^(["'])(.*)\1$/s, "$2");
    const bare = spec.replace(/^@/, "");
    if (!bare) throw new Refusal(`Seat "${name ?? ""}" has no folder. ${GRAMMAR}`);
    if (/^session:/i.test(spec)) return [await sessionSeat(spec.slice("session:".length).trim(), place)];
    if (/^peer:/i.test(spec)) return [await peerSeat(spec.slice("peer:".length), place)];
    const toPath = (path: string) => pathFrom(place.cwd, path);
    if (!existsSync(toPath(bare))) refuseGitUrl(bare);
    const at = splitRef(bare, toPath);
    if (isPathLike(bare)) return at ? [await refSeat(at.folder, at.ref)] : atPath(toPath(bare), name);

    const found = await byWord(spec, name);
    if (found) return found;
    if (at) return [await refSeat(at.folder, at.ref)];
    if (existsSync(toPath(bare))) return atPath(toPath(bare), name);
    const equals = name === undefined ? spec.indexOf("=") : -1;
    if (equals >= 0) return named(chosenName(spec.slice(0, equals), spec), spec.slice(equals + 1), spec);
    if (name !== undefined) return atPath(toPath(bare), name);
    throw await unknown(spec);
  }

  return (spec) => read(spec);
}
