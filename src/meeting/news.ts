import { type Entry, FACILITATOR, idOf, isSpoken, SUMMARY, YOU } from "../log/entry.ts";
import type { Log } from "../log/log.ts";
import { transcribe } from "../minutes/words.ts";

/** Hosts put a longer result in a file, which the facilitator may not open. */
const MOST_CHARACTERS = 40_000;

/** What the facilitator of this server has been shown of one log. */
export class News {
  readonly #log: Log;
  readonly #shown = new Map<string, string>();
  /** How far into these entries there is nothing left to show. An edit replaces the array. */
  #caughtUp?: { entries: readonly Entry[]; count: number };

  /** What was there before this server came is history, which `status` gives on request. */
  constructor(log: Log) {
    this.#log = log;
    // But no facilitator has acted on what the person said after the last one left.
    const acted = log.entries.findLastIndex(({ from }) => from === FACILITATOR || from === SUMMARY);
    this.markShown(log.entries.filter(({ from }, i) => i <= acted || from !== YOU));
  }

  markShown(entries: readonly Entry[]): void {
    for (const entry of entries) this.#shown.set(idOf(entry), entry.text);
  }

  get hasWordFromPerson(): boolean {
    return this.#unshown().some(({ from }) => from === YOU);
  }

  /** Entries that are new, or have been edited since they were shown. */
  #unshown(): Entry[] {
    const { entries } = this.#log;
    const from = this.#caughtUp?.entries === entries ? this.#caughtUp.count : 0;
    const unshown = entries
      .slice(from)
      .filter((entry) => this.#shown.get(idOf(entry)) !== entry.text && isSpoken(entry));
    this.#caughtUp = { entries, count: unshown[0] ? entries.indexOf(unshown[0], from) : entries.length };
    return unshown;
  }

  /** As many of the entries as one result can hold, which from now on count as shown. */
  tell(entries = this.#unshown()): string[] {
    const names = this.#log.header.seats.map(({ name }) => name);
    const told: string[] = [];
    let room = MOST_CHARACTERS;
    for (const entry of entries) {
      const text = transcribe(entry, names);
      if (text.length > room && told.length) return [...told, `More entries follow: call status({since: ${entry.n}}).`];
      told.push(text.length > room ? shorten(text) : text);
      room -= text.length;
      this.markShown([entry]);
    }
    return told;
  }
}

const shorten = (text: string): string =>
  `${text.slice(0, MOST_CHARACTERS * 0.7)}\n(The middle of this long entry is only in the log.)\n${text.slice(-MOST_CHARACTERS * 0.3)}`.toWellFormed();
