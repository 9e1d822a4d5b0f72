// All that is known about a meeting is a pure fold over its events.
import { limits } from "../base/limits.ts";
import { dollarsOf, sumUsage, type Usage } from "../base/usage.ts";
import type { ActionList } from "./actions.ts";
import { type Asking, type Event, type EventOf, type Header, type Seat, YOU } from "./events.ts";
import { load, readFormat1 } from "./parse/index.ts";
import { type Finding, recordReading } from "./recorded.ts";
import { afterMark, afterReview, type Progress } from "./rollout.ts";

export interface Attendee {
  seat: Seat;
  name: string;
  /** The entry with which it joined; 0 if it was there at the opening. */
  joined: number;
  /** The last entry it had read when it last replied; 0 while it is unheard. */
  read: number;
  quiet: boolean;
  /** The ask that it has yet to answer. */
  asked?: Asking;
  /** How its latest turn failed, if it did. */
  failure?: EventOf<"failure">;
  actions: ActionList;
  /** How many lines of its latest reply could not be read. */
  unreadable: number;
  /** Its agent reports no tokens. */
  unmetered?: true;
  /** Its code as it was at the meeting, and at its latest review. */
  planned?: EventOf<"reply">["code"];
  reviewed?: EventOf<"reply">["code"];
}

export interface Minutes {
  format: Header["discuss"];
  events: Event[];
  /** The question now before the meeting: its topic, or the latest follow-up. */
  topic: string;
  attendees: Map<string, Attendee>;
  used: number;
  granted: number;
  /** In dollars at list price. `each` is what one grant holds. */
  money: { spent: number; granted: number; each: number; estimate?: true };
  /** The `session:` and `peer:` seats that the person has allowed. */
  guests: Set<string>;
  /** Grants that someone else's key signed. They allow nothing here. */
  foreignGrants: Set<Event>;
  usage?: Usage;
  findings: Finding[];
  failures: EventOf<"failure">[];
  /** The unanswered question to the person, and their latest entry. */
  question?: EventOf<"ask">;
  said?: EventOf<"person">;
  /** All that they have said, each with the question that it answered. */
  personsWords: { text: string; question?: string }[];
  /** The approval that was last asked for and not given, and the person's latest yes or no. */
  pause?: EventOf<"pause">;
  answer?: EventOf<"grant"> | EventOf<"declined">;
  /** The `n` of the latest stop. */
  stopped: number;
  /** They have stopped the meeting, and have neither spoken nor approved since. */
  held: boolean;
  /** The first question and each follow-up that has been closed. */
  decisions: { question: string; summary: EventOf<"summary"> }[];
  /** By action id. */
  progress: Map<string, Progress>;
  /** For each summary, the ticked boxes that are on record. */
  boxes: Map<number, Set<string>>;
  /** Present while the meeting is closed. */
  summary?: EventOf<"summary">;
  damaged?: Event;
}

/** A log's front matter is not signed, so it opens with no more than one grant. `grantDollars` is the user's setting. */
export function blankMinutes(header: Header, grantDollars: number = limits.dollars): Minutes {
  const { discuss: format, topic, seats, rounds, dollars = grantDollars } = header;
  const minutes: Minutes = {
    format,
    events: [],
    topic,
    attendees: new Map(),
    used: 0,
    granted: Math.min(rounds, limits.rounds),
    money: { spent: 0, granted: Math.min(dollars, grantDollars), each: grantDollars },
    guests: new Set(),
    foreignGrants: new Set(),
    findings: [],
    failures: [],
    personsWords: [],
    stopped: 0,
    held: false,
    decisions: [],
    progress: new Map(),
    boxes: new Map(),
  };
  for (const seat of seats) addSeat(minutes, seat, 0);
  return minutes;
}

function addSeat({ attendees }: Minutes, seat: Seat, joined: number): void {
  const { name } = seat;
  if (attendees.has(name) || attendees.size >= limits.seats) return;
  attendees.set(name, { seat, name, joined, read: 0, quiet: false, actions: new Map(), unreadable: 0 });
}

/** One step of the fold. `isSigned` says whether a grant is really this person's. */
export function record(minutes: Minutes, event: Event, isSigned: (grant: EventOf<"grant">) => boolean): void {
  minutes.events.push(event);
  minutes.usage = sumUsage(minutes.usage, event.usage);
  minutes.money.spent += dollarsOf(event.usage);
  switch (event.kind) {
    case "ask":
      recordAsk(minutes, event);
      break;
    case "review":
      recordCharge(minutes, event);
      break;
    case "reply":
      recordReply(minutes, event);
      break;
    case "failure":
      recordFailure(minutes, event);
      break;
    case "person":
      recordPerson(minutes, event);
      break;
    case "pause":
      minutes.pause = event;
      break;
    case "grant":
      if (isSigned(event)) recordGrant(minutes, event);
      else minutes.foreignGrants.add(event);
      lowerGrant(minutes, event);
      break;
    case "declined":
      minutes.answer = event;
      break;
    case "stop":
      minutes.stopped = event.n;
      minutes.held = !minutes.summary;
      break;
    case "joined":
      for (const seat of event.joins) addSeat(minutes, seat, event.n);
      break;
    case "summary":
      recordSummary(minutes, event);
      break;
    case "mark":
      recordMarks(minutes, event);
      break;
    case "damaged":
      minutes.damaged ??= event;
  }
}

function recordAsk(minutes: Minutes, ask: EventOf<"ask">): void {
  if (ask.reopens !== undefined) {
    minutes.topic = ask.reopens;
    minutes.summary = undefined;
    for (const attendee of minutes.attendees.values()) attendee.quiet = false;
  }
  for (const speaker of recordCharge(minutes, ask)) speaker.quiet = false;
  if (ask.to.includes(YOU)) minutes.question = ask;
}

/** Returns those who were asked. */
function recordCharge(minutes: Minutes, ask: Asking): Attendee[] {
  const { money } = minutes;
  const speakers = ask.to.flatMap((name) => minutes.attendees.get(name) ?? []);
  for (const speaker of speakers) speaker.asked = ask;
  if (speakers.length) minutes.pause = undefined;
  minutes.used = Math.max(minutes.used + speakers.length, ask.used ?? 0);
  money.spent = Math.max(money.spent, ask.spent ?? 0);
  money.estimate ??= ask.estimate;
  lowerGrant(minutes, ask);
  return speakers;
}

function lowerGrant(minutes: Minutes, { cap, capDollars }: Asking | EventOf<"grant">): void {
  if (cap !== undefined) minutes.granted = Math.min(minutes.granted, cap);
  if (capDollars !== undefined) minutes.money.granted = Math.min(minutes.money.granted, capDollars);
}

function recordReply(minutes: Minutes, reply: EventOf<"reply">): void {
  const speaker = minutes.attendees.get(reply.from);
  if (!speaker) return;
  const context = { speaker: reply.from, seats: [...minutes.attendees.keys()] };
  const isFormat1 = minutes.format === 1 && reply.reading === undefined;
  const reading = isFormat1 ? readFormat1(reply.text, context) : load(reply.reading, reply.text, context);
  const recorded = recordReading(reading, reply, speaker.actions);
  reply.recorded = recorded;
  endTurn(speaker, reply);
  speaker.failure = undefined;
  speaker.unmetered ??= reply.unmetered;

  if (reply.reviewing) {
    // A review that was cut short is due again.
    speaker.reviewed = reply.cut ? undefined : reply.code;
    for (const review of recorded.reviews) {
      minutes.progress.set(review.id, afterReview(minutes.progress.get(review.id) ?? {}, review));
    }
    return;
  }
  speaker.read = Math.max(speaker.read, reply.replyTo ?? 0);
  speaker.quiet = recorded.quiet && !speaker.asked;
  speaker.unreadable = recorded.unreadable;
  speaker.planned ??= reply.code ?? (reply.commit ? { commit: reply.commit } : undefined);
  minutes.findings.push(...recorded.findings);
  // An action in new words is new work, whatever was done under its id before.
  for (const { id, isNew } of recorded.actions) if (isNew) minutes.progress.delete(id);
  if (recorded.actions.some(({ isNew }) => isNew)) speaker.reviewed = undefined;
}

function recordFailure(minutes: Minutes, failure: EventOf<"failure">): void {
  const speaker = minutes.attendees.get(failure.failed);
  if (!speaker) return;
  const { asked } = speaker;
  endTurn(speaker, failure);
  if (failure.refusedUntil && asked && !speaker.asked) minutes.used--;
  // A review that fails takes nothing from the agreement.
  if (asked?.kind === "review") return;
  speaker.failure = failure;
  speaker.quiet = false;
  minutes.failures.push(failure);
}

function recordPerson(minutes: Minutes, said: EventOf<"person">): void {
  const answered = said.remark ? undefined : minutes.question;
  minutes.said = said;
  minutes.personsWords.push({ text: said.text, question: answered?.text });
  if (answered) minutes.question = undefined;
  // Their words end a stop, and with it the need for the approval that was asked for because of it.
  if (minutes.held) minutes.pause = undefined;
  minutes.held = false;
}

function recordGrant(minutes: Minutes, event: EventOf<"grant">): void {
  const { money } = minutes;
  // A grant of format 1 names only rounds.
  const { rounds, guests, dollars = (money.each * rounds) / limits.rounds } = event.grant;
  minutes.granted = Math.max(minutes.granted, rounds);
  money.granted = Math.max(money.granted, dollars);
  minutes.answer = event;
  minutes.pause = undefined;
  minutes.held = false;
  for (const guest of guests) minutes.guests.add(guest);
}

function recordSummary(minutes: Minutes, summary: EventOf<"summary">): void {
  minutes.decisions.push({ question: minutes.topic, summary });
  minutes.boxes.set(summary.n, new Set(summary.done));
  minutes.summary = summary;
  minutes.question = undefined;
  minutes.pause = undefined;
  minutes.held = false;
}

function recordMarks({ progress, boxes }: Minutes, { marks, ref }: EventOf<"mark">): void {
  for (const { id, done, box } of marks) {
    progress.set(id, afterMark(progress.get(id) ?? {}, done, ref));
    if (box !== undefined) boxes.get(box)?.[done ? "add" : "delete"](id);
  }
}

/** A late answer to an earlier ask, as after a laptop's sleep, does not end the turn that is running now. */
function endTurn(speaker: Attendee, { replyTo, n }: { replyTo?: number; n: number }): void {
  const { asked } = speaker;
  if (asked && (replyTo ?? n) >= (asked.was ?? asked.n)) speaker.asked = undefined;
}
