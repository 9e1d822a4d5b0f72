// Entries as a model reads them.
import { RESERVED } from "../log/entry.ts";
import type { Event, Seat } from "./events.ts";

export function transcribe(event: Event, seats: Seat[]): string {
  const { from, n, text, note } = event;
  if (event.kind !== "ask")
    return `[${from}] #${n}\n${quoteHeads(text, seats)}${note ? `\n${transcribeNote(note)}` : ""}`;
  const followUp = event.reopens ? `Follow-up question: ${event.reopens}\n\n` : "";
  return `[${from}] #${n} to ${event.to.join(", ")}\n${quoteHeads(followUp + text, seats)}`;
}

export const transcribeNote = (note: string): string => note.replace(/^/gm, "[Discuss] ");

/** Puts a backslash before each line that could pass for the head of an entry. */
export function quoteHeads(text: string, seats: Seat[]): string {
  const names = new Set([...RESERVED, ...seats.map(({ name }) => name)].map((name) => name.toLowerCase()));
  return text.replace(/^[^\p{L}\p{N}[\n\r\u2028\u2029]*\[([^\n]{1,90}?)\]( #\d)?/gmu, (line, name: string, numbered) =>
    numbered || names.has(name.trim().toLowerCase()) ? `\\${line}` : line,
  );
}
