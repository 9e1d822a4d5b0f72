import { existsSync, realpathSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { oneLine, shellWord } from "../../base/text.ts";
import {
  type ActiveMeeting,
  askApproval,
  type Grant,
  lastSeats,
  newSeats,
  pickLog,
  type Registry,
  refuseIfLong,
} from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import type { Place } from "../../seats/place.ts";
import { resolveSeats } from "../../seats/resolve.ts";
import { type Options, RUN_AS } from "./options.ts";

export interface Opened {
  active: ActiveMeeting;
  /** The question on which a closed meeting is reopened. */
  followUp?: string;
  /** Seats that the command line adds to a meeting under way. */
  joins: Seat[];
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
export async function openMeeting(registry: Registry, options: Options, grant: Partial<Grant>): Promise<Opened> {
  const question = options.question?.trim() || undefined;
  refuseIfLong("The question", question ?? "");
  const place = await registry.front.place();
  // An open meeting takes no question, so what stands in its place is a seat.
  const isSeat =
    question &&
    (/^[^=?]+=\S/.test(question) ? existsSync(question.replace(/^.*?=/, "")) : await namesSeat(question, place));
  if (isSeat && options.meeting !== undefined)
    return enter(registry, options.meeting, undefined, [question, ...options.seats]);
  if (isSeat) {
    throw new Refusal(`"${oneLine(question)}" names a seat, where the question belongs. ${USAGE}`);
  }
  if (options.meeting !== undefined) return enter(registry, options.meeting, question, options.seats);
  if (!question) throw new Refusal(`A meeting needs a question. ${USAGE}`);

  const { seats, notes } = await resolveSeats(options.seats, place, lastSeats(place.cwd)).catch((error) => {
    const mayBeUnquoted =
      error instanceof Refusal && !/\s/.test(question) && /^\p{L}+\??$/u.test(options.seats[0] ?? "");
    throw mayBeUnquoted ? new Refusal(`${error.message}\nA question of several words goes in quotes. ${USAGE}`) : error;
  });
  return { active: registry.open(place.cwd, question, seats, grant), joins: [], notes };
}

async function enter(registry: Registry, name: string, question: string | undefined, seats: string[]): Promise<Opened> {
  if (!name.trim()) throw new Refusal("--meeting is empty. Give a log's path or file name; discuss list shows them.");
  const path = realpathSync(pickLog(name));
  const active = (await registry.enter(path)) as ActiveMeeting;
  const { view } = active.meeting;
  const again = `${RUN_AS} --meeting ${shellWord(path)}`;

  if (view.speaking.length) {
    throw new Refusal(`That meeting is under way elsewhere. Let it finish, or run: discuss stop ${shellWord(path)}`);
  }
  if (view.summary && !question) throw new Refusal(`That meeting is closed. To reopen it: ${again} "follow-up"`);
  if (!view.summary && question && question !== view.topic) {
    throw new Refusal(`That meeting is still open, so it takes no follow-up. To pick it up: ${again}`);
  }
  const { seats: joins, notes } = await newSeats(active, seats, await registry.front.place());
  return { active, followUp: view.summary && question, joins, notes };
}

/** Asks the person again what an interrupted meeting was waiting for, so that nobody waits on a dialog that is gone. */
export async function askAgain(active: ActiveMeeting, signal: AbortSignal): Promise<void> {
  const { view } = active.meeting;
  const needs = view.openPause?.pause;
  if (view.question && active.person.ask) active.askPerson(view.question);
  if (!needs) return;
  await askApproval(active, needs, { signal, deadline: Number.POSITIVE_INFINITY }).catch((error) => {
    // A no is in the log, where the facilitator reads it.
    if (!(error instanceof Refusal)) throw error;
  });
}
