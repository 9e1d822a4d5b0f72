import { EventEmitter } from "node:events";
import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Usage } from "../base/usage.ts";
import type { Entry } from "../log/entry.ts";
import { stampAt } from "../log/file.ts";
import { damaged } from "../log/header.ts";
import { Log } from "../log/log.ts";
import { decode, type Event, encode, type NewEvent } from "../minutes/events.ts";
import { blankMinutes, type Minutes, record } from "../minutes/fold.ts";
import { type View, viewOf } from "../minutes/view.ts";
import { isRunning } from "./running.ts";
import { isSigned } from "./signature.ts";

/** A watched log is polled: the system's own notices end when an editor replaces the file, or its folder is deleted. */
const POLL_MS = 100;

/** A log and the fold over it. */
export class Meeting extends EventEmitter<{
  /** It has read or written, whether or not anything is new. */
  change: [];
  /** Another process has written a summary, or the log is gone. */
  "closed elsewhere": [];
}> {
  readonly log: Log;
  /** What a facilitator that we run has spent, and no entry carries yet. Its next ask, pause or summary does. */
  unlogged?: Usage;
  /** For a front that does not put back a log which the person deletes. */
  staysDeleted = false;
  #fold?: { minutes: Minutes; entries: readonly Entry[] };
  #watcher?: NodeJS.Timeout;
  #mendTimer?: NodeJS.Timeout;
  /** Summaries up to this entry are already known here. */
  #knownUpTo: number;

  constructor(log: Log) {
    super();
    this.log = log;
    this.#knownUpTo = this.lastNumber;
    this.setMaxListeners(0);
  }

  static async open(path: string): Promise<Meeting> {
    const log = await Log.open(path);
    if (log.header.seats.length > limits.seats) {
      throw new Refusal(
        `The log ${path} lists more than ${limits.seats} seats, which is the limit. Open a new meeting.`,
      );
    }
    const meeting = new Meeting(log);
    meeting.#refuseIfDamaged();
    return meeting;
  }

  /** Empty until a new meeting's first entry. */
  get path(): string {
    return this.log.path;
  }

  get lastNumber(): number {
    return this.log.entries.at(-1)?.n ?? 0;
  }

  /** The meeting as of the last read. */
  get view(): View {
    return viewOf(this.#minutes, isRunning);
  }

  /** Only the entries that are new since the last look are folded. An edit replaces the array, and starts afresh. */
  get #minutes(): Minutes {
    const { header, entries } = this.log;
    if (this.#fold?.entries !== entries) this.#fold = { minutes: blankMinutes(header, userConfig().dollars), entries };
    const { minutes } = this.#fold;
    for (const entry of entries.slice(minutes.events.length)) {
      record(minutes, decode(entry), (event) => isSigned(header, event));
    }
    return minutes;
  }

  #refuseIfDamaged(): void {
    const n = this.#minutes.damaged?.n;
    if (n !== undefined) throw damaged(this.path, `the comment of entry ${n} cannot be read`, "Undo that edit");
  }

  async #useLog<T>(use: () => Promise<T>): Promise<T> {
    const { isGone } = this.log;
    this.log.isHeld = this.#watcher !== undefined && !this.staysDeleted;
    try {
      return await use();
    } catch (error) {
      if (this.log.isGone && !isGone) {
        this.emit("closed elsewhere");
        this.changed();
      }
      throw error;
    }
  }

  async read(): Promise<void> {
    await this.#useLog(() => this.log.read());
    this.#refuseIfDamaged();
    this.changed();
  }

  /** Appends what `decide` returns, having run it under the log's lock. It may throw a Refusal. */
  async append(decide: (view: View) => NewEvent[]): Promise<Event[]> {
    let carried: Usage | undefined;
    const drafts = () => {
      this.#refuseIfDamaged();
      const events = decide(this.view);
      const facilitators = events.find(({ kind }) => kind === "ask" || kind === "summary" || kind === "pause");
      carried = facilitators && this.unlogged;
      return events.map((event) => encode(carried && event === facilitators ? { ...event, usage: carried } : event));
    };
    const entries = await this.#useLog(() => this.log.append(drafts));
    if (carried && this.unlogged === carried) this.unlogged = undefined;
    const events = entries.map(decode);
    this.#knownUpTo = events.find(({ kind }) => kind === "summary")?.n ?? this.#knownUpTo;
    this.changed();
    return events;
  }

  /** Tells the listeners. It never throws. */
  changed(): void {
    const { mendIn } = this.log;
    clearTimeout(this.#mendTimer);
    // A failure here is met again, and reported, by the next call that needs the log.
    const mend = () => this.append(() => []).catch(() => {});
    try {
      // Nobody is listening in a closed meeting, so the person's notes at its end are left as they are.
      const isDue = mendIn !== undefined && !this.log.isGone && (this.log.hasLost || !this.#minutes.summary);
      if (this.#watcher && isDue) this.#mendTimer = setTimeout(mend, mendIn).unref();
      const closedAt = this.#minutes.summary?.n ?? 0;
      if (closedAt > this.#knownUpTo) {
        this.#knownUpTo = closedAt;
        this.emit("closed elsewhere");
      }
      this.emit("change");
    } catch (error) {
      // An append that has been written must not look as if it failed, or it would be written again.
      console.error(error);
    }
  }

  /** Follows the file: others' entries are read, the person's typing is closed, and what was lost is restored. */
  watch(): void {
    if (!this.path || this.#watcher) return;
    let seen: string | undefined;
    this.#watcher = setInterval(() => {
      const stamp = stampAt(this.path);
      const isDue = stamp ? stamp !== seen : !this.log.isGone;
      seen = stamp;
      if (isDue) this.read().catch(() => {});
    }, POLL_MS);
  }

  async unwatch(): Promise<void> {
    clearInterval(this.#watcher);
    this.#watcher = undefined;
    clearTimeout(this.#mendTimer);
  }

  /** Resolves once `done` holds, the signal aborts, or the log is gone. */
  until(done: (view: View) => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!signal.aborted && !this.log.isGone && !done(this.view)) return;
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
