import { existsSync, readFileSync, type Stats, statSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { limits } from "../base/limits.ts";
import { codeOf, messageOf, Refusal } from "../base/refusal.ts";
import { statePath } from "../base/state.ts";
import { printable } from "../base/text.ts";
import { expireDeleted } from "./cards.ts";
import { Contents } from "./contents.ts";
import { Copy } from "./copy.ts";
import { calledIn, createLogFile, putBack } from "./create.ts";
import type { Draft, Entry, Header } from "./entry.ts";
import { appendIfUnchanged, locked, stampAt, stampOf, tryLockToRead, unwritable } from "./file.ts";
import { formatEntry, parseEntries } from "./format.ts";
import { advance, blankGlance, type Glance } from "./glance.ts";
import { decode, parseHeader } from "./header.ts";
import { formatLog } from "./whole.ts";

/** While an editor saves, the file can be missing or empty for this long. */
const SAVING_MS = 400;
/** A file that has been empty for this long is not being saved any more. */
const EMPTY_MS = 2000;
/** An append waits no longer than this for the person to stop typing. */
const TYPING_MS = 15_000;

/** The file has nothing, or only a part of its front matter: it is being saved, or a crash cut that short. */
class Emptied extends Refusal {}

/** One meeting's file, shared with other processes and with the person's editor. */
export class Log {
  /** Empty until a new log's first append. */
  path = "";
  size = 0;
  /** Set by a server that holds the meeting: a log that is deleted is then put back. */
  isHeld = false;
  /** At the last read the file was missing, and was not put back. */
  isGone = false;
  /** Why the copy is not being kept, and what to do about it. */
  copyProblem?: string;
  #folder = "";
  #contents: Contents;
  #stamp = "";
  #changedAt = 0;
  #openCopy?: Copy;
  #glanced?: { glance: Glance; entries: readonly Entry[]; count: number };
  #emptied?: { stamp: string; since: number };
  #hasAppended = false;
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

  static #at(path: string): Log {
    const log = new Log({ discuss: 1, id: "", topic: "", rounds: 0, seats: [] });
    log.path = path;
    return log;
  }

  /** Also gives back what a stale save or a crash has taken. A log that lacks nothing is not written to. */
  static async open(path: string): Promise<Log> {
    const log = Log.#at(path);
    await log.read();
    // Where the person is in mid-sentence, or the file is read-only, the copy still supplies the entries.
    if (log.hasLost && (log.mendIn ?? 0) < SAVING_MS) await log.append(() => []).catch(() => {});
    return log;
  }

  /** As `open`, but waits for nothing. While another process has the lock, it is left to that one to write. */
  static glanceAt(path: string): Glance {
    const log = Log.#at(path);
    const release = tryLockToRead(path);
    try {
      log.#load();
      if (release) log.#keep();
      if (release && log.hasLost && !log.mendIn) log.#mend();
    } catch (error) {
      if (!log.header.id) throw error;
    } finally {
      release?.();
    }
    return log.#glance;
  }

  get #copy(): Copy {
    this.#openCopy ??= new Copy(this.path);
    return this.#openCopy;
  }

  get #glance(): Glance {
    const { path, header, entries } = this;
    if (this.#glanced?.entries !== entries) this.#glanced = { glance: blankGlance(path, header), entries, count: 0 };
    for (const entry of entries.slice(this.#glanced.count)) advance(this.#glanced.glance, entry);
    this.#glanced.count = entries.length;
    return this.#glanced.glance;
  }

  /** Whether some of its entries are missing from the file. */
  get hasLost(): boolean {
    return this.#contents.hasLost;
  }

  get header(): Header {
    return this.#contents.header;
  }

  get entries(): readonly Entry[] {
    return this.#contents.entries;
  }

  /** Catches up with the file. Costs one `stat` if nobody else has written. */
  async read(): Promise<void> {
    for (let started = Date.now(); this.path; await sleep(50)) {
      try {
        if (stampOf(this.#stat()) !== this.#stamp) await locked(this.path, () => this.#catchUp(), tryLockToRead);
        this.isGone = false;
        return;
      } catch (error) {
        if (this.size > limits.logBytes) throw error;
        if (error instanceof Emptied || Date.now() - started <= SAVING_MS) continue;
        // Where the whole project is gone, it was moved or removed on purpose.
        const mayPutBack = this.isHeld && !existsSync(this.path) && existsSync(calledIn(this.path));
        if (mayPutBack && putBack(this.path)) {
          started = Date.now();
          continue;
        }
        this.isGone = !existsSync(this.path);
        throw error;
      }
    }
  }

  #unreadable(error: unknown): Refusal {
    const start = `The log ${this.path} cannot be read`;
    if (codeOf(error) !== "ENOENT")
      return new Refusal(`${start}: ${messageOf(error)}. Restore it, or open a new meeting.`);
    const step = this.#copy.exists
      ? "If it was moved, give its new path. Naming the old one puts it back"
      : "Open a new meeting";
    return new Refusal(`${start}: it is not there. ${step}.`);
  }

  #stat(): Stats {
    try {
      const stats = statSync(this.path);
      if (!stats.isFile()) throw new Error("it is not a file");
      if (stats.size <= limits.logBytes) return stats;
      this.size = stats.size;
      throw new Error("it is over the limit of 50 MB");
    } catch (error) {
      throw this.#unreadable(error);
    }
  }

  #text(): string {
    try {
      return decode(readFileSync(this.path));
    } catch (error) {
      throw this.#unreadable(error);
    }
  }

  #catchUp(): void {
    this.#load();
    this.#keep();
  }

  #load(): void {
    let kept = this.#copy.read();
    try {
      let stats = this.#stat();
      let text = this.#text();
      if (this.#refillIfEmptied(text, stats)) [stats, text] = [this.#stat(), this.#text()];
      if (!kept && !this.header.id) kept = this.#copy.readFormer(parseHeader(text, this.path).header.id);
      this.#contents.load(text, this.path, kept);
      [this.size, this.#stamp] = [stats.size, stampOf(stats)];
      this.#changedAt = Math.min(stats.mtimeMs, Date.now());
    } catch (error) {
      this.#copy.reset();
      throw error;
    }
  }

  #refillIfEmptied(text: string, stats: Stats): boolean {
    const kept = !text.includes("\n---\n") && new Copy(this.path).read();
    if (!kept || !formatLog(kept.header).startsWith(text.replaceAll("\0", "").trim())) return false;
    // To write while an editor is saving would lose what the person has just typed. The file's own time cannot tell,
    // since a file that is being emptied has no size before it has a new time.
    const stamp = stampOf(stats);
    if (this.#emptied?.stamp !== stamp) this.#emptied = { stamp, since: Date.now() };
    if (Date.now() - this.#emptied.since < EMPTY_MS) {
      throw new Emptied(`The log ${this.path} is empty. Name it to a command to have it filled from its copy.`);
    }
    this.#overwrite(formatLog(kept.header, kept.entries));
    return true;
  }

  /** In place, so that no draft is left beside it. If this is cut short, the copy has every entry. */
  #overwrite(text: string): void {
    try {
      writeFileSync(this.path, text);
    } catch (error) {
      throw unwritable(this.path, error);
    }
  }

  /** Has the copy and the index follow the log. The log is the state, so a meeting goes on without them. */
  #keep(): void {
    try {
      this.#copy.write(this.#contents.known);
      this.#copy.describe(this.#glance, this.hasLost ? "" : this.#stamp, this.#hasAppended);
      this.copyProblem = undefined;
    } catch (error) {
      const isBehind = this.#copy.exists;
      if (this.copyProblem || !(isBehind || this.#hasAppended)) return;
      const cause = messageOf((error as Error).cause ?? error);
      const effect = isBehind
        ? `Its copy in ${this.#copy.folder} lacks the latest changes, and keeps any words that were just blanked`
        : "It has no copy to be restored from, and is found only from its own folder";
      this.copyProblem = `The log is whole, but ${statePath()} cannot be written (${cause}). ${effect}. Make that folder writable, or set XDG_STATE_HOME to another.`;
      console.error(printable(this.copyProblem));
    }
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
    if (stampAt(this.path) !== this.#stamp) return undefined;
    // Another call may have read new typing while this one waited for the lock.
    if (this.mendIn !== undefined && ((patient && this.mendIn) || !this.#mend())) return undefined;
    const entries = decide().map(this.#contents.numbering());
    if (!entries.length) return [];
    this.#hasAppended = true;
    const text = this.#contents.separator + entries.map(formatEntry).join("");
    const asRead = parseEntries(text).entries;
    const takeBack = this.#copy.writeAhead(asRead);
    try {
      const written = this.#write(text);
      if (written || takeBack()) return written;
    } catch (error) {
      if (takeBack()) throw error;
    }
    // This process slept, and lost its lock to another, which has restored these entries from the copy.
    this.#copy.reset();
    this.#stamp = "";
    return asRead;
  }

  /** False if an editor saved in the same instant. */
  #mend(): boolean {
    const blanked = this.#contents.blankedAgain(this.path);
    if (blanked !== undefined) {
      if (stampAt(this.path) !== this.#stamp) return false;
      this.#overwrite(blanked);
      this.#load();
    }
    return this.#write(this.#contents.mending()) !== undefined;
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
    this.#keep();
    return entries;
  }

  #create(): void {
    expireDeleted();
    try {
      this.path = createLogFile(this.#folder, this.header.topic, formatLog(this.header));
    } catch (error) {
      throw unwritable(this.#folder, error);
    }
  }
}
