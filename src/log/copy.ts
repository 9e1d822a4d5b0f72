// A log's private copy: a line of JSON about the whole, and one for each entry. It is written under the log's lock.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { join } from "node:path";
import writeAtomically from "write-file-atomic";
import { jsonOf } from "../base/json.ts";
import { allCards, CARD, type Card, COPY, forget, privateFolder, readCard, realPathOf, writeCard } from "./cards.ts";
import type { Kept, Known } from "./contents.ts";
import { type Entry, idOf } from "./entry.ts";
import { appendIfUnchanged, stampAt, stampOf } from "./file.ts";
import type { Glance } from "./glance.ts";
import { removeLive } from "./live.ts";

const lineOf = (value: unknown): string => `${JSON.stringify(value)}\n`;

/** A line that a crash cut short is passed over. The log still has that entry. */
const entriesIn = (lines: string): Entry[] => lines.split("\n").flatMap((line) => jsonOf<Entry>(line) ?? []);

/** Inode numbers are used again, so without a time of birth there is no telling. */
function fileIdOf(log: string): string | undefined {
  const { dev, ino, birthtimeMs } = statSync(log);
  return birthtimeMs ? `${dev} ${ino} ${birthtimeMs}` : undefined;
}

export class Copy {
  /** The log's real path. */
  readonly log: string;
  readonly folder: string;
  readonly #path: string;
  /** The file as this process last read or wrote it. */
  #text = "";
  #stamp = "";
  /** What it last wrote, so that an append need not look at the rest. */
  #written?: { first: string; entries: readonly Entry[]; count: number };
  #isOwn = false;

  constructor(log: string) {
    this.log = realPathOf(log);
    this.folder = privateFolder(this.log);
    this.#path = join(this.folder, COPY);
  }

  get exists(): boolean {
    return existsSync(this.#path);
  }

  /** What the copy holds, unless this process knows that already, or there is none. */
  read(): Kept | undefined {
    const before = this.#text;
    try {
      const stamp = stampOf(statSync(this.#path));
      if (stamp === this.#stamp) return undefined;
      [this.#text, this.#stamp] = [readFileSync(this.#path, "utf8"), stamp];
    } catch {
      this.reset();
      return undefined;
    }
    const text = this.#text;
    const grew = before.endsWith("\n") && text.startsWith(before) && text.endsWith("\n");
    const added = grew ? entriesIn(text.slice(before.length)) : undefined;
    if (added && this.#written) this.#written.count += added.length;
    else this.#written = undefined;

    const end = text.indexOf("\n");
    const first = jsonOf<Omit<Known, "entries">>(text.slice(0, end));
    if (!first?.header) return undefined;
    return {
      ...first,
      added,
      get entries() {
        return entriesIn(text.slice(end));
      },
    };
  }

  /** Has the next `read` return everything. */
  reset(): void {
    [this.#text, this.#stamp, this.#written] = ["", "", undefined];
  }

  /** The cards of this meeting's logs that are no longer where they were. */
  #vanished(id: string): Card[] {
    // A folder of logs that have no copies yet must not have the index read once for each.
    const cards = allCards(1000).filter(({ glance }) => glance.id === id);
    return cards.filter(({ glance }) => !existsSync(glance.path));
  }

  /** The copy that was kept for this very file before it was moved. Another file with its id gets nothing. */
  readFormer(id: string): Kept | undefined {
    const here = fileIdOf(this.log);
    const former = this.#vanished(id).find(({ fileId }) => here && fileId === here);
    return former && new Copy(former.glance.path).read();
  }

  /** Makes the copy hold exactly this. It costs only what is new, unless something earlier has changed. */
  write({ entries, ...rest }: Known): void {
    const first = lineOf(rest);
    const last = this.#written;
    this.#written = undefined;
    const grew = last?.entries === entries && last.first === first && last.count <= entries.length;
    if (!grew || !this.#append(entries.slice(last.count).map(lineOf).join(""))) {
      const text = first + entries.map(lineOf).join("");
      const isStart = this.#text !== "" && text.startsWith(this.#text);
      if (!isStart || !this.#append(text.slice(this.#text.length))) this.#replace(text, rest.header.id, entries);
    }
    this.#written = { first, entries, count: entries.length };
  }

  /**
   * Adds entries that are about to go into the log, so that the log never has one that a stale save could take for good.
   * Returns how to take them out again, which says false if another process has taken them up meanwhile.
   */
  writeAhead(entries: Entry[]): () => boolean {
    const [written, before] = [this.#written, this.#text];
    const lines = entries.map(lineOf).join("");
    try {
      if (!written || !this.#append(lines)) return () => true;
    } catch {
      // The next `write` meets the same cause, and that is reported.
      return () => true;
    }
    written.count += entries.length;
    return () => {
      if (stampAt(this.#path) !== this.#stamp) return !this.exists;
      truncateSync(this.#path, statSync(this.#path).size - Buffer.byteLength(lines));
      [this.#text, this.#stamp] = [before, stampOf(statSync(this.#path))];
      written.count -= entries.length;
      return true;
    };
  }

  #append(lines: string): boolean {
    if (!lines) return true;
    const after = appendIfUnchanged(this.#path, this.#stamp, Buffer.from(lines));
    if (after) [this.#text, this.#stamp] = [this.#text + lines, stampOf(after)];
    return after !== undefined;
  }

  /** The log may have been blanked, so every other file that could hold its old words goes too. */
  #replace(text: string, id: string, entries: readonly Entry[]): void {
    removeLive(this.log);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    const drafts = readdirSync(this.folder).filter(
      (name) => name.startsWith(`${COPY}.`) || name.startsWith(`${CARD}.`),
    );
    for (const name of drafts) rmSync(join(this.folder, name), { force: true });
    // The first copy need not be flushed, since it holds nothing that the log lacks.
    writeAtomically.sync(this.#path, text, { mode: 0o600, fsync: this.exists });
    [this.#text, this.#stamp] = [text, stampOf(statSync(this.#path))];

    const held = new Set(entries.map(idOf));
    for (const { glance, isOwn } of this.#vanished(id)) {
      const theirs = new Copy(glance.path).read()?.entries;
      if (!theirs?.every((entry) => entry.torn || held.has(idOf(entry)))) continue;
      this.#isOwn ||= Boolean(isOwn);
      forget(glance.path);
    }
  }

  /** Brings the meeting's card up to date. */
  describe(glance: Glance, stamp: string, isOwn: boolean): void {
    const old = readCard(this.log);
    const card: Card = {
      glance: { ...glance, path: this.log },
      stamp,
      fileId: fileIdOf(this.log),
      isOwn: isOwn || this.#isOwn || (old?.glance.id === glance.id && old.isOwn),
    };
    if (JSON.stringify(card) !== JSON.stringify(old)) writeCard(card);
  }
}
