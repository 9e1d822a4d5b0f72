import { createHash } from "node:crypto";

export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 8);

/** Text that can do nothing to a terminal: control and direction characters become U+FFFD. */
export const printable = (text: string): string =>
  text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

/** Characters that a reader cannot see and a model can. The first two choices are the honest uses: a flag, a kanji's form. */
const HIDDEN =
  /(\u{1f3f4}[\u{e0061}-\u{e007a}]{4,6}\u{e007f}|\p{sc=Han}[\u{e0100}-\u{e01ef}])|[\u{e0000}-\u{e01ef}\u200b\u202a-\u202e\u2060-\u2069\ufeff]/gu;

/** Spells out what a reader could not see, such as tag characters and direction overrides. */
export const visible = (text: string): string =>
  text.replace(HIDDEN, (char, honest) => honest ?? `⟨U+${char.codePointAt(0)?.toString(16).toUpperCase()}⟩`);

export const dollars = (amount: number): string => `$${Number.isInteger(amount) ? amount : amount.toFixed(2)}`;

export function oneLine(text: string, most = 200): string {
  const line = printable(text.replace(/\s+/g, " ")).trim();
  return line.length > most ? `${line.slice(0, most - 1).toWellFormed()}…` : line;
}

/** At most that many UTF-8 bytes, ending on a whole character. */
export const firstBytes = (text: string, bytes: number): string =>
  text.slice(0, new TextEncoder().encodeInto(text, new Uint8Array(bytes)).read);

/** One argument of a command that the person may paste into their shell. */
export function shellWord(word: string): string {
  if (process.platform === "win32") return /^[\w./:\\-]+$/.test(word) ? word : `"${word.replace(/["%$`]/g, "")}"`;
  return /^[\w./:=-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The letters and digits alone, for telling whether two texts say the same. */
export const normalized = (text = ""): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
