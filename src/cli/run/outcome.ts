import { shellWord } from "../../base/text.ts";
import type { Ending } from "../../facilitator/facilitate.ts";
import { type Entry, YOU } from "../../log/entry.ts";
import type { Meeting } from "../../meeting/meeting.ts";
import { partsOf, stagesOf } from "../../minutes/summary.ts";
import type { Options } from "./options.ts";

export const exitCodes = {
  agreed: 0,
  error: 1,
  "not-agreed": 2,
  "out-of-rounds": 3,
  unanswered: 4,
  "facilitator-failed": 5,
  interrupted: 130,
} as const;
export type Status = keyof typeof exitCodes;

/** How this run ended, from the entries that it added. What kept it from going on comes before its outcome. */
export function statusOf(entries: Entry[], { failure }: Ending): Status {
  const summary = entries.findLast(({ outcome }) => outcome);
  if (!summary && !failure) return "interrupted";
  if (summary && entries.findLast(({ declined, grant }) => declined || grant)?.declined?.rounds) return "out-of-rounds";
  if (summary && entries.findLast(({ from, to }) => from === YOU || to?.includes(YOU))?.to) return "unanswered";
  return failure ? "facilitator-failed" : summary?.agreed ? "agreed" : "not-agreed";
}

/** What `--json` prints. */
export function resultOf({ log, minutes }: Meeting, status: Status, { usage, failure }: Ending) {
  const { topic, summary, used } = minutes;
  const parts = summary && partsOf(summary);
  return {
    status,
    exitCode: exitCodes[status],
    error: failure,
    log: log.path || undefined,
    topic,
    seats: log.header.seats.map(({ name }) => name),
    outcome: summary?.outcome,
    decision: parts?.decision,
    actions: stagesOf(minutes).flatMap((actions, i) =>
      actions.map(({ id, seat, text }) => ({ id, seat, stage: i + 1, text })),
    ),
    unresolved: parts?.open.match(/(?<=^- ).*/gm) ?? [],
    summary: summary?.text,
    rounds: used,
    usage: minutes.usage,
    facilitatorUsage: usage,
  };
}

/** The command that goes on with a meeting as it was being held. */
export function commandFor(log: string, options: Options): string {
  const kept = (["agent", "facilitator", "model", "chair"] as const).flatMap((name) =>
    options[name] ? [`--${name}`, options[name]] : [],
  );
  // Under `npm start` the binary is not on PATH.
  const program = process.env.DISCUSS_RUN_AS ?? "discuss run";
  return [program, ...["--meeting", log, ...kept].map(shellWord)].join(" ");
}
