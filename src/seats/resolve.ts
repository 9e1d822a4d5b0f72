import { limits } from "../base/limits.ts";
import { isFolder } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { fewNotes, projectSeatsFolder, seatFilesIn } from "./find-files.ts";
import { identify, sameProject } from "./identity.ts";
import { fileSeat } from "./kinds.ts";
import { findSeat } from "./names.ts";
import { type Candidate, nameSeats } from "./naming.ts";
import { shown } from "./paths.ts";
import type { Place } from "./place.ts";
import { GRAMMAR, specReader } from "./spec.ts";

/** What makes a seat itself: its file, peer, session or folder. Personas may share a workspace. */
function sourceOf({ file, peer, session, workspace = "", ref }: Seat): string {
  if (file) return file;
  if (peer) return `peer:${peer}`;
  if (session) return `session:${session}`;
  return ref ? `${workspace}@${ref}` : workspace;
}

function distinct(candidates: Candidate[], notes: string[]): Candidate[] {
  const seats = new Map<string, Candidate>();
  const forks = candidates.filter(({ session }) => session);
  for (const seat of candidates) {
    // A folder is one seat with the fork of a session that is open in it.
    const fork = seat.ref ? undefined : forks.find(({ workspace }) => workspace === seat.workspace);
    const key = sourceOf({ ...seat, session: seat.session ?? fork?.session });
    const first = seats.get(key);
    const name = !first || (seat.chosen && !first.chosen) ? seat.name : first.name;
    if (first) notes.push(`${shown(key)} was named twice, and is one seat.`);
    seats.set(key, { ...seat, ...first, name });
  }
  return [...seats.values()];
}

async function identified(seat: Candidate): Promise<Candidate> {
  const repository = seat.workspace && (await identify(seat.workspace));
  return repository ? { ...seat, repository } : seat;
}

/** Whether naming `seat` only names again one that is at the table, even if that one's folder has moved. */
function isSameSeat(seat: Seat, seated: Seat): boolean {
  if (sourceOf(seat) === sourceOf(seated)) return true;
  if (seat.file || seat.session || seated.file || !seated.workspace || seat.ref !== seated.ref) return false;
  return seat.workspace === seated.workspace || (!isFolder(seated.workspace) && sameProject(seat, seated));
}

function checkCount(seats: Seat[], seated: Seat[]): void {
  const total = seats.length + seated.length;
  if (total <= limits.seats) return;
  const names = shown(seats.map(({ name }) => name).join(", "));
  const already = seated.length > 0 ? ` with the ${seated.length} at the table` : "";
  throw new Refusal(
    `That is ${total} seats${already}, and a meeting has at most ${limits.seats}. Name only those that the question touches, out of: ${names}`,
  );
}

/**
 * The seats that these strings of the seat grammar stand for. With none, the project's seat files. Where some are
 * `seated` already, only the new ones are returned, and there may be none.
 */
export async function resolveSeats(
  specs: string[] | undefined,
  place: Place,
  known: Seat[],
  seated: Seat[] = [],
): Promise<{ seats: Seat[]; notes: string[] }> {
  const notes: string[] = [];
  const found: Candidate[] = [];
  const given = [...new Set(specs?.filter((spec) => spec.trim()))];
  const folder = projectSeatsFolder(place.cwd);

  const read = specReader(place, known, notes);
  for (const spec of given) if (!findSeat(seated, spec)) found.push(...(await read(spec)));
  if (given.length === 0 && seated.length === 0) {
    for (const file of await seatFilesIn([folder], notes)) found.push(await fileSeat(file, place, notes));
  }
  if (found.length === 0 && seated.length === 0) {
    const cause =
      given.length > 0 ? `${shown(given.join(", "))} gave none` : `none was named, and ${shown(folder)} has none`;
    throw new Refusal([`A meeting needs seats: ${cause}. ${GRAMMAR}`, ...fewNotes(notes)].join("\n"));
  }

  const named = distinct(found, notes);
  // Checked before git is asked about each of them, and again once it is known which are new.
  checkCount(named, []);
  const candidates = await Promise.all(named.map(identified));
  const seats = candidates.filter((seat) => !seated.some((other) => isSameSeat(seat, other)));
  checkCount(seats, seated);
  return { seats: nameSeats(seats, seated), notes: fewNotes(notes) };
}
