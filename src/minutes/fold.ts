// All that is known about a meeting is a pure fold over its events.
import { limits } from "../base/limits.ts";
import { sumUsage, type Usage } from "../base/usage.ts";
import type { Verdict } from "../log/entry.ts";
import { type ActionList, amend } from "./actions.ts";
import { type Event, type EventOf, type Header, type Seat, YOU } from "./events.ts";
import { type Citation, withVerdicts } from "./parse/citation.ts";
import { readLines } from "./parse/format-1/lines.ts";
import { endsQuiet } from "./parse/format-1/quiet.ts";

export interface Attendee {
  seat: Seat;
  name: string;
  /** The last entry it had read when it last replied; 0 while it is unheard. */
  read: number;
  quiet: boolean;
  /** The ask that it has yet to answer. */
  asked?: EventOf<"ask">;
  /** How its latest turn failed, if it did. */
  failure?: EventOf<"failure">;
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

export interface Minutes {
  events: Event[];
  /** The question now before the meeting: its topic, or the latest follow-up. */
  topic: string;
  attendees: Map<string, Attendee>;
  used: number;
  granted: number;
  /** The `session:` and `peer:` seats that the person has allowed. */
  guests: Set<string>;
  /** Grants that someone else's key signed. They allow nothing here. */
  foreignGrants: Set<Event>;
  usage?: Usage;
  evidence: Evidence[];
  failures: EventOf<"failure">[];
  /** The unanswered question to the person, and their latest entry. */
  question?: EventOf<"ask">;
  said?: EventOf<"person">;
  /** The approval that was last asked for and not given, and the person's latest yes or no. */
  pause?: EventOf<"pause">;
  answer?: EventOf<"grant"> | EventOf<"declined">;
  /** The `n` of the latest stop. */
  stopped: number;
  /** Present while the meeting is closed. */
  summary?: EventOf<"summary">;
  damaged?: Event;
}

export function blankMinutes({ topic, seats, rounds }: Header): Minutes {
  const minutes: Minutes = {
    events: [],
    topic,
    attendees: new Map(),
    used: 0,
    granted: Math.min(rounds, limits.rounds),
    guests: new Set(),
    foreignGrants: new Set(),
    evidence: [],
    failures: [],
    stopped: 0,
  };
  for (const seat of seats) addSeat(minutes, seat);
  return minutes;
}

function addSeat({ attendees }: Minutes, seat: Seat): void {
  attendees.set(seat.name, { seat, name: seat.name, read: 0, quiet: false, actions: new Map(), unreadable: [] });
}

/** One step of the fold. `isSigned` says whether a grant is really this person's. */
export function record(minutes: Minutes, event: Event, isSigned: (grant: EventOf<"grant">) => boolean): void {
  minutes.events.push(event);
  minutes.usage = sumUsage(minutes.usage, event.usage);
  switch (event.kind) {
    case "ask":
      recordAsk(minutes, event);
      break;
    case "reply":
      recordReply(minutes, event);
      break;
    case "failure":
      recordFailure(minutes, event);
      break;
    case "person":
      minutes.said = event;
      minutes.question = undefined;
      break;
    case "pause":
      minutes.pause = event;
      break;
    case "grant":
      if (isSigned(event)) recordGrant(minutes, event);
      else minutes.foreignGrants.add(event);
      break;
    case "declined":
      minutes.answer = event;
      break;
    case "stop":
      minutes.stopped = event.n;
      break;
    case "summary":
      minutes.summary = event;
      minutes.question = undefined;
      minutes.pause = undefined;
      break;
    case "damaged":
      minutes.damaged ??= event;
  }
  if ("cap" in event && event.cap !== undefined) minutes.granted = Math.min(minutes.granted, event.cap);
}

function recordAsk(minutes: Minutes, ask: EventOf<"ask">): void {
  if (ask.reopens !== undefined) {
    minutes.topic = ask.reopens;
    minutes.summary = undefined;
    for (const attendee of minutes.attendees.values()) attendee.quiet = false;
  }
  const speakers = ask.to.flatMap((name) => minutes.attendees.get(name) ?? []);
  for (const speaker of speakers) {
    speaker.asked = ask;
    speaker.quiet = false;
  }
  if (speakers.length) minutes.pause = undefined;
  if (ask.to.includes(YOU)) minutes.question = ask;
  // Each ask carries the total, so that deleting an earlier one gives no rounds back.
  minutes.used = Math.max(minutes.used + speakers.length, ask.used ?? 0);
}

function recordReply(minutes: Minutes, reply: EventOf<"reply">): void {
  const speaker = minutes.attendees.get(reply.from);
  if (!speaker) return;
  endTurn(speaker, reply);
  const { citations, actions, unreadable } = readLines(reply.text, speaker.name, [...minutes.attendees.keys()]);
  speaker.read = Math.max(speaker.read, reply.replyTo ?? 0);
  speaker.quiet = !reply.cut && !speaker.asked && endsQuiet(reply.text);
  speaker.failure = undefined;
  speaker.unreadable = unreadable;
  const changes = amend(speaker.actions, speaker.name, reply.n, actions);
  reply.recorded = { evidence: withVerdicts(citations, reply.evidence), changes, unreadable };

  const { n, commit, byGuest } = reply;
  for (const cited of reply.recorded.evidence) {
    minutes.evidence.push({ ...cited, seat: speaker.name, n, commit, byGuest });
  }
}

function recordFailure(minutes: Minutes, failure: EventOf<"failure">): void {
  const speaker = minutes.attendees.get(failure.failed);
  if (!speaker) return;
  endTurn(speaker, failure);
  speaker.failure = failure;
  speaker.quiet = false;
  minutes.failures.push(failure);
}

function recordGrant(minutes: Minutes, event: EventOf<"grant">): void {
  minutes.granted = Math.max(minutes.granted, event.grant.rounds);
  minutes.answer = event;
  minutes.pause = undefined;
  for (const guest of event.grant.guests) minutes.guests.add(guest);
}

/** A late answer to an earlier ask, as after a laptop's sleep, does not end the turn that is running now. */
function endTurn(speaker: Attendee, { replyTo, n }: { replyTo?: number; n: number }): void {
  const { asked } = speaker;
  if (asked && (replyTo ?? n) >= (asked.was ?? asked.n)) speaker.asked = undefined;
}
