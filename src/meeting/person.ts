// What only the person can do, from whichever front they use.
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { count, oneLine } from "../base/text.ts";
import { DISCUSS, type Entry, type Needs, YOU } from "../log/entry.ts";
import { type Minutes, openPause, roundsLeft } from "../minutes/fold.ts";
import { describeRounds } from "../minutes/words.ts";
import { approveFolders } from "../seats/approved.ts";
import { type Meeting, speaking } from "./meeting.ts";
import { signGrant } from "./signature.ts";

/** How a front reaches the person. A dialog resolves to undefined if it is closed or withdrawn without an answer. */
export interface Person {
  approve?(question: string, signal: AbortSignal): Promise<boolean | undefined>;
  ask?(question: string, signal: AbortSignal): Promise<string | undefined>;
  /** Where there is no dialog: brings the meeting to the person some other way. */
  summon?(log: string): void;
  /** Nobody is there, as in CI. */
  absent?: boolean;
}

export function refuseIfLong(what: string, text: string): void {
  if (Buffer.byteLength(text) > limits.textBytes) throw new Refusal(`${what} is over the limit of 64 KB. Shorten it.`);
}

/** Adds the person's words. With `answering`, only if that question is still open: the first answer counts. */
export async function say(meeting: Meeting, text: string, answering?: number): Promise<Entry | undefined> {
  if (!text.trim()) throw new Refusal("There is nothing to say. Give some text.");
  refuseIfLong("What you say", text);
  const [entry] = await meeting.append(({ summary, question }) => {
    if (answering !== undefined && question?.n !== answering) return [];
    if (summary)
      throw new Refusal(
        'This meeting is closed. Ask your agent to reopen it with a follow-up question, or run: discuss run --meeting LOG "question"',
      );
    return [{ from: YOU, text: text.trim() }];
  });
  return entry;
}

/** Enough nines for the call that is waiting. */
function roundsToAdd({ used, granted }: Minutes, needs: Needs): number {
  const short = needs.rounds && used + Math.min(needs.rounds, limits.seats) - granted;
  return Math.ceil(Math.max(0, short) / limits.rounds) * limits.rounds;
}

/** What a yes would allow, and what the person should know before giving it. */
export function approvalQuestion({ minutes, log }: Meeting, needs: Needs): string {
  const parts: string[] = [];
  if (needs.rounds) {
    const more = roundsToAdd(minutes, needs);
    const ask = more
      ? `Allow ${count(more, "more round")}? That raises the limit from ${minutes.granted} to ${minutes.granted + more}.`
      : `Allow ${count(roundsLeft(minutes), "more round")}? The limit stays at ${minutes.granted}.`;
    const names = (quiet: boolean) =>
      [...minutes.seats.values()].flatMap((seat) => (seat.quiet === quiet ? oneLine(seat.name) : [])).join(", ") ||
      "nobody";
    parts.push(
      `${ask} So far: ${describeRounds(minutes.used, minutes.usage)}.
Quiet: ${names(true)}. Not quiet: ${names(false)}.
Log: ${oneLine(log.path, 1000)}`,
    );
  }
  if (needs.folders.length) {
    const paths = needs.folders.map((folder) => `  ${oneLine(folder, 5000)}`);
    parts.push(
      `Let stand-ins read ${paths.length > 1 ? "these folders" : "this folder"}, now and later?\n${paths.join("\n")}`,
    );
  }
  for (const guest of needs.guests) {
    const seat = log.header.seats.find((each) => guestOf(each) === guest);
    const name = oneLine(seat?.name ?? guest);
    parts.push(
      guest.startsWith("peer:")
        ? `Send this whole meeting, with the code that it quotes, to ${name} (${oneLine(guest)}) on another machine?`
        : `Start ${name} from a copy of your Claude Code ${oneLine(guest)}? It may repeat what that session knows.`,
    );
  }
  return parts.join("\n\n");
}

/** Seats that the person allows for one meeting at a time. */
export const guestOf = ({ peer, session }: { peer?: string; session?: string }): string | undefined =>
  peer ? `peer:${peer}` : session && `session:${session}`;

/** The person's yes to what they were shown. With `pause`, only if nobody has approved that pause already. */
export async function approve(meeting: Meeting, needs: Needs, pause?: Entry): Promise<void> {
  if (needs.folders.length) approveFolders(needs.folders);
  if (!pause && !needs.rounds && !needs.guests.length) return;
  // From the meeting as they were shown it: rounds that were spent since must not make the yes a larger one.
  const total = meeting.minutes.granted + roundsToAdd(meeting.minutes, needs);
  await meeting.append((minutes) => {
    if (pause && minutes.answer?.grant && minutes.answer.n > pause.n) return [];
    const text = needs.rounds ? `The person approved up to ${count(total, "round")} in all.` : "The person approved.";
    return [{ from: DISCUSS, text, grant: signGrant(meeting.log.header, total, needs.guests) }];
  });
}

/** The person's no to the open pause. They can still approve it later. */
export async function decline(meeting: Meeting, text = "The person said no."): Promise<void> {
  await meeting.append((minutes) => {
    const needs = openPause(minutes)?.pause;
    return needs ? [{ from: DISCUSS, text, declined: { rounds: needs.rounds } }] : [];
  });
}

/** Ends the running turns, in whichever process, and says no to an open pause. Returns who was speaking. */
export async function stop(meeting: Meeting): Promise<string[]> {
  let names: string[] = [];
  await meeting.append((minutes) => {
    names = speaking(minutes).map(({ name }) => name);
    return names.length ? [{ from: DISCUSS, text: "The person stopped the running turns.", stop: true }] : [];
  });
  await decline(meeting);
  return names;
}
