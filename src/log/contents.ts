import { digest } from "../base/text.ts";
import { type Draft, type Entry, type Header, YOU } from "./entry.ts";
import { Damage, formatEntry, formatSeal, type Parsed, parseEntries, readTail } from "./format.ts";
import { damaged, parseHeader } from "./header.ts";

const idOf = (entry: Entry): string => `${entry.was ?? entry.n} ${entry.at}`;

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
  #lost: Entry[] = [];

  constructor(header: Header) {
    this.header = header;
  }

  /** Takes in the whole text of the file. */
  load(text: string, path: string): void {
    const grew = this.#closed !== "" && text.startsWith(this.#closed);
    const { header, end } = grew ? { header: this.header, end: this.#closed.length } : parseHeader(text, path);
    let parsed: Parsed;
    try {
      parsed = parseEntries(text.slice(end));
    } catch (error) {
      if (!(error instanceof Damage)) throw error;
      const line = text.slice(0, end + error.offset).split("\n").length;
      throw damaged(path, `at line ${line}, ${error.message}`, "Undo that edit");
    }
    if (header.id !== this.header.id) [this.entries, this.#lost] = [[], []];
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

  #extend(entries: Entry[]): void {
    const inOrder = entries.every(({ n }, i) => n > ((entries[i - 1] ?? this.entries.at(-1))?.n ?? 0));
    if (inOrder && !this.#lost.length) for (const entry of entries) this.entries.push(entry);
    else this.#replace([...this.entries.filter((entry) => !this.#lost.includes(entry)), ...entries]);
  }

  #replace(inFile: Entry[]): void {
    const present = new Map(inFile.map((entry) => [idOf(entry), entry]));
    // An entry missing from the middle was deleted on purpose. Those missing from the end were saved over.
    const lastKept = this.entries.findLastIndex((entry) => present.has(idOf(entry)));
    const wasRetyped = ({ typed, text, n }: Entry) =>
      typed && inFile.some((other) => other.typed && other.n >= n && other.text.startsWith(text));
    this.#lost = this.entries.filter(
      (entry, i) => (i > lastKept || this.#lost.includes(entry)) && !present.has(idOf(entry)) && !wasRetyped(entry),
    );
    this.entries = [...present.values(), ...this.#lost].sort((a, b) => a.n - b.n);
  }

  /** How long the file must stay unchanged before it is mended, or undefined where there is nothing to mend. */
  get settleMs(): number | undefined {
    const tail = readTail(this.#tail);
    const typing = tail?.typed ? tail.text : this.#uncopied().at(-1);
    if (typing) return /[.!?。！？]$/.test(typing) ? 1500 : 4000;
    // An editor that saves in place passes through both of these states.
    return tail || this.#lost.length ? 250 : undefined;
  }

  #uncopied(): string[] {
    return this.#strays.filter((text) => !this.entries.some(({ copied }) => copied === digest(text)));
  }

  /** The text that seals the tail, restores what was saved over, and delivers stray typing. */
  mending(): string {
    const number = this.numbering();
    const tail = readTail(this.#tail);
    // An editor that has not reloaded saves the same typing again, or more of it.
    const earlier = this.#lost.find(({ typed, text }) => typed && tail?.typed && tail.text.startsWith(text));
    const clashes = this.#lost.some((lost) => this.entries.some((other) => other !== lost && other.n === lost.n));
    const restored = this.#lost
      .filter((entry) => entry !== earlier)
      .map((entry) => (clashes ? { ...number(entry), at: entry.at, was: entry.was ?? entry.n } : entry));
    const seal = tail && formatSeal(this.#tail, earlier?.text === tail.text && !clashes ? earlier : number(tail));
    const copies = this.#uncopied().map((text) => number({ from: YOU, text, copied: digest(text) }));
    return (seal ?? this.separator) + [...restored, ...copies].map(formatEntry).join("");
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
