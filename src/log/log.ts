import { readFileSync, type Stats, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../base/limits.ts";
import { codeOf, messageOf, Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { Contents } from "./contents.ts";
import type { Draft, Entry, Header } from "./entry.ts";
import { escapeText } from "./escape.ts";
import { appendIfUnchanged, locked, stampOf, unwritable } from "./file.ts";
import { createLogFile } from "./folder.ts";
import { formatEntry } from "./format.ts";
import { decode, formatHeader } from "./header.ts";

/** While an editor saves, the file can be missing or empty for this long. */
const SAVING_MS = 400;
/** An append waits no longer than this for the person to stop typing. */
const TYPING_MS = 15_000;
/** After an editor's save, new entries wait this long for any other process to restore what only it had seen. */
const RESTORING_MS = 300;

/** One meeting's file, shared with other processes and with the person's editor. */
export class Log {
  /** Empty until a new log's first append. */
  path = "";
  size = 0;
  #folder = "";
  #contents: Contents;
  #stamp = "";
  #changedAt = 0;
  #heldUntil = 0;
  #patienceMs = TYPING_MS;

  private constructor(header: Header) {
    this.#contents = new Contents(header);
  }

  /** A log whose file is made by its first append, so that a refused opening leaves nothing behind. */
  static draft(folder: string, header: Header): Log {
    const log = new Log(header);
    log.#folder = folder;
    return log;
  }

  static async open(path: string): Promise<Log> {
    const log = new Log({ discuss: 1, id: "", topic: "", rounds: 0, seats: [] });
    log.path = path;
    await log.read();
    return log;
  }

  get header(): Header {
    return this.#contents.header;
  }

  get entries(): readonly Entry[] {
    return this.#contents.entries;
  }

  /** Catches up with the file. Costs one `stat` if nobody else has written. */
  async read(): Promise<void> {
    for (const started = Date.now(); this.path; await sleep(50)) {
      try {
        return this.#read();
      } catch (error) {
        if (Date.now() - started > SAVING_MS || this.size > limits.logBytes) throw error;
      }
    }
  }

  #read(): void {
    let stats: Stats;
    let bytes: Buffer;
    try {
      stats = statSync(this.path);
      if (stampOf(stats) === this.#stamp) return;
      this.size = stats.size;
      if (!stats.isFile()) throw new Error("it is not a file");
      if (stats.size > limits.logBytes) throw new Error("it is over the limit of 50 MB");
      bytes = readFileSync(this.path);
    } catch (error) {
      const cause = codeOf(error) === "ENOENT" ? "it is not there" : messageOf(error);
      throw new Refusal(`The log ${this.path} cannot be read: ${cause}. Restore it, or open a new meeting.`);
    }
    this.#contents.load(decode(bytes), this.path);
    this.#stamp = stampOf(stats);
    this.#changedAt = Math.min(stats.mtimeMs, Date.now());
    // An append leaves the file as old as its last entry.
    const edited = this.#changedAt - Date.parse(this.entries.at(-1)?.at ?? "") > 20;
    if (edited) this.#heldUntil = this.#changedAt + RESTORING_MS;
  }

  /** For a process that is about to exit: from now on, appends do not wait for the person's editor. */
  stopWaitingForEditor(): void {
    this.#patienceMs = 0;
  }

  /** Milliseconds until the file is due to be mended, or undefined where it is in order. */
  get mendIn(): number | undefined {
    const { settleMs } = this.#contents;
    return settleMs && Math.max(0, this.#changedAt + settleMs - Date.now());
  }

  /**
   * Appends what `decide` returns. It runs under the lock, after the file has been read and mended, so what it sees
   * is what its entries will follow. It may run more than once.
   */
  async append(decide: () => Draft[]): Promise<Entry[]> {
    if (!this.path) this.#create();
    for (const started = Date.now(); ; ) {
      await this.read();
      const patient = Date.now() - started < this.#patienceMs;
      const ready = !(patient && this.mendIn);
      const entries = ready && (await locked(this.path, () => this.#tryAppend(decide, patient)));
      if (entries) return entries;
      await sleep(25);
    }
  }

  #tryAppend(decide: () => Draft[], patient: boolean): Entry[] | undefined {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (!stats || stampOf(stats) !== this.#stamp) return undefined;
    if (this.mendIn !== undefined) {
      // Another call may have read new typing while this one waited for the lock.
      if ((patient && this.mendIn) || !this.#write(this.#contents.mending())) return undefined;
      this.#heldUntil = Date.now() + RESTORING_MS;
    }
    const entries = decide().map(this.#contents.numbering());
    if (!entries.length) return [];
    if (patient && Date.now() < this.#heldUntil) return undefined;
    return this.#write(this.#contents.separator + entries.map(formatEntry).join(""));
  }

  #write(text: string): Entry[] | undefined {
    const bytes = Buffer.from(text);
    if (this.size + bytes.length > limits.logBytes) {
      throw new Refusal(`The log ${this.path} has reached its limit of 50 MB. Open a new meeting.`);
    }
    const after = appendIfUnchanged(this.path, this.#stamp, bytes);
    if (!after) return undefined;
    this.size += bytes.length;
    const entries = this.#contents.appended(text);
    const alone = after.size === this.size;
    if (!alone) this.#contents.markPossiblyLost(entries);
    this.#stamp = alone ? stampOf(after) : "";
    return entries;
  }

  #create(): void {
    const text = `${formatHeader(this.header)}\n# ${escapeText(oneLine(this.header.topic))}\n`;
    try {
      this.path = createLogFile(this.#folder, this.header.topic, text);
    } catch (error) {
      throw unwritable(this.#folder, error);
    }
  }
}
