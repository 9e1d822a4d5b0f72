import { Refusal } from "../base/refusal.ts";
import { count, oneLine, shellWord } from "../base/text.ts";
import { type Action, arrange, findAction } from "./actions.ts";
import type { NewEventOf } from "./events.ts";
import { recordOf } from "./record.ts";
import { hasNotHeardPerson, type StagedAction, type View } from "./view.ts";
import { bullets, checklistItem, code, describeOutcome } from "./words.ts";

export interface Closing {
  decision: string;
  order: string[][];
  unresolved: string[];
  /** Why code, and not the facilitator, is closing it. */
  abandoned?: string;
}

/** The facilitator gives the decision, the order and the open points. Everything else comes from the fold. */
export function writeSummary(view: View, closing: Closing): NewEventOf<"summary"> {
  const causes = closing.abandoned ? [closing.abandoned, ...view.whyNotQuiet] : view.whyNotQuiet;
  const reasons = causes.length ? `${causes.join("; ")}.` : undefined;
  const unresolved = closing.unresolved.map((point) => oneLine(point, Number.POSITIVE_INFINITY));
  const openPoints = [...unresolved, ...unheardPerson(view)];
  const agreed = `Agreed${openPoints.length ? `, with ${count(openPoints.length, "open point")}` : ""}`;
  const outcome = reasons ? "Closed without agreement" : agreed;
  const stages = arrange(view.actions, orderOf(view, closing.order));
  const amends = view.decisions.length
    ? `\n\nThis amends the decision above, in #${view.decisions.map(({ summary }) => summary.n).join(" and #")}.`
    : "";
  const sections = {
    lead: describeOutcome({ outcome, reasons }) + amends,
    decision: closing.decision.trim(),
    actions: `### Who does what\n\n${describeStages(stages)}`,
    ...(openPoints.length && { open: `### Open points\n\n${bullets(openPoints)}` }),
    record: `### Record\n\n${bullets(recordOf(view))}`,
  };
  const done = view.actions.flatMap(({ id, state }) => (state === "done" ? id : []));
  return {
    kind: "summary",
    text: Object.values(sections).join("\n\n"),
    sections,
    outcome,
    reasons,
    agreed: reasons ? undefined : true,
    stages: stages.map((stage) => stage.map(({ id }) => id)),
    done: done.length ? done : undefined,
    used: view.used,
  };
}

/** An action may go against what the person has said since its owner last read the log. */
const unheardPerson = (view: View): string[] =>
  view.attendees
    .filter((attendee) => hasNotHeardPerson(attendee, view))
    .map(({ name }) => `${name} holds an action, and has not read the person's latest words (#${view.said?.n}).`);

/** In a follow-up, the earlier stages stand and new actions follow them, unless the whole order is given again. */
function orderOf({ actions, decisions }: View, given: string[][]): string[][] {
  const order = given.map((ids) => ids.map((id) => knownId(actions, id)));
  const earlier = decisions.at(-1)?.summary.stages ?? [];
  const staged = new Set(earlier.flat());
  const ordered = new Set(order.flat());
  if (![...ordered].some((id) => staged.has(id))) return [...earlier, ...order];

  // Wherever code put these, it could let an action ship ahead of what it waits on.
  const missing = actions.filter(({ id, state }) => staged.has(id) && !ordered.has(id) && state !== "done");
  if (missing.length) {
    throw new Refusal(
      `order leaves out ${missing.map(({ id }) => id).join(", ")}. The stages were ${JSON.stringify(earlier)}. Call summarize again with every action that is not done, or with only the new ones, which then follow those stages.`,
    );
  }
  return [...earlier.map((ids) => ids.filter((id) => !ordered.has(id))), ...order];
}

function knownId(actions: Action[], id: string): string {
  const action = findAction(actions, id);
  if (action) return action.id;
  const known = actions.length ? `The ids are: ${actions.map((a) => a.id).join(", ")}.` : "No seat took an action.";
  throw new Refusal(`There is no action "${oneLine(id)}". ${known} Call summarize again with only those in order.`);
}

function describeStages(stages: StagedAction[][]): string {
  const first = stages[0]?.[0];
  if (!first) return "No seat took an action.";
  const command = code(`discuss brief ${shellWord(first.seat)} | claude`);
  return `${stagedChecklist(stages, checklistItem)}

This list is the record, in each owner's own words; it stands where the text above differs. In a project's folder, ${command} hands its part, with the notes under each action, to its coding agent. \`discuss status\` says what is unblocked.`;
}

export function stagedChecklist(stages: StagedAction[][], item: (action: StagedAction) => string): string {
  const heading = (i: number) => `**Stage ${i + 1}**${i ? `, after stage ${i}` : ""}\n\n`;
  return stages.map((stage, i) => (stages.length > 1 ? heading(i) : "") + stage.map(item).join("\n")).join("\n\n");
}

/** Each question with its decision, the first one first. A lone one needs no question above it. */
export function describeDecisions(decisions: View["decisions"]): string {
  if (decisions.length === 1) return decisions[0]?.summary.decision ?? "";
  return decisions.map(describeDecision).join("\n\n");
}

/** Code cannot tell whether a follow-up settled an earlier open point, so those stay with their decision. */
function describeDecision({ question, summary }: View["decisions"][number], i: number, all: View["decisions"]): string {
  const label = i ? "Follow-up, which amends the above" : "First question";
  const leftOpen = i < all.length - 1 ? bullets(summary.openPoints) : "";
  const parts = [
    `### ${label}: ${oneLine(question, 2000)}`,
    summary.decision,
    leftOpen && `Left open then:\n\n${leftOpen}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}

/** The latest summary as a reader is shown it. Its entry only refers to earlier decisions, so they go in front. */
export function summaryText({ decisions }: View): string {
  const latest = decisions.at(-1);
  if (!latest || decisions.length === 1) return latest?.summary.text ?? "";
  const earlier = decisions.map(describeDecision).slice(0, -1);
  return [...earlier, `### Follow-up: ${oneLine(latest.question, 2000)}`, latest.summary.text].join("\n\n");
}
