import { EventEmitter } from "node:events";
import { hostname } from "node:os";
import { limits } from "../base/limits.ts";
import { codeOf, Refusal } from "../base/refusal.ts";
import type { Usage } from "../base/usage.ts";
import { DISCUSS, type Draft, type Entry, FACILITATOR, SUMMARY } from "../log/entry.ts";
import { Log } from "../log/log.ts";
import { blankMinutes, type Minutes, record, type SeatMinutes } from "../minutes/fold.ts";
import { isSigned } from "./signature.ts";

/** A log and the fold over it. */
export class Meeting extends EventEmitter<{
  /** It has read or written, whether or not anything is new. */
  change: [];
  /** Another process has written a summary. */
  "closed elsewhere": [];
}> {
  readonly log: Log;
  /** What a facilitator that we run has spent, and no entry carries yet. Its next ask, pause or summary does. */
  unlogged?: Usage;
  #fold?: { minutes: Minutes; entries: readonly Entry[]; count: number };
  #watcher?: Promise<{ close(): Promise<void> } | undefined>;
  #mendTimer?: NodeJS.Timeout;
  /** A summary up to this entry is no news. */
  #closedAt: number;

  constructor(log: Log) {
    super();
    this.log = log;
    this.#closedAt = log.entries.at(-1)?.n ?? 0;
    this.setMaxListeners(0);
  }

  static async open(path: string): Promise<Meeting> {
    const log = await Log.open(path);
    if (log.header.seats.length > limits.seats) {
      throw new Refusal(
        `The log ${path} lists more than ${limits.seats} seats, which is the limit. Open a new meeting.`,
      );
    }
    return new Meeting(log);
  }

  /** As of the last read. Only entries that are new since the last look are folded. */
  get minutes(): Minutes {
    const { header, entries } = this.log;
    if (this.#fold?.entries !== entries) this.#fold = { minutes: blankMinutes(header), entries, count: 0 };
    const fold = this.#fold;
    for (const entry of entries.slice(fold.count)) {
      record(fold.minutes, entry, (note) => isSigned(header, note));
      fold.count++;
    }
    return fold.minutes;
  }

  async read(): Promise<void> {
    await this.log.read();
    this.changed();
  }

  /** Appends what `decide` returns, having run it under the log's lock. It may throw a Refusal. */
  async append(decide: (minutes: Minutes) => Draft[]): Promise<Entry[]> {
    let carried: Usage | undefined;
    const entries = await this.log.append(() => {
      const drafts = decide(this.minutes);
      const own = drafts.find(({ from, pause }) => from === FACILITATOR || from === SUMMARY || pause);
      carried = own && this.unlogged;
      return drafts.map((draft) => (carried && draft === own ? { ...draft, usage: carried } : draft));
    });
    if (carried && this.unlogged === carried) this.unlogged = undefined;
    this.#closedAt = entries.find(({ from }) => from === SUMMARY)?.n ?? this.#closedAt;
    this.changed();
    return entries;
  }

  /** Tells the listeners. It never throws. */
  changed(): void {
    const { mendIn } = this.log;
    clearTimeout(this.#mendTimer);
    // A failure here is met again, and reported, by the next call that needs the log.
    const mend = () => this.append(() => []).catch(() => {});
    if (this.#watcher && mendIn !== undefined) this.#mendTimer = setTimeout(mend, mendIn).unref();
    try {
      const closedAt = this.minutes.summary?.n ?? 0;
      if (closedAt > this.#closedAt) {
        this.#closedAt = closedAt;
        this.emit("closed elsewhere");
      }
      this.emit("change");
    } catch (error) {
      // An append that has been written must not look as if it failed, or it would be written again.
      console.error(error);
    }
  }

  /** Follows the file: others' entries are read, the person's typing is closed, and what was saved over is restored. */
  watch(): void {
    if (!this.log.path) return;
    const read = () => this.read().catch(() => {});
    this.#watcher ??= import("chokidar")
      .then(({ watch }) =>
        watch(this.log.path, { ignoreInitial: true }).on("all", read).on("ready", read).on("error", read),
      )
      .catch((error) => void console.error(error));
  }

  async unwatch(): Promise<void> {
    const watcher = this.#watcher;
    this.#watcher = undefined;
    clearTimeout(this.#mendTimer);
    await (await watcher)?.close();
  }

  /** Resolves once `done` holds or the signal aborts. */
  until(done: (minutes: Minutes) => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!signal.aborted && !done(this.minutes)) return;
        clearInterval(timer);
        this.off("change", check);
        signal.removeEventListener("abort", check);
        resolve();
      };
      // Another server's death changes no file, so it has to be looked for.
      const timer = setInterval(() => this.read().catch(check), 1000);
      this.on("change", check);
      signal.addEventListener("abort", check);
      check();
    });
  }
}

/** This process's turns that are over, even if the person has since deleted the entries that ended them. */
const endedTurns = new Set<string>();

export const markEnded = (seat: string, ask: Entry): void => void endedTurns.add(`${ask.at} ${seat}`);

/** Whether a seat is in mid-turn, here or in another process that is still alive. */
export function isSpeaking({ name, asked }: SeatMinutes): boolean {
  if (!asked?.owner || endedTurns.has(`${asked.at} ${name}`)) return false;
  const { pid, host, deadline } = asked.owner;
  if (host !== hostname()) return Date.now() < Date.parse(deadline);
  // Our own turns always end in an entry, but an earlier process may have had our pid.
  if (pid === process.pid) return Date.parse(asked.at) >= Math.floor(performance.timeOrigin);
  return Date.now() < Date.parse(deadline) && pid > 0 && isAlive(pid);
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === "EPERM";
  }
}

export const speaking = ({ seats }: Minutes): SeatMinutes[] => [...seats.values()].filter(isSpeaking);

export const failureNote = (seat: string, ask: Entry, cause: string): Draft => ({
  from: DISCUSS,
  text: `${seat} failed: ${cause}`,
  failed: seat,
  replyTo: ask.n,
});

/** Notes for the turns whose server died before it could write their end. */
export const interruptedTurns = ({ seats }: Minutes): Draft[] =>
  [...seats.values()].flatMap((seat) =>
    seat.asked && !isSpeaking(seat)
      ? failureNote(seat.name, seat.asked, "its turn was interrupted when its server ended.")
      : [],
  );
