import { relative } from "node:path";
import { contains } from "../../base/paths.ts";
import { shellWord } from "../../base/text.ts";
import type { Ending } from "../../facilitator/facilitate.ts";
import type { Meeting } from "../../meeting/index.ts";
import { type Event, type EventOf, YOU } from "../../minutes/events.ts";
import { summaryText } from "../../minutes/summary.ts";
import { describeRounds } from "../../minutes/words.ts";
import { actionJson, evidenceJson } from "../after/status.ts";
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
function statusOf(added: Event[], summary?: EventOf<"summary">, failure?: string): keyof typeof exitCodes {
  if (!summary && !failure) return "interrupted";
  const answer = added.findLast(({ kind }) => kind === "declined" || kind === "grant");
  if (answer?.kind === "declined" && answer.declined.rounds) return "out-of-rounds";
  const exchange = added.findLast(
    (event) => event.kind === "person" || (event.kind === "ask" && event.to.includes(YOU)),
  );
  if (summary && exchange?.kind === "ask") return "unanswered";
  if (failure) return "facilitator-failed";
  return summary?.agreed ? "agreed" : "not-agreed";
}

export type Result = ReturnType<typeof resultOf>;

/** How the run that began after entry `before` ended. This is what `--json` prints. */
export function resultOf({ path, view }: Meeting, before: number, { usage, failure, isOutOfMoney }: Ending) {
  const added = view.events.filter(({ n }) => n > before);
  const summary = added.findLast((event) => event.kind === "summary");
  const status = isOutOfMoney ? "out-of-rounds" : statusOf(added, summary, failure);
  return {
    status,
    exitCode: exitCodes[status],
    error: failure,
    log: path || undefined,
    topic: view.topic,
    seats: view.seats.map(({ name }) => name),
    outcome: summary?.outcome,
    decision: summary?.decision,
    decisions: view.decisions.map(({ question, summary }) => ({ question, decision: summary.decision })),
    findings: view.findings.map(({ seat, text, evidence }) => ({ seat, text, evidence: evidence.map(evidenceJson) })),
    actions: view.stages.flat().map(actionJson),
    unresolved: summary?.openPoints ?? [],
    summary: summary && summaryText(view),
    rounds: view.used,
    dollars: { spent: Number(view.dollars.spent.toFixed(6)), granted: view.dollars.granted },
    usage: view.usage,
    facilitatorUsage: usage,
  };
}

/** The lines under the chat: why it ended early, where the log is, and the command that goes on with it. */
export function lastWords({ view }: Meeting, result: Result, options: Options): string[] {
  const { log = "", status, error, summary } = result;
  const path = log && contains(process.cwd(), log) ? relative(process.cwd(), log) : log;
  const kept = (["agent", "facilitator", "model", "chair"] as const).flatMap((name) =>
    options[name] ? [`--${name}`, options[name]] : [],
  );
  const rounds = status === "out-of-rounds" ? ["--rounds", "9"] : [];
  const again = [RUN_AS, ...["--meeting", path, ...kept, ...rounds].map(shellWord)].join(" ");
  return [
    error && !summary && `The facilitator stopped: ${error}`,
    status === "interrupted" && `Interrupted after ${describeRounds(view)}.`,
    // A scripted meeting has no way to go on.
    path && RUN_AS && (view.summary ? `To follow up: ${again} "question"` : `To pick it up: ${again}`),
    summary && result.actions.length > 0 && "Next: discuss status, and in each project: discuss brief . | claude",
    path && `Log: ${path}`,
  ].flatMap((line) => line || []);
}
