import { digest } from "../base/text.ts";
import { removesWords, replaceEntries, wordingOf, wordsIn } from "./blanked.ts";
import { type Draft, type Entry, type Header, idOf, YOU } from "./entry.ts";
import { Damage, formatSeal, type Parsed, parseEntries, readTail } from "./format.ts";
import { damaged, parseHeader } from "./header.ts";
import { formatAgain, formatLog } from "./whole.ts";

/** All that is known of a log, which is what its copy holds. */
export interface Known {
  header: Header;
  entries: Entry[];
  /** The ids of the entries that are missing from the file. */
  lost: string[];
  /** The wordings from which the person has removed something. */
  blanked: string[];
}

export interface Kept extends Known {
  /** Set where the copy has only gained these entries since it was last read. */
  added?: Entry[];
}

const isTyping = ({ typed, copied }: Partial<Entry>): boolean => Boolean(typed || copied);

/** An editor that has not reloaded saves the same typing again, or more of it. Sealing may have closed a fence. */
const repeats = (later: string, earlier: Entry): boolean =>
  isTyping(earlier) && later.startsWith(earlier.text.replace(/\n(?:`+|~+)$/, "").trimEnd());

/** Or it saves that typing with a word or two changed, as when the person takes a secret out of it. */
function rewords(later: string, earlier: Entry): boolean {
  if (!earlier.typed) return false;
  const [before, after] = [wordsIn(earlier.text), new Set(wordsIn(later))];
  return before.filter((word) => after.has(word)).length > before.length / 2;
}

function parseFrom(text: string, start: number, path: string): Parsed {
  try {
    return parseEntries(text.slice(start));
  } catch (error) {
    if (!(error instanceof Damage)) throw error;
    const line = text.slice(0, start + error.offset).split("\n").length;
    throw damaged(path, `at line ${line}, ${error.message}`, "Undo that edit");
  }
}

/** What a log's text holds, and what must be appended to mend it after an editor or a crash. Touches no file. */
export class Contents {
  header: Header;
  /** In order of `n`. The same array grows with the log; it is replaced when anything earlier changes. */
  entries: Entry[] = [];
  /** The text up to the last bookkeeping, and the text after it. */
  #closed = "";
  #tail = "";
  #strays: string[] = [];
  /** Entries that were in the file until a stale editor buffer was saved over them. */
  #lost = new Set<Entry>();
  #blanked = new Set<string>();
  /** By id, what belongs in place of the entries whose removed words a stale save has brought back. */
  #unblanked = new Map<string, Entry | undefined>();
  #isTopicUnblanked = false;

  constructor(header: Header) {
    this.header = header;
  }

  get known(): Known {
    return { header: this.header, entries: this.entries, lost: [...this.#lost].map(idOf), blanked: [...this.#blanked] };
  }

  /** Takes in the whole text of the file, and the copy where another process has changed it. */
  load(text: string, path: string, kept?: Kept): void {
    if (this.#loadAppends(text, path, kept)) return;
    const { header, end } = parseHeader(text, path);
    const parsed = parseFrom(text, end, path);
    if (kept) this.#recall(kept);
    if (!this.#isSameMeeting(header, parsed.entries)) this.#recall({ header, entries: [], lost: [], blanked: [] });
    this.#closed = text.slice(0, end + parsed.end);
    this.#tail = text.slice(end + parsed.end);
    this.#strays = parsed.strays;
    const before = this.entries;
    this.#replace(parsed.entries);
    this.#followEdits(before, header);
  }

  /** Reads only the end of a file that has done nothing but grow. */
  #loadAppends(text: string, path: string, kept?: Kept): boolean {
    if (this.#lost.size || !this.#closed.endsWith("-->") || !text.startsWith(this.#closed)) return false;
    const end = this.#closed.length;
    const parsed = parseFrom(text, end, path);
    const added = new Set(parsed.entries.map(idOf));
    if (kept && !kept.added?.every((entry) => added.has(idOf(entry)))) return false;
    this.#closed = text.slice(0, end + parsed.end);
    this.#tail = text.slice(end + parsed.end);
    this.#strays = [...this.#strays, ...parsed.strays];
    this.#extend(parsed.entries);
    return true;
  }

  #recall({ header, entries, lost, blanked }: Known): void {
    const ids = new Set(lost);
    this.header = header;
    this.entries = entries;
    this.#lost = new Set(entries.filter((entry) => ids.has(idOf(entry))));
    this.#blanked = new Set(blanked);
  }

  /** Any file can claim an id. One that has entries must also have one of this meeting's. */
  #isSameMeeting({ id }: Header, inFile: Entry[]): boolean {
    const known = new Set(this.entries.map(idOf));
    return id === this.header.id && (!inFile.length || inFile.some((entry) => known.has(idOf(entry))));
  }

  /**
   * Notes what the person has removed. A save that lacks later entries comes from an old buffer, so removed words in
   * it are not meant. In any other save they are: the person has undone their edit.
   */
  #followEdits(before: Entry[], header: Header): void {
    const isUnblanked = <T extends Entry | Header>(now: T, was?: T) =>
      this.#lost.size > 0 && this.#blanked.has(wordingOf(now)) && (!was || wordingOf(was) !== wordingOf(now));
    this.#isTopicUnblanked = isUnblanked(header, this.header);
    if (!this.#isTopicUnblanked) {
      if (removesWords(this.header, header)) this.#blanked.add(wordingOf(this.header));
      this.header = header;
    }

    const earlier = new Map(before.map((entry) => [idOf(entry), entry]));
    this.#unblanked = new Map();
    this.entries = this.entries.flatMap((entry) => {
      const was = earlier.get(idOf(entry));
      earlier.delete(idOf(entry));
      if (isUnblanked(entry, was)) {
        this.#unblanked.set(idOf(entry), was);
        return was ?? [];
      }
      if (was && removesWords(was, entry)) this.#blanked.add(wordingOf(was));
      return entry;
    });
    const typing = this.entries.filter(isTyping).slice(-20);
    for (const gone of earlier.values()) {
      const wasDeleted = !gone.torn && !typing.some(({ text }) => repeats(text, gone));
      if (wasDeleted) this.#blanked.add(wordingOf(gone));
    }
  }

  /** The file's text without the words that a stale save has brought back, or undefined where there are none. */
  blankedAgain(path: string): string | undefined {
    if (!this.#unblanked.size && !this.#isTopicUnblanked) return undefined;
    const { end } = parseHeader(this.#closed, path);
    const start = this.#isTopicUnblanked ? formatLog(this.header) : this.#closed.slice(0, end);
    return start + replaceEntries(this.#closed.slice(end), this.#unblanked) + this.#tail;
  }

  get hasLost(): boolean {
    return this.#lost.size > 0;
  }

  /** Takes in this process's own append, without looking at the rest again. */
  appended(text: string): Entry[] {
    const rest = this.#tail + text;
    const parsed = parseEntries(rest);
    this.#closed += rest.slice(0, parsed.end);
    this.#tail = rest.slice(parsed.end);
    this.#extend(parsed.entries);
    return parsed.entries;
  }

  /** These were appended in the instant of an editor's save, so what is missing before them was not deleted. */
  markPossiblyLost(entries: Entry[]): void {
    for (const entry of entries) this.#lost.add(entry);
  }

  #extend(entries: Entry[]): void {
    const inOrder = entries.every(({ n }, i) => n > ((entries[i - 1] ?? this.entries.at(-1))?.n ?? 0));
    if (inOrder && !this.#lost.size) for (const entry of entries) this.entries.push(entry);
    else this.#replace([...this.entries.filter((entry) => !this.#lost.has(entry)), ...entries]);
  }

  #replace(inFile: Entry[]): void {
    const present = new Map(inFile.map((entry) => [idOf(entry), entry]));
    const numbers = new Set(inFile.map(({ n }) => n));
    const known = new Set(this.entries.map(idOf));
    const newTyping = inFile.filter((entry) => isTyping(entry) && !known.has(idOf(entry))).slice(-20);
    // An entry that left a gap before one that stayed was deleted on purpose. Any other was saved over.
    const stayed = (entry: Entry) => !this.#lost.has(entry) && !entry.was && present.get(idOf(entry))?.n === entry.n;
    const lastKept = this.entries.findLastIndex(stayed);
    const savedOver = this.entries.filter(
      (entry, i) => !present.has(idOf(entry)) && (i > lastKept || numbers.has(entry.n) || this.#lost.has(entry)),
    );
    const isRetyped = (entry: Entry, i: number) =>
      newTyping.some(({ text, typed }) => repeats(text, entry) || (typed && i === 0 && rewords(text, entry)));
    this.#lost = new Set(savedOver.filter((entry, i) => !entry.torn && !isRetyped(entry, i)));
    this.entries = [...present.values(), ...this.#lost].sort((a, b) => a.n - b.n);
  }

  /** How long the file must stay unchanged before it is mended, or undefined where there is nothing to mend. */
  get settleMs(): number | undefined {
    const tail = readTail(this.#tail);
    const typing = tail?.typed ? tail.text : this.#uncopied().at(-1);
    if (typing && !/[.!?。！？]$/.test(typing)) return 4000;
    // An editor that saves in place passes through this state.
    if (tail?.torn) return 250;
    if (this.#lost.size) return 0;
    return typing ? 1500 : undefined;
  }

  #uncopied(): string[] {
    if (!this.#strays.length) return [];
    const copies = new Map<string | undefined, number>();
    const tally = (key: string | undefined, by: number) => copies.set(key, (copies.get(key) ?? 0) + by).get(key) ?? 0;
    for (const { copied } of this.entries) tally(copied, 1);
    return this.#strays.filter((text) => tally(digest(text), -1) < 0);
  }

  /** The text that seals the tail, restores what was saved over, and delivers stray typing. */
  mending(): string {
    const number = this.numbering();
    const tail = readTail(this.#tail);
    const earlier = tail?.typed && this.#earlierTyping(tail.text);
    // Lost entries keep their numbers only as an unbroken run at the end. A gap would later look like a deletion.
    const clashes = this.entries.some((entry, i) => {
      const before = this.entries[i - 1];
      return this.#lost.has(entry) ? entry.n !== (before?.n ?? 0) + 1 : before && this.#lost.has(before);
    });
    const restore = (entry: Entry) => (clashes ? { ...number(entry), at: entry.at, was: entry.was ?? entry.n } : entry);
    const restored = [...this.#lost].filter((entry) => entry !== earlier).map(restore);
    const seal =
      tail && formatSeal(this.#tail, earlier && earlier.text === tail.text ? restore(earlier) : number(tail));
    const copies = this.#uncopied().map((text) => number({ from: YOU, text, copied: digest(text) }));
    const added = [...restored, ...copies].map(formatAgain);
    return (seal ?? this.separator) + added.join("");
  }

  /** The lost entry that the typing at the end of the file takes the place of. */
  #earlierTyping(text: string): Entry | undefined {
    const lost = [...this.#lost];
    const repeated = lost.findLast((entry) => entry.typed && repeats(text, entry));
    return repeated ?? (lost[0] && rewords(text, lost[0]) ? lost[0] : undefined);
  }

  /** Gives drafts the next numbers, and the time. */
  numbering(): (draft: Draft) => Entry {
    let n = this.entries.at(-1)?.n ?? 0;
    return (draft) => ({ ...draft, n: ++n, at: new Date().toISOString() });
  }

  /** An editor may have dropped the last newline. */
  get separator(): string {
    return this.#tail.endsWith("\n") || this.#closed.endsWith("\n") ? "" : "\n";
  }
}
