import { decode, encode } from "../../src/minutes/events.ts";
import { blankMinutes, record } from "../../src/minutes/fold.ts";
import { viewOf } from "../../src/minutes/view.ts";

/** The view of a meeting with these entries, in which no grant is signed and no turn is running. */
export function viewOfEntries(header, entries) {
  const minutes = blankMinutes({ topic: "t", seats: [], rounds: 9, ...header });
  for (const entry of entries) record(minutes, decode(entry), () => false);
  return viewOf(minutes, () => false);
}

export const entryOf = (n, event) => ({ n, at: "", ...encode(event) });

/** An entry from one flat object: whatever the log itself does not keep becomes its facts. */
export function entryWith({ n, at, was, from, text, note, typed, copied, torn, ...facts }) {
  return JSON.parse(JSON.stringify({ n, at, was, from, text, note, typed, copied, torn, facts }));
}
