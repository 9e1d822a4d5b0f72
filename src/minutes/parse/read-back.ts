import { count } from "../../base/text.ts";
import type { Doubt, Reading } from "./reading.ts";

const MOST = 20;

/** Tells a speaker what was recorded and what is in doubt. `mend` merges the answer into the reply. */
export function readBackMessage(reading: Reading, doubts: Doubt[]): string {
  const recorded = [
    ...(reading.findings.length ? [count(reading.findings.length, "finding")] : []),
    ...reading.actions.slice(0, MOST).map(({ number, text }) => {
      const name = number === undefined ? "a new action" : `Action ${number}`;
      return text === undefined ? `${name} withdrawn` : name;
    }),
    ...reading.reviews.slice(0, MOST).map(({ number, verdict }) => `Review ${number} (${verdict})`),
  ];
  return [
    `[Discuss] Recorded from your reply: ${recorded.join(", ") || "no findings or actions"}. In doubt:`,
    ...doubts.slice(0, MOST).map(({ text }) => `- ${text}`),
    ...(doubts.length > MOST ? [`- and ${doubts.length - MOST} more`] : []),
    "",
    "Answer with only the corrected lines, in this order, with their labels in English. The rest of your reply is kept, notes too.",
    'Write "Evidence: none" for a quote that you take back. If all is as you meant it, answer "Nothing to change".',
    ...(reading.reviews.length ? ["Put evidence under its Review line."] : []),
    ...(reading.quiet ? ['You stay quiet unless you write "I AM NOT HAPPY".'] : []),
  ].join("\n");
}
