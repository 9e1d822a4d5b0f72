import { limits } from "../base/limits.ts";
import { sumUsage, type Usage } from "../base/usage.ts";
import {
  DISCUSS,
  type Entry,
  FACILITATOR,
  type Header,
  isSpoken,
  type Seat,
  SUMMARY,
  type Verdict,
  YOU,
} from "../log/entry.ts";
import { type Action, type ActionList, amend, standing } from "./actions.ts";
import { type Citation, withVerdicts } from "./parse/citation.ts";
import { readLines } from "./parse/lines.ts";
import { endsQuiet } from "./parse/quiet.ts";

export interface SeatMinutes extends Seat {
  /** The last entry it had read when it last replied; 0 while it is unheard. */
  read: number;
  quiet: boolean;
  /** The ask that it has yet to answer. */
  asked?: Entry;
  /** The note of its latest turn, if that failed. */
  failure?: Entry;
  actions: ActionList;
  /** Lines of its latest reply that could not be read. */
  unreadable: string[];
}

export interface Evidence extends Citation {
  seat: string;
  n: number;
  commit?: string;
  byGuest?: true;
  /** Missing where the line was edited after it was checked. */
  verdict?: Verdict;
}

/** All that is known about a meeting: a pure fold over its entries. */
export interface Minutes {
  /** The question now before the meeting: its topic, or the latest follow-up. */
  topic: string;
  seats: Map<string, SeatMinutes>;
  used: number;
  granted: number;
  /** The `session:` and `peer:` seats that the person has allowed. */
  guests: Set<string>;
  usage?: Usage;
  evidence: Evidence[];
  failures: Entry[];
  /** The unanswered question to the person, and their latest entry. */
  question?: Entry;
  said?: Entry;
  /** The approval that was last asked for and not given, and the person's latest yes or no. */
  pause?: Entry;
  answer?: Entry;
  /** The `n` of the latest stop. */
  stopped: number;
  /** Present while the meeting is closed. */
  summary?: Entry;
}

export function blankMinutes({ topic, seats, rounds }: Header): Minutes {
  const unheard = (seat: Seat): SeatMinutes => ({ ...seat, read: 0, quiet: false, actions: new Map(), unreadable: [] });
  return {
    topic,
    seats: new Map(seats.map((seat) => [seat.name, unheard(seat)])),
    used: 0,
    granted: Math.min(rounds, limits.rounds),
    guests: new Set(),
    evidence: [],
    failures: [],
    stopped: 0,
  };
}

/** One step of the fold. `isSigned` says whether a grant is really this person's. */
export function record(minutes: Minutes, entry: Entry, isSigned: (entry: Entry) => boolean): void {
  minutes.usage = sumUsage(minutes.usage, entry.usage);
  if (entry.from === FACILITATOR) recordAsk(minutes, entry);
  else if (entry.from === DISCUSS) recordNote(minutes, entry, isSigned);
  else if (entry.from === YOU) Object.assign(minutes, { said: entry, question: undefined });
  else if (entry.from === SUMMARY) Object.assign(minutes, { summary: entry, question: undefined, pause: undefined });
  else recordReply(minutes, entry);
  minutes.granted = Math.min(minutes.granted, entry.cap ?? minutes.granted);
}

function recordAsk(minutes: Minutes, ask: Entry): void {
  if (ask.reopens !== undefined) {
    Object.assign(minutes, { topic: ask.reopens, summary: undefined });
    for (const seat of minutes.seats.values()) seat.quiet = false;
  }
  const speakers = (ask.to ?? []).flatMap((name) => minutes.seats.get(name) ?? []);
  for (const seat of speakers) Object.assign(seat, { asked: ask, quiet: false });
  if (speakers.length) minutes.pause = undefined;
  if (ask.to?.includes(YOU)) minutes.question = ask;
  // Each ask carries the total, so that deleting an earlier one gives no rounds back.
  minutes.used = Math.max(minutes.used + speakers.length, ask.used ?? 0);
}

function recordNote(minutes: Minutes, note: Entry, isSigned: (entry: Entry) => boolean): void {
  const failed = note.failed === undefined ? undefined : minutes.seats.get(note.failed);
  if (failed) {
    endTurn(failed, note);
    Object.assign(failed, { failure: note, quiet: false });
    minutes.failures.push(note);
  }
  if (note.stop) minutes.stopped = note.n;
  if (note.pause) minutes.pause = note;
  if (note.declined) minutes.answer = note;
  if (note.grant && isSigned(note)) {
    Object.assign(minutes, { granted: Math.max(minutes.granted, note.grant.rounds), answer: note, pause: undefined });
    for (const guest of note.grant.guests) minutes.guests.add(guest);
  }
}

function recordReply(minutes: Minutes, reply: Entry): void {
  const seat = minutes.seats.get(reply.from);
  if (!seat) return;
  endTurn(seat, reply);
  const { citations, actions, unreadable } = readLines(reply.text, seat.name, [...minutes.seats.keys()]);
  const quiet = !reply.cut && !seat.asked && endsQuiet(reply.text);
  Object.assign(seat, { read: Math.max(seat.read, reply.replyTo ?? 0), failure: undefined, quiet, unreadable });
  amend(seat.actions, seat.name, reply.n, actions);

  const { n, commit, byGuest } = reply;
  for (const cited of withVerdicts(citations, reply.evidence)) {
    minutes.evidence.push({ ...cited, seat: seat.name, n, commit, byGuest });
  }
}

/** A late answer to an earlier ask, as after a laptop's sleep, does not end the turn that is running now. */
function endTurn(seat: SeatMinutes, answer: Entry): void {
  if (seat.asked && (answer.replyTo ?? answer.n) >= (seat.asked.was ?? seat.asked.n)) seat.asked = undefined;
}

export const roundsLeft = ({ granted, used }: Minutes): number => Math.max(0, granted - used);

export const actionsOf = ({ seats }: Minutes): Action[] =>
  [...seats.values()].flatMap((seat) => standing(seat.actions));

/** The pause that the person has yet to answer. After a no, `minutes.pause` can still be approved. */
export const openPause = ({ pause, answer }: Minutes): Entry | undefined =>
  pause && pause.n > (answer?.n ?? 0) ? pause : undefined;

/** What others have said since a seat last read the log. */
export function unreadBy(seat: SeatMinutes, entries: readonly Entry[]): Entry[] {
  const later = entries.slice(entries.findLastIndex(({ n }) => n <= seat.read) + 1);
  return later.filter((entry) => entry.from !== seat.name && isSpoken(entry));
}

/** Why the all-quiet flag is down. Empty while it is up. */
export function whyNotQuiet({ seats, question, said }: Minutes): string[] {
  const reasons = [...seats.values()].flatMap(({ name, quiet, asked, failure, read }) =>
    quiet ? [] : `${name} ${asked ? "has not answered" : failure ? "failed" : read ? "is not quiet" : "is unheard"}`,
  );
  if (question) reasons.push("the person has not answered a question");
  if (said && ![...seats.values()].some(({ read }) => read >= said.n)) {
    reasons.push("no stand-in has read the person's latest entry");
  }
  return reasons;
}
