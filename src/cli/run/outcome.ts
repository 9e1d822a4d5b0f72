import { relative } from "node:path";
import { shellWord } from "../../base/text.ts";
import type { Ending } from "../../facilitator/facilitate.ts";
import { type Entry, YOU } from "../../log/entry.ts";
import type { Meeting } from "../../meeting/meeting.ts";
import { partsOf, stagesOf } from "../../minutes/summary.ts";
import { describeRounds } from "../../minutes/words.ts";
import { contains } from "../../seats/paths.ts";
import { type Options, RUN_AS } from "./options.ts";

export const exitCodes = {
  agreed: 0,
  error: 1,
  "not-agreed": 2,
  "out-of-rounds": 3,
  unanswered: 4,
  "facilitator-failed": 5,
  interrupted: 130,
} as const;

/** What kept a meeting from going on comes before its outcome. */
function statusOf(added: Entry[], summary?: Entry, failure?: string): keyof typeof exitCodes {
  if (!summary && !failure) return "interrupted";
  if (added.findLast(({ declined, grant }) => declined || grant)?.declined?.rounds) return "out-of-rounds";
  if (summary && added.findLast(({ from, to }) => from === YOU || to?.includes(YOU))?.to) return "unanswered";
  return failure ? "facilitator-failed" : summary?.agreed ? "agreed" : "not-agreed";
}

export type Result = ReturnType<typeof resultOf>;

/** How the run that began after entry `before` ended. This is what `--json` prints. */
export function resultOf({ log, minutes }: Meeting, before: number, { usage, failure }: Ending) {
  const added = log.entries.filter(({ n }) => n > before);
  const summary = added.findLast(({ outcome }) => outcome);
  const status = statusOf(added, summary, failure);
  const parts = summary && partsOf(summary);
  return {
    status,
    exitCode: exitCodes[status],
    error: failure,
    log: log.path || undefined,
    topic: minutes.topic,
    seats: log.header.seats.map(({ name }) => name),
    outcome: summary?.outcome,
    decision: parts?.decision,
    actions: stagesOf(minutes).flatMap((actions, i) =>
      actions.map(({ id, seat, text }) => ({ id, seat, stage: i + 1, text })),
    ),
    unresolved: parts?.open.match(/(?<=^- ).*/gm) ?? [],
    summary: summary?.text,
    rounds: minutes.used,
    usage: minutes.usage,
    facilitatorUsage: usage,
  };
}

/** The lines under the chat: why it ended early, where the log is, and the command that goes on with it. */
export function lastWords({ minutes }: Meeting, result: Result, options: Options): string[] {
  const { log = "", status, error, summary } = result;
  const path = log && contains(process.cwd(), log) ? relative(process.cwd(), log) : log;
  const kept = (["agent", "facilitator", "model", "chair"] as const).flatMap((name) =>
    options[name] ? [`--${name}`, options[name]] : [],
  );
  const rounds = status === "out-of-rounds" ? ["--rounds", "9"] : [];
  const again = [RUN_AS, ...["--meeting", path, ...kept, ...rounds].map(shellWord)].join(" ");
  return [
    error && !summary && `The facilitator stopped: ${error}`,
    status === "interrupted" && `Interrupted after ${describeRounds(minutes.used, minutes.usage)}.`,
    // A scripted meeting has no way to go on.
    path && RUN_AS && (minutes.summary ? `To follow up: ${again} "question"` : `To pick it up: ${again}`),
    path && `Log: ${path}`,
  ].flatMap((line) => line || []);
}
