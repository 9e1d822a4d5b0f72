// A log may have been moved, or have come from a colleague, so its seats are looked for on this machine.
import { dirname, resolve } from "node:path";
import { realOrSame } from "../base/paths.ts";
import { meetingsFolder } from "../log/folder.ts";
import type { Seat } from "../minutes/events.ts";
import { locateSeatFile, locateSeats, type Overrides } from "../seats/locate.ts";
import { findSeat } from "../seats/names.ts";
import { pathFrom } from "../seats/paths.ts";
import type { Meeting } from "./meeting.ts";

/** The folder where a meeting was called, if its log is still there. */
export function calledFrom({ path }: Meeting): string | undefined {
  const project = resolve(dirname(path), "..", "..");
  return path && meetingsFolder(project) === dirname(path) ? project : undefined;
}

/** The name and the path in `Name=path`, where that names a seat with a folder. */
export function pathGiven(seats: Seat[], spec: string): [name: string, path: string] | undefined {
  const [, name = "", path = ""] = /^(.+?)=(.+)$/s.exec(spec) ?? [];
  const seat = findSeat(seats, name.trim());
  if (!seat?.workspace) return undefined;
  const ref = seat.ref && path.endsWith(`@${seat.ref}`) ? `@${seat.ref}` : "";
  return [seat.name, path.slice(0, path.length - ref.length).trim()];
}

export const pathsGiven = (seats: Seat[], specs: string[]): Overrides =>
  Object.fromEntries(specs.map((spec) => pathGiven(seats, spec)).filter((given) => given !== undefined));

/** The same seats, each with its folder and file as found here. One that is not found keeps the log's path. */
export async function seatsHere(seats: Seat[], cwd: string, given: Overrides = {}): Promise<Seat[]> {
  // A facilitator may repeat the seats as they were first typed, and a seat file's path is no folder.
  const isFile = ([name, path]: [string, string]) => findSeat(seats, name)?.file === realOrSame(pathFrom(cwd, path));
  const folders = await locateSeats(
    seats,
    cwd,
    Object.fromEntries(Object.entries(given).filter((each) => !isFile(each))),
  );
  const located = seats.map(async (seat, i) => {
    const [workspace, file] = [folders[i], await locateSeatFile(seat, cwd)];
    return { ...seat, ...(workspace && { workspace }), ...(file && { file }) };
  });
  return Promise.all(located);
}
