// Entries as a model reads them.
import { RESERVED } from "../log/entry.ts";
import type { Event, EventOf, Seat } from "./events.ts";
import { remarksOn } from "./remarks.ts";

/** An entry's words as others are sent them: the notes under a seat's actions reach no model but its own. */
export function sharedText(event: Event, reader?: string): string {
  if (event.kind === "reply" && event.from !== reader) return event.recorded?.shared ?? event.text;
  if (event.kind === "ask" && event.reopens) return `Follow-up question: ${event.reopens}\n\n${event.text}`;
  if (event.kind === "document") return `A document that the person shares, ${event.name}:\n\n${event.text}`;
  if (event.kind === "person" && event.remark) return `(A remark. The question is still unanswered.)\n${event.text}`;
  return event.text;
}

/** `reader` is a seat's name. Without one, it is for the facilitator. */
export function transcribe(event: Event, seats: Seat[], reader?: string): string {
  const head = `[${event.from}] #${event.n}${event.kind === "ask" ? ` to ${event.to.join(", ")}` : ""}`;
  const note = event.kind === "reply" ? noteOn(event, reader) : "";
  const text = sharedText(event, reader);
  const isSound = event.kind === "reply" && reader !== undefined && reader !== event.from && !note;
  return [head, quoteHeads(isSound ? withoutCitations(text) : text, seats), note].filter(Boolean).join("\n");
}

/** Another seat cannot open the files that a finding cites, so where every quote held, the finding is enough. */
const withoutCitations = (text: string): string => text.replace(/\n[ \t]+Evidence: \S+:\d+ `.*`(?=\n|$)/g, "");

/** A seat pays for each word again in every request, so it is told only of the quotes that give cause for doubt. */
export function noteOn(reply: EventOf<"reply">, reader?: string): string {
  const isOurs = !reply.remote && reader !== undefined;
  const lines = isOurs ? remarksOn(reply, { onlyNews: true }).map(({ text }) => text) : (reply.note?.split("\n") ?? []);
  return lines.map((line) => `[Discuss] ${line}`).join("\n");
}

/** Puts a backslash before each line that could pass for the head of an entry. */
export function quoteHeads(text: string, seats: Seat[]): string {
  const names = new Set([...RESERVED, ...seats.map(({ name }) => name)].map((name) => name.toLowerCase()));
  return text.replace(/^[^\p{L}\p{N}[\n\r\u2028\u2029]*\[([^\n]{1,90}?)\]( #\d)?/gmu, (line, name: string, numbered) =>
    numbered || names.has(name.trim().toLowerCase()) ? `\\${line}` : line,
  );
}
