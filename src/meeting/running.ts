// Whether a turn that the log shows as unanswered is still being run, here or in another process.
import { hostname } from "node:os";
import { codeOf } from "../base/refusal.ts";
import { type Asking, failure, type NewEvent } from "../minutes/events.ts";
import type { Attendee } from "../minutes/fold.ts";
import type { View } from "../minutes/view.ts";

/** How long past its time limit a turn may take to reach the log. */
const GRACE_MS = 30_000;

/** This process's turns that are over, even if the person has since deleted the entries that ended them. */
const endedTurns = new Set<string>();

export const markEnded = (seat: string, ask: Asking): void => void endedTurns.add(`${ask.at} ${seat}`);

/** What an ask records of the process that runs its turns. */
export const thisProcess = (turnMs: number): Asking["owner"] => ({
  pid: process.pid,
  host: hostname(),
  deadline: new Date(Date.now() + turnMs + GRACE_MS).toISOString(),
});

export function isRunning({ name, asked }: Attendee): boolean {
  if (!asked?.owner || endedTurns.has(`${asked.at} ${name}`)) return false;
  const { pid, host, deadline } = asked.owner;
  const isInTime = Date.now() < Date.parse(deadline);
  if (host !== hostname()) return isInTime;
  // Our own turns always end in an entry, but an earlier process may have had our pid.
  if (pid === process.pid) return Date.parse(asked.at) >= Math.floor(performance.timeOrigin);
  return isInTime && pid > 0 && isAlive(pid);
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

/** Notes for the turns whose server died before it could write their end. */
export const interruptedTurns = ({ attendees }: View): NewEvent[] =>
  attendees.flatMap(({ name, asked, state }) =>
    asked && state === "interrupted" ? failure(name, asked, "its turn was interrupted when its server ended.") : [],
  );
