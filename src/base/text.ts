import { createHash } from "node:crypto";

export const count = (n: number, one: string, many = `${one}s`): string => `${n} ${n === 1 ? one : many}`;

export const digest = (text: string): string => createHash("sha256").update(text).digest("base64url").slice(0, 8);

/** Text that can do nothing to a terminal: control and direction characters become U+FFFD. */
export const printable = (text: string): string =>
  text.replace(/\r\n/g, "\n").replace(/[^\P{Cc}\n\t]|[\u202a-\u202e\u2066-\u2069]/gu, "\ufffd");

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
