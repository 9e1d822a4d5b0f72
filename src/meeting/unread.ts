import { idOf } from "../log/entry.ts";
import { type Event, isSpoken } from "../minutes/events.ts";
import { transcribe } from "../minutes/transcript.ts";
import type { Meeting } from "./meeting.ts";

/** Hosts put a longer result in a file, which the facilitator may not open. */
const MOST_CHARACTERS = 40_000;

/** The entries of one log that this server's facilitator has yet to be shown. */
export class Unread {
  readonly #meeting: Meeting;
  /** The text of each entry, as it was when it was shown. */
  readonly #shown = new Map<string, string>();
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
    for (const event of events) this.#shown.set(idOf(event), event.text);
  }

  get hasWordFromPerson(): boolean {
    return this.#all().some(({ kind }) => kind === "person");
  }

  /** Entries that are new, or have been edited since they were shown. */
  #all(): Event[] {
    const { events } = this.#meeting.view;
    const from = this.#caughtUp?.events === events ? this.#caughtUp.count : 0;
    const unread = events.slice(from).filter((event) => this.#shown.get(idOf(event)) !== event.text && isSpoken(event));
    this.#caughtUp = { events, count: unread[0] ? events.indexOf(unread[0], from) : events.length };
    return unread;
  }

  /** As many of the entries as one result can hold, which from now on count as read. */
  take(events = this.#all()): string[] {
    const { seats } = this.#meeting.view;
    const taken: string[] = [];
    let room = MOST_CHARACTERS;
    for (const event of events) {
      const text = transcribe(event, seats);
      if (text.length > room && taken.length)
        return [...taken, `More entries follow: call status({since: ${event.n}}).`];
      taken.push(text.length > room ? shorten(text) : text);
      room -= text.length;
      this.markRead([event]);
    }
    return taken;
  }
}

const shorten = (text: string): string =>
  `${text.slice(0, MOST_CHARACTERS * 0.7)}\n(The middle of this long entry is only in the log.)\n${text.slice(-MOST_CHARACTERS * 0.3)}`.toWellFormed();
