import { bookkeepingSchema, DISCUSS, type Entry, YOU } from "./entry.ts";
import { escapeText, unescapeText } from "./escape.ts";
import { BOOKKEEPING, inertJson } from "./header.ts";

const HEAD = /^---[ \t]*\n\s*^\[(.*)\][ \t]*$/gm;
const SECTION = /^<!-- discuss:(\w+) -->[ \t]*$/m;
const NOTE = "> [Discuss] ";
const SIGNATURE = "\n\n— [You]";
/** The signature, with whatever a crash has left of the comment after it. */
const SEAL = /\n[ \t]*\n—\s\[You\][ \t]*(?:\n\n<.*)?$/gm;
/** Opens a `You` entry that code writes, so that a torn one is not taken for the person's typing. */
const WRITTEN_BY_CODE = " \n";

type Bookkeeping = Omit<Entry, "from" | "text" | "sections" | "note">;

const comment = ({ n, at, facts, ...own }: Bookkeeping): string =>
  `\n\n<!-- discuss ${inertJson({ n, ...facts, ...own, at })} -->\n`;

export function formatEntry({ from, text, sections, note, typed, torn, ...bookkeeping }: Entry): string {
  const notes = note?.split("\n").map((line) => NOTE + escapeText(line));
  const parts = Object.entries(sections ?? { lead: text }).map(
    ([name, words]) => (name === "lead" ? "" : `<!-- discuss:${name} -->\n\n`) + escapeText(words),
  );
  const body = parts.join("\n\n") + (notes ? `\n\n${notes.join("\n>\n")}` : "");
  return `${from === YOU ? WRITTEN_BY_CODE : "\n"}---\n\n[${escapeText(from)}]\n\n${body}${comment(bookkeeping)}`;
}

/** Closes the text at the end of the file, as the person's words or as an entry that was cut short. */
export function formatSeal(tail: string, { from, text, ...bookkeeping }: Entry): string {
  const fences = tail.match(/^(?:`{3,}|~{3,})/gm) ?? [];
  const closeFence = fences.length % 2 ? `\n${fences.at(-1)}` : "";
  const mark = bookkeeping.torn ? `\n\n${NOTE}${TORN}` : SIGNATURE;
  return (closeFence + mark + comment(bookkeeping)).slice(tail.endsWith("\n") ? 1 : 0);
}

/** The person's typing, put back as they left it. */
export const formatTyped = (entry: Entry): string => `\n${entry.text}${formatSeal("", entry)}`;

const TORN = "The entry above was interrupted while it was being written. It does not count.";

/** What stands after the last bookkeeping: nothing, the person's typing, or the start of an entry. */
export function readTail(tail: string): Pick<Entry, "from" | "text" | "typed" | "torn"> | undefined {
  if (!tail.trim()) return undefined;
  const text = typedText(tail);
  const startsAnEntry = /^\s*(?:-{1,3}\s*$|---\n\n\[(?:[^\n]*$|.*\]\n))/.test(tail);
  const imitatesOne = /^\s*---\s*\[You\]/.test(tail) && !tail.slice(0, tail.indexOf("---")).endsWith(WRITTEN_BY_CODE);
  if (!text || tail.includes("\0") || (startsAnEntry && !imitatesOne)) return { from: DISCUSS, text: TORN, torn: true };
  return { from: YOU, text, typed: true };
}

/** People copy the look of an entry, so a rule and a `[You]` of their own are not part of what they say. */
function typedText(segment: string): string {
  return segment
    .replace(SEAL, "")
    .replace(/^\s*(?:---[ \t]*\n\s*)?(?:\[You\]:?)?/i, "")
    .trim();
}

export class Damage extends Error {
  readonly offset: number;

  constructor(cause: string, offset: number) {
    super(cause);
    this.offset = offset;
  }
}

export interface Parsed {
  entries: Entry[];
  /** What the person typed between two entries. */
  strays: string[];
  /** Where the last bookkeeping ends. */
  end: number;
}

export function parseEntries(text: string): Parsed {
  const parsed: Parsed = { entries: [], strays: [], end: 0 };
  for (const match of text.matchAll(BOOKKEEPING)) {
    const bookkeeping = readBookkeeping(match[1] ?? "", match.index);
    const segment = text.slice(parsed.end, match.index);
    if (bookkeeping.torn) parsed.entries.push({ ...bookkeeping, from: DISCUSS, text: TORN });
    else if (bookkeeping.typed) parsed.entries.push({ ...bookkeeping, from: YOU, text: typedText(segment) });
    else {
      const heads = [...segment.matchAll(HEAD)];
      const head = heads.pop();
      if (!head) throw new Damage("an entry has lost its --- and [Name] lines", match.index);
      const orphan = heads.find(([, name]) => name !== YOU);
      if (orphan) throw new Damage("an entry has lost its closing <!-- discuss --> comment", parsed.end + orphan.index);
      const stray = typedText(segment.slice(0, head.index));
      if (stray) parsed.strays.push(stray);
      const body = readBody(segment.slice(head.index + head[0].length));
      parsed.entries.push({ ...bookkeeping, from: unescapeText(head[1] ?? ""), ...body });
    }
    parsed.end = match.index + match[0].length;
  }
  return parsed;
}

function readBookkeeping(json: string, offset: number): Bookkeeping {
  try {
    const fields = JSON.parse(json);
    const own = bookkeepingSchema.parse(fields);
    const facts = Object.entries(fields).filter(([name]) => !(name in bookkeepingSchema.shape));
    return facts.length ? { ...own, facts: Object.fromEntries(facts) } : own;
  } catch {
    throw new Damage("a <!-- discuss --> comment cannot be read", offset);
  }
}

function readBody(body: string): Pick<Entry, "text" | "sections" | "note"> {
  const [text = "", ...notes] = body.split(`\n${NOTE}`);
  const note = notes.map((line) => unescapeText(line.replace(/\n>\s*$/, "").trim())).join("\n");
  // Splitting leaves each section's name before its words.
  const pieces = ["lead", ...text.split(SECTION)];
  const parts = pieces.flatMap((name, i) => (i % 2 ? [] : [[name, unescapeText(pieces[i + 1]?.trim() ?? "")]]));
  const sections = parts.length > 1 ? { sections: Object.fromEntries(parts) } : {};
  return { text: parts.map(([, words]) => words).join("\n\n"), ...sections, ...(note && { note }) };
}
