import { isFolder } from "../../base/paths.ts";
import { messageOf } from "../../base/refusal.ts";
import { briefFor, Meeting, meetingsMeant, pickLog, planOf } from "../../meeting/index.ts";
import { findSeat } from "../../seats/names.ts";
import { print } from "../logs.ts";
import { seatMeant } from "./seats.ts";

/** How many of the latest meetings are searched for a seat's folder, which takes a call of git for each. */
const MOST_SEARCHED = 10;

/** `discuss brief` */
export async function brief(word: string, log?: string): Promise<void> {
  try {
    const meeting = await Meeting.open(await latestWith(word, log));
    const seat = await seatMeant(meeting.view.seats, word);
    print(await briefFor(meeting, seat?.name ?? word));
  } catch (error) {
    // Down a pipe, an agent would otherwise start on nothing, and may clear the screen of the error.
    if (!process.stdout.isTTY) print(`discuss brief failed: ${messageOf(error)}\nTell the person, and change nothing.`);
    throw error;
  }
}

async function latestWith(word: string, log?: string): Promise<string> {
  const meetings = meetingsMeant(log);
  if (meetings.some(({ seats }) => findSeat(seats, word)) || !isFolder(word)) {
    return pickLog(log, ({ seats }) => findSeat(seats, word) !== undefined);
  }
  const from = log ?? (meetings.length ? undefined : word);
  for (const { path, seats } of meetingsMeant(from).slice(0, MOST_SEARCHED)) {
    if (await seatMeant(seats, word)) return pickLog(from, (meeting) => meeting.path === path);
  }
  return pickLog(from);
}

/** `discuss summary` */
export async function summary(log?: string): Promise<void> {
  print(planOf(await Meeting.open(pickLog(log))));
}
