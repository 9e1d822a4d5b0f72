import { contains, isFolder, realOrSame } from "../../base/paths.ts";
import { calledFrom, type Meeting, seatsHere } from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import { findSeat } from "../../seats/names.ts";
import { repositoryOf } from "../../workspace/git.ts";

/** The seat of that name, or else the only one that reads that folder. */
export async function seatMeant(seats: Seat[], word: string): Promise<Seat | undefined> {
  const named = findSeat(seats, word);
  if (named || !isFolder(word)) return named;
  const folder = realOrSame(word);
  const here = await seatsHere(seats, folder);
  const around = here.filter(({ workspace }) => workspace && contains(workspace, folder));
  // In a monorepo that is seated beside its packages, the nearest is meant.
  const depth = Math.max(...around.map(({ workspace = "" }) => workspace.length));
  const [nearest, other] = around.filter(({ workspace }) => workspace?.length === depth);
  return other ? undefined : seats.find(({ name }) => name === nearest?.name);
}

/** The folders that running a command here opens. A log from elsewhere can reach no others without approval. */
export const rootsFor = (meeting: Meeting): string[] =>
  [process.cwd(), repositoryOf(process.cwd()), calledFrom(meeting)].filter((root) => root !== undefined);
