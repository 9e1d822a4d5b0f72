import { Refusal } from "../base/refusal.ts";
import { count, firstBytes } from "../base/text.ts";
import { idOf } from "../log/entry.ts";
import { type Event, isSpoken } from "../minutes/events.ts";
import { sharedText, transcribe } from "../minutes/transcript.ts";
import type { Call } from "./active.ts";
import type { Meeting } from "./meeting.ts";

/** Hosts put a longer result in a file, which the facilitator may not open. */
const MOST_BYTES = 40_000;

type Room = Pick<Call, "mostBytes">;

export const roomIn = ({ mostBytes = MOST_BYTES }: Room): number => Math.min(mostBytes, MOST_BYTES);

/** The entries of one log that this server's facilitator has yet to be shown. */
export class Unread {
  readonly #meeting: Meeting;
  /** The text of each entry, as it was when it was shown. */
  readonly #shown = new Map<string, string>();
  /** An entry too long for one result, and how much of it has been shown. */
  #partly?: { event: Event; length: number };
  /** How many of these events need no second look. An edit to the log replaces the array. */
  #caughtUp?: { events: Event[]; count: number };

  /** What was there before this server came is history, which `status` gives on request. */
  constructor(meeting: Meeting) {
    this.#meeting = meeting;
    // But no facilitator has acted on what the person said after the last one left.
    const { events } = meeting.view;
    const acted = events.findLastIndex(({ kind }) => kind === "ask" || kind === "summary");
    this.markRead(events.filter(({ kind }, i) => i <= acted || kind !== "person"));
  }

  markRead(events: Event[]): void {
    for (const event of events) this.#shown.set(idOf(event), sharedText(event));
  }

  get hasWordFromPerson(): boolean {
    return this.#all().some(({ kind }) => kind === "person");
  }

  /** Whether the person has said yes after saying no, and the facilitator has acted only on the no. */
  get hasLateYes(): boolean {
    const { answer, events } = this.#meeting.view;
    if (answer?.kind !== "grant" || this.#shown.has(idOf(answer))) return false;
    const lastStep = events.findLast((event) => event !== answer && ["ask", "declined", "grant"].includes(event.kind));
    return lastStep?.kind === "declined" && lastStep.n < answer.n;
  }

  /** Replies that nobody reads are money wasted, so no more are bought until these have been. */
  refuseIfBehind(room: Room): void {
    const replies = this.#all().filter(({ kind }) => kind === "reply");
    const bytes = replies.reduce((sum, event) => sum + Buffer.byteLength(sharedText(event)), 0);
    if (bytes <= roomIn(room)) return;
    const behind = count(replies.length, "long reply", "long replies");
    throw new Refusal(
      `Nothing was sent: you have yet to read ${behind}. Call status() until it has no more, and ask for shorter replies.`,
    );
  }

  /** Entries that are new, or have been edited since they were shown. */
  #all(): Event[] {
    const { events } = this.#meeting.view;
    const from = this.#caughtUp?.events === events ? this.#caughtUp.count : 0;
    const unread = events
      .slice(from)
      .filter((event) => this.#shown.get(idOf(event)) !== sharedText(event) && isSpoken(event));
    this.#caughtUp = { events, count: unread[0] ? events.indexOf(unread[0], from) : events.length };
    return unread;
  }

  /** As many of the entries as one result can hold, which from now on count as read. */
  take(call: Room, events = this.#all()): string[] {
    const { seats } = this.#meeting.view;
    const taken: string[] = [];
    let room = roomIn(call);
    for (const event of events) {
      const more = `More entries follow: call status({since: ${event.n}}).`;
      const from = this.#partly?.event === event ? this.#partly.length : 0;
      const rest = transcribe(event, seats).slice(from);
      const text = firstBytes(rest, room);
      if (text !== rest && taken.length) return [...taken, more];
      taken.push(from ? `[${event.from}] #${event.n}\n(continued) ${text}` : text);
      this.#partly = text === rest ? undefined : { event, length: from + text.length };
      if (this.#partly) return [...taken, `That entry goes on. ${more}`];
      room -= Buffer.byteLength(text);
      this.markRead([event]);
    }
    return taken;
  }
}
