import { digest } from "../base/text.ts";
import { type Draft, type Entry, type Header, idOf, YOU } from "./entry.ts";
import { Damage, formatEntry, formatSeal, formatTyped, type Parsed, parseEntries, readTail } from "./format.ts";
import { damaged, parseHeader } from "./header.ts";

const isTyping = ({ typed, copied }: Partial<Entry>): boolean => Boolean(typed || copied);

/** An editor that has not reloaded saves the same typing again, or more of it. Sealing may have closed a fence. */
const repeats = (later: string, earlier: Entry): boolean =>
  isTyping(earlier) && later.startsWith(earlier.text.replace(/\n(?:`+|~+)$/, "").trimEnd());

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

  constructor(header: Header) {
    this.header = header;
  }

  /** Takes in the whole text of the file. */
  load(text: string, path: string): void {
    const grew = this.#closed.endsWith("-->") && text.startsWith(this.#closed);
    const { header, end } = grew ? { header: this.header, end: this.#closed.length } : parseHeader(text, path);
    let parsed: Parsed;
    try {
      parsed = parseEntries(text.slice(end));
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      const line = text.slice(0, end + error.offset).split("\n").length;
      throw damaged(path, `at line ${line}, ${error.message}`, "Undo that edit");
    }
    if (header.id !== this.header.id) [this.entries, this.#lost] = [[], new Set()];
    this.header = header;
    this.#closed = text.slice(0, end + parsed.end);
    this.#tail = text.slice(end + parsed.end);
    this.#strays = grew ? [...this.#strays, ...parsed.strays] : parsed.strays;
    if (grew) this.#extend(parsed.entries);
    else this.#replace(parsed.entries);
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
    this.#lost = new Set(savedOver.filter((e) => !e.torn && !newTyping.some(({ text }) => repeats(text, e))));
    this.entries = [...present.values(), ...this.#lost].sort((a, b) => a.n - b.n);
  }

  /** How long the file must stay unchanged before it is mended, or undefined where there is nothing to mend. */
  get settleMs(): number | undefined {
    const tail = readTail(this.#tail);
    const typing = tail?.typed ? tail.text : this.#uncopied().at(-1);
    if (typing && !/[.!?。！？]$/.test(typing)) return 4000;
    // An editor that saves in place passes through this state.
    if (tail?.torn) return 250;
    // Entries that were saved over exist only in memory now, so they are written back at once.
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
    const earlier = tail?.typed && [...this.#lost].findLast((entry) => entry.typed && repeats(tail.text, entry));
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
    const added = [...restored, ...copies].map((entry) => (entry.typed ? formatTyped(entry) : formatEntry(entry)));
    return (seal ?? this.separator) + added.join("");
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
