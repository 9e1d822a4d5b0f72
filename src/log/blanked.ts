// How a save from an old editor buffer is kept from bringing back words that the person has removed.
import { digest } from "../base/text.ts";
import { type Entry, type Header, idOf } from "./entry.ts";
import { parseEntries } from "./format.ts";
import { BOOKKEEPING } from "./header.ts";
import { formatAgain } from "./whole.ts";

const textOf = (part: Entry | Header): string => ("topic" in part ? part.topic : `${part.text}\n${part.note ?? ""}`);

export const wordsIn = (text: string): string[] => text.match(/\S+/g) ?? [];

/** Names one wording of an entry or of the topic. Its digest is too short to confirm a guess at a secret. */
export const wordingOf = (part: Entry | Header): string =>
  `${"topic" in part ? "topic" : idOf(part)} ${digest(wordsIn(textOf(part)).join(" ")).slice(0, 3)}`;

export function removesWords<T extends Entry | Header>(before: T, after: T): boolean {
  if (textOf(before) === textOf(after)) return false;
  const left = new Set(wordsIn(textOf(after)));
  return wordsIn(textOf(before)).some((word) => !left.has(word));
}

/** The text of a log's entries, with those of these ids written again, or left out where there is no entry. */
export function replaceEntries(text: string, replacements: Map<string, Entry | undefined>): string {
  let start = 0;
  const parts = [...text.matchAll(BOOKKEEPING)].map((match) => {
    const part = text.slice(start, match.index + match[0].length);
    start += part.length;
    const { entries, strays } = parseEntries(part);
    const id = entries.map(idOf).join();
    if (!replacements.has(id)) return part;
    const entry = replacements.get(id);
    const typedAbove = strays.map((stray) => `\n\n${stray}`).join("");
    return entry ? `${typedAbove}\n${formatAgain(entry).trimEnd()}` : typedAbove;
  });
  return parts.join("") + text.slice(start);
}
