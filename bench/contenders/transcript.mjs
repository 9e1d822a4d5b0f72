import { TOPIC } from "../support/scenario.mjs";

/** A contender's `turn`, for one with no log of its own. `send` gets the whole meeting, and what the seat has not seen. */
export function keepingTranscript(send) {
  const entries = [`The question before the meeting: ${TOPIC}`];
  const seen = new Map();
  return async (seat, ask) => {
    entries.push(`[Facilitator]\n${ask}`);
    const reply = await send(seat, { whole: entries.join("\n\n"), unseen: entries.slice(seen.get(seat)).join("\n\n") });
    seen.set(seat, entries.push(`[${seat}]\n${reply}`));
    return reply;
  };
}
