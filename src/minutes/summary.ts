import { Refusal } from "../base/refusal.ts";
import { count, oneLine, shellWord } from "../base/text.ts";
import { type Action, arrange, findAction } from "./actions.ts";
import type { NewEventOf } from "./events.ts";
import { HEADINGS } from "./format-1.ts";
import { recordOf } from "./record.ts";
import type { View } from "./view.ts";
import { bullets, checklist, code, describeOutcome } from "./words.ts";

export interface Closing {
  decision: string;
  order: string[][];
  unresolved: string[];
  /** Why code, and not the facilitator, is closing it. */
  abandoned?: string;
}

/** The facilitator gives the decision, the order and the open points. Everything else comes from the fold. */
export function writeSummary(view: View, closing: Closing): NewEventOf<"summary"> {
  const reasons = closing.abandoned ? [closing.abandoned, ...view.whyNotQuiet] : view.whyNotQuiet;
  const openPoints = closing.unresolved.map((point) => oneLine(point, Number.POSITIVE_INFINITY));
  const agreed = `Agreed${openPoints.length ? `, with ${count(openPoints.length, "open point")}` : ""}`;
  const outcome = reasons.length ? "Closed without agreement" : agreed;
  const order = closing.order.map((ids) => ids.map((id) => knownId(view.actions, id)));
  const stages = arrange(view.actions, order);
  const parts = [
    describeOutcome({ outcome, reasons: reasons.length ? `${reasons.join("; ")}.` : "" }),
    closing.decision.trim(),
    HEADINGS.actions,
    describeStages(stages),
    ...(openPoints.length ? [HEADINGS.open, bullets(openPoints)] : []),
    HEADINGS.record,
    bullets(recordOf(view)),
  ];
  return {
    kind: "summary",
    text: parts.join("\n\n"),
    outcome,
    stages: stages.map((stage) => stage.map(({ id }) => id)),
    used: view.used,
    agreed: reasons.length ? undefined : true,
  };
}

function knownId(actions: Action[], id: string): string {
  const action = findAction(actions, id);
  if (action) return action.id;
  const known = actions.length ? `The ids are: ${actions.map((a) => a.id).join(", ")}.` : "No seat took an action.";
  throw new Refusal(`There is no action "${oneLine(id)}". ${known} Call summarize again with only those in order.`);
}

function describeStages(stages: Action[][]): string {
  const first = stages[0]?.[0];
  if (!first) return "No seat took an action.";
  const heading = (i: number) => `**Stage ${i + 1}**${i ? `, after stage ${i}` : ""}\n\n`;
  const command = code(`discuss brief ${shellWord(first.seat)} | claude`);
  return [
    ...stages.map((stage, i) => (stages.length > 1 ? heading(i) : "") + checklist(stage)),
    `This list is the record, in each owner's own words; it stands where the text above differs. ${command} hands a project's part to its coding agent: run it in that project's folder, with this log's path after the seat.`,
  ].join("\n\n");
}
