import { hostname } from "node:os";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { type Draft, type Entry, FACILITATOR, YOU } from "../log/entry.ts";
import { type Ask, addressees, refuseIfUnable } from "./ask.ts";
import { type Call, wait } from "./call.ts";
import { askPerson } from "./dialog.ts";
import { askApproval, needsOf } from "./guardrail.ts";
import { interruptedTurns } from "./meeting.ts";
import { type Opening, openOrEnter } from "./opening.ts";
import { refuseIfLong } from "./person.ts";
import { statusLine, waitingFor } from "./report.ts";
import type { Room, Sitting } from "./room.ts";
import { seatInTime } from "./seating.ts";
import { turnMs } from "./table.ts";

/** One step of a meeting: the facilitator asks, the rounds are charged, and those it named answer. */
export async function speak(room: Room, args: Opening & { to: string[]; ask: string }, call: Call): Promise<string> {
  refuseIfLong("ask", args.ask);
  refuseIfLong("topic", args.topic ?? "");
  const { sitting, reopens, notes = [] } = await room.oneAtATime(() => openOrEnter(room, args));
  const { meeting, table, news, dialogs } = sitting;
  const ask: Ask = { text: args.ask.trim(), ...addressees(meeting.log.header.seats, args.to), reopens };
  const isOpening = reopens !== undefined || !meeting.minutes.used;

  sitting.asking++;
  const paused = await putAsk(room, sitting, ask, call).finally(() => sitting.asking--);
  if (paused) return [...notes, paused, statusLine(meeting)].join("\n\n");

  const question = ask.toPerson ? dialogs.get("question")?.done : undefined;
  const isUnanswered = () => ask.toPerson && dialogs.has("question");
  await wait(room, sitting, call, () => !isUnanswered() && !ask.speakers.some(({ name }) => table.turns.has(name)));
  // An answer that could not be logged is this call's to report.
  if (!isUnanswered()) await question;

  const log = isOpening ? [`Log: ${meeting.log.path}`] : [];
  return [...log, ...notes, ...news.tell(), ...waitingFor(room, sitting), statusLine(meeting)].join("\n\n");
}

/** Gets the person's yes where one is needed, seats the speakers and starts them. Says so if it is paused instead. */
async function putAsk(room: Room, sitting: Sitting, ask: Ask, call: Call): Promise<string | undefined> {
  for (;;) {
    const { roots } = await room.setup.place();
    refuseIfUnable(sitting, ask);
    const needs = needsOf(room, sitting.meeting, ask.speakers, roots);
    const mayRead = !needs.folders.length && !needs.guests.length;
    // The person is not asked to pay for a seat that cannot start.
    if (mayRead) await seatInTime(room, sitting, ask.speakers, call);
    if (mayRead && !needs.rounds) {
      if (await room.oneAtATime(() => begin(room, sitting, ask, call))) return undefined;
    } else {
      const paused = await askApproval(room, sitting, needs, call);
      if (paused) return paused;
    }
  }
}

/** Charges the rounds and starts those who were asked. False if another call or server has spent them first. */
async function begin(room: Room, sitting: Sitting, ask: Ask, call: Call): Promise<boolean> {
  const { meeting, table, news } = sitting;
  const { speakers } = ask;
  const entry = await charge(room, sitting, ask, call);
  if (!entry) return false;
  news.markShown([entry]);
  meeting.watch();
  for (const seat of speakers) table.start(seat, entry);
  if (ask.toPerson) askPerson(room, sitting, entry);
  if (!speakers.length) return true;

  room.allowance.spendIn(meeting, table);
  // The first round's approval covered every seat.
  if (entry.used === speakers.length) table.warmUp(meeting.log.header.seats.filter((seat) => !speakers.includes(seat)));
  return true;
}

/** Logs the ask, which charges its rounds, unless they are no longer there. */
async function charge(room: Room, sitting: Sitting, ask: Ask, call: Call): Promise<Entry | undefined> {
  const { meeting } = sitting;
  const { text, speakers, toPerson, reopens } = ask;
  const entries = await meeting.append((minutes) => {
    if (call.signal.aborted) throw new Refusal("The call was cancelled before anyone spoke.");
    refuseIfUnable(sitting, ask);
    if (!room.allowance.covers(meeting, speakers.length)) return [];
    const carried = room.allowance.carriedInto(meeting);
    const notes = [
      reopens && `Reopened on: ${oneLine(reopens, 2000)}`,
      toPerson && "This question is for you. You can type your answer at the end of this file.",
    ];
    const draft: Draft = {
      from: FACILITATOR,
      text,
      note: notes.filter(Boolean).join("\n") || undefined,
      to: [...speakers.map(({ name }) => name), ...(toPerson ? [YOU] : [])],
      used: minutes.used + speakers.length,
      reopens,
      cap: carried === undefined ? undefined : minutes.used + carried,
    };
    const deadline = new Date(Date.now() + turnMs() + 30_000).toISOString();
    if (speakers.length) draft.owner = { pid: process.pid, host: hostname(), deadline };
    return [...interruptedTurns(minutes), draft];
  });
  return entries.at(-1);
}
