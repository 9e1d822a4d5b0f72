import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { fewNotes, projectSeatsFolder, seatFilesIn } from "./find-files.ts";
import { fileSeat } from "./kinds.ts";
import { type Candidate, nameSeats } from "./naming.ts";
import { shown } from "./paths.ts";
import type { Place } from "./place.ts";
import { GRAMMAR, specReader } from "./spec.ts";

/** One seat for each file, peer, session or folder. Personas may share a workspace. */
function distinct(candidates: Candidate[], notes: string[]): Candidate[] {
  const seats = new Map<string, Candidate>();
  const forks = candidates.filter(({ session }) => session);
  for (const seat of candidates) {
    const session = seat.session ?? forks.find(({ workspace }) => workspace === seat.workspace)?.session;
    const source = seat.file ?? (seat.peer && `peer:${seat.peer}`) ?? (session && `session:${session}`);
    const key = source ?? seat.workspace ?? "";
    const first = seats.get(key);
    const merged = first ? { ...seat, ...first, name: seat.chosen && !first.chosen ? seat.name : first.name } : seat;
    if (first) notes.push(`${shown(key)} was named twice, and is one seat.`);
    seats.set(key, merged);
  }
  return [...seats.values()];
}

/** The seats that these strings of the seat grammar stand for. With none, the project's seat files. */
export async function resolveSeats(
  specs: string[] | undefined,
  place: Place,
  known: Seat[],
): Promise<{ seats: Seat[]; notes: string[] }> {
  const notes: string[] = [];
  const found: Candidate[][] = [];
  const given = new Set(specs?.filter((spec) => spec.trim()));
  const folder = projectSeatsFolder(place.cwd);

  const read = specReader(place, known, notes);
  for (const spec of given) found.push(await read(spec));
  if (given.size === 0) {
    for (const file of await seatFilesIn([folder], notes)) found.push([await fileSeat(file, place, notes)]);
  }

  const seats = distinct(found.flat(), notes);
  if (seats.length === 0) {
    const cause =
      given.size > 0 ? `${shown([...given].join(", "))} gave none` : `none was named, and ${shown(folder)} has none`;
    throw new Refusal([`A meeting needs seats: ${cause}. ${GRAMMAR}`, ...fewNotes(notes)].join("\n"));
  }
  if (seats.length > limits.seats) {
    const names = shown(seats.map(({ name }) => name).join(", "));
    throw new Refusal(
      `That is ${seats.length} seats, and a meeting has at most ${limits.seats}. Name only those that the question touches, out of: ${names}`,
    );
  }
  return { seats: nameSeats(seats), notes: fewNotes(notes) };
}
