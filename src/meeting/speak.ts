import { hostname } from "node:os";
import { limits } from "../base/limits.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { type Draft, type Entry, FACILITATOR, type Seat, YOU } from "../log/entry.ts";
import { findSeat } from "../seats/names.ts";
import { type Call, wait } from "./call.ts";
import { askPerson } from "./dialog.ts";
import { askApproval, fitsGrant, needsOf } from "./guardrail.ts";
import { interruptedTurns, isSpeaking, type Meeting } from "./meeting.ts";
import { type Opening, openOrEnter } from "./opening.ts";
import { refuseIfLong } from "./person.ts";
import { statusLine, waitingFor } from "./report.ts";
import type { Room, Sitting } from "./room.ts";
import { turnMs } from "./table.ts";

interface Ask {
  text: string;
  speakers: Seat[];
  toPerson: boolean;
  reopens?: string;
}

/** One step of a meeting: the facilitator asks, the rounds are charged, and those it named answer. */
export async function speak(room: Room, args: Opening & { to: string[]; ask: string }, call: Call): Promise<string> {
  refuseIfLong("ask", args.ask);
  refuseIfLong("topic", args.topic ?? "");
  const { sitting, reopens, notes = [] } = await openOrEnter(room, args);
  const { meeting, table, news, dialogs } = sitting;
  const ask: Ask = { text: args.ask.trim(), ...addressees(meeting.log.header.seats, args.to), reopens };
  const isOpening = reopens !== undefined || !meeting.minutes.used;

  let entry: Entry | undefined;
  while (!entry) {
    refuseIfUnable(meeting, ask);
    const needs = needsOf(room, meeting, ask.speakers, (await room.setup.place()).roots);
    const mayRead = !needs.folders.length && !needs.guests.length;
    if (mayRead) await seatAll(sitting, ask.speakers);
    if (mayRead && !needs.rounds) entry = await charge(room, meeting, ask, call);
    else {
      const paused = await askApproval(room, sitting, needs, call);
      if (paused) return [...notes, paused, statusLine(meeting)].join("\n\n");
    }
  }

  for (const seat of ask.speakers) table.start(seat, entry);
  const dialog = ask.toPerson ? askPerson(room, sitting, entry) : undefined;
  news.markShown([entry]);
  meeting.watch();
  if (isOpening && ask.speakers.length && entry.used === ask.speakers.length) warmUp(sitting, ask.speakers);

  const asking = () => dialog !== undefined && dialogs.has("question");
  await wait(room, sitting, call, () => !asking() && !ask.speakers.some(({ name }) => table.turns.has(name)));
  if (!asking()) await dialog;
  const log = isOpening ? [`Log: ${meeting.log.path}`] : [];
  return [...log, ...notes, ...news.tell(), ...waitingFor(room, sitting), statusLine(meeting)].join("\n\n");
}

function addressees(seats: Seat[], to: string[]): Pick<Ask, "speakers" | "toPerson"> {
  const names = to.flatMap((name) => (findSeat(seats, name) ? name : name.split(",").map((part) => part.trim())));
  const speakers = new Set<Seat>();
  let toPerson = false;
  for (const name of names.filter(Boolean)) {
    const seat = findSeat(seats, name);
    if (seat) speakers.add(seat);
    else if (/^@?(?:all|everyone|\*)$/i.test(name)) for (const each of seats) speakers.add(each);
    else if (/^@?(?:you|(?:the )?(?:person|user))$/i.test(name)) toPerson = true;
    else {
      const known = seats.map((each) => JSON.stringify(each.name)).join(", ");
      throw new Refusal(
        `There is no seat "${oneLine(name)}". Call speak again with to from: ${known}, "all", or "You".`,
      );
    }
  }
  if (!speakers.size && !toPerson) throw new Refusal('to names nobody. Send to: ["all"], or a list of seat names.');
  return { speakers: [...speakers], toPerson };
}

function refuseIfUnable({ minutes, log }: Meeting, { speakers, reopens }: Ask): void {
  if (minutes.summary && reopens === undefined) {
    throw new Refusal(
      `This meeting is closed. For a follow-up, call speak with topic (the new question) and meeting: ${JSON.stringify(log.path)}. For a new meeting, give topic and seats.`,
    );
  }
  const busy = [...minutes.seats.values()].find(
    (seat) => speakers.some(({ name }) => name === seat.name) && isSpeaking(seat),
  );
  if (busy)
    throw new Refusal(`${busy.name} is still speaking, so nothing was sent. Call status({wait: true}) for the reply.`);
  // Room is kept for these replies, escaped, and for the summary.
  if (log.size + (speakers.length + 2) * 4 * limits.textBytes > limits.logBytes) {
    throw new Refusal("The log is at its limit of 50 MB. Call summarize, and open a new meeting.");
  }
}

/** A seat that cannot start is reported before anything is charged. */
export async function seatAll({ table }: Sitting, seats: Seat[]): Promise<void> {
  const results = await Promise.allSettled(seats.map((seat) => table.seat(seat)));
  const causes = new Map<string, string[]>();
  for (const [i, result] of results.entries()) {
    if (result.status === "fulfilled") continue;
    const cause = messageOf(result.reason);
    causes.set(cause, [...(causes.get(cause) ?? []), seats[i]?.name ?? ""]);
  }
  const lines = [...causes].map(([cause, names]) => `${names.join(", ")} cannot start. ${cause}`);
  if (lines.length) throw new Refusal(`${lines.join("\n")}\nNobody spoke and no round was used. Tell the person.`);
}

/** Logs the ask, which charges its rounds. Returns nothing if another call or server has spent them first. */
async function charge(room: Room, meeting: Meeting, ask: Ask, call: Call): Promise<Entry | undefined> {
  const { text, speakers, toPerson, reopens } = ask;
  const entries = await meeting.append((minutes) => {
    if (call.signal.aborted) throw new Refusal("The call was cancelled before anyone spoke.");
    refuseIfUnable(meeting, ask);
    if (!fitsGrant(room, meeting, speakers.length)) return [];
    const carried = room.carriedRounds(meeting);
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

/** Starts the other seats' agents while the first ones speak. No model is called, and a failure waits for its turn. */
function warmUp({ meeting, table }: Sitting, speakers: Seat[]): void {
  for (const seat of meeting.log.header.seats) if (!speakers.includes(seat)) table.seat(seat).catch(() => {});
}
