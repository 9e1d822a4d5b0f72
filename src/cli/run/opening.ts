import { existsSync, realpathSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { oneLine, shellWord } from "../../base/text.ts";
import { askPerson } from "../../meeting/dialog.ts";
import { askApproval } from "../../meeting/guardrail.ts";
import { speaking } from "../../meeting/meeting.ts";
import { refuseIfLong } from "../../meeting/person.ts";
import { lastSeats, type Room, type Sitting } from "../../meeting/room.ts";
import { openPause } from "../../minutes/fold.ts";
import type { Place } from "../../seats/place.ts";
import { resolveSeats } from "../../seats/resolve.ts";
import { chooseLog } from "../logs.ts";
import { type Options, RUN_AS } from "./options.ts";

export interface Opened {
  sitting: Sitting;
  /** The question on which a closed meeting is reopened. */
  followUp?: string;
  notes: string[];
}

const USAGE = `Run: ${RUN_AS} "question" ../one ../another`;

/** With the question left out, the first seat takes its place, and a meeting on it would be paid for. */
async function namesSeat(question: string, place: Place): Promise<boolean> {
  if (existsSync(question)) return true;
  if (/\s/.test(question)) return false;
  if (/^(?:\.\.?|~)[\\/]/.test(question)) return true;
  return resolveSeats([question], place, lastSeats(place.cwd)).then(Boolean, () => false);
}

/** The meeting that the command line means. A new one's log is not written yet. */
export async function openMeeting(room: Room, options: Options, rounds?: number): Promise<Opened> {
  const question = options.question?.trim() || undefined;
  refuseIfLong("The question", question ?? "");
  const place = await room.setup.place();
  if (question && (await namesSeat(question, place))) {
    throw new Refusal(`"${oneLine(question)}" names a seat, where the question belongs. ${USAGE}`);
  }
  if (options.meeting !== undefined) return enter(room, options.meeting, question, options.seats);
  if (!question) throw new Refusal(`A meeting needs a question. ${USAGE}`);

  const { seats, notes } = await resolveSeats(options.seats, place, lastSeats(place.cwd)).catch((error) => {
    const mayBeUnquoted =
      error instanceof Refusal && !/\s/.test(question) && /^\p{L}+\??$/u.test(options.seats[0] ?? "");
    throw mayBeUnquoted ? new Refusal(`${error.message}\nA question of several words goes in quotes. ${USAGE}`) : error;
  });
  return { sitting: room.open(place.cwd, question, seats, rounds), notes };
}

async function enter(room: Room, name: string, question: string | undefined, seats: string[]): Promise<Opened> {
  if (!name.trim()) throw new Refusal("--meeting is empty. Give a log's path or file name; discuss list shows them.");
  if (seats.length)
    throw new Refusal("A meeting keeps its seats. Leave them out, or leave out --meeting for a new one.");
  const path = realpathSync(chooseLog(name));
  const sitting = (await room.enter(path)) as Sitting;
  const { minutes } = sitting.meeting;
  const again = `${RUN_AS} --meeting ${shellWord(path)}`;

  if (speaking(minutes).length) {
    throw new Refusal(`That meeting is under way elsewhere. Let it finish, or run: discuss stop ${shellWord(path)}`);
  }
  if (minutes.summary && !question) throw new Refusal(`That meeting is closed. To reopen it: ${again} "follow-up"`);
  if (!minutes.summary && question && question !== minutes.topic) {
    throw new Refusal(`That meeting is still open, so it takes no follow-up. To pick it up: ${again}`);
  }
  return { sitting, followUp: minutes.summary && question, notes: [] };
}

/** Asks the person again what an interrupted meeting was waiting for, so that nobody waits on a dialog that is gone. */
export async function askAgain(room: Room, sitting: Sitting, signal: AbortSignal): Promise<void> {
  const { minutes } = sitting.meeting;
  const needs = openPause(minutes)?.pause;
  if (minutes.question && room.setup.person.ask) askPerson(room, sitting, minutes.question);
  if (!needs) return;
  await askApproval(room, sitting, needs, { signal, deadline: Number.POSITIVE_INFINITY }).catch((error) => {
    // A no is in the log, where the facilitator reads it.
    if (!(error instanceof Refusal)) throw error;
  });
}
