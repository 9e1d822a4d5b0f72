// Phrases that the verbs, the summary and the commands share.
import { count, dollars, oneLine } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import { type Citation, placeOf } from "./parse/index.ts";
import type { Evidence } from "./recorded.ts";
import type { StagedAction } from "./rollout.ts";
import type { View } from "./view.ts";

export { QUIET_PHRASE } from "./parse/index.ts";
export { placeOf };

/** A markdown code span that holds any text. */
export function code(text: string): string {
  const line = oneLine(text, 1000);
  const fence = "`".repeat(Math.max(0, ...(line.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return fence.length > 1 ? `${fence} ${line} ${fence}` : fence + line + fence;
}

export function describeUsage({ input, output, cost, partlyPriced }: Usage = { input: 0, output: 0 }): string {
  const tokens = (n: number) => (n < 10_000 ? String(n) : `${Math.round(n / 1000)}k`);
  const dollars = cost === undefined ? "" : `${partlyPriced ? "at least " : ""}$${cost.toFixed(cost < 0.1 ? 3 : 2)}, `;
  return input + output ? `${dollars}${tokens(input)} tokens in and ${tokens(output)} out` : "";
}

export const describeRounds = ({ used, usage }: { used: number; usage?: Usage }): string =>
  [count(used, "round"), describeUsage(usage)].filter(Boolean).join(", ");

export const describeDollars = ({ spent, granted, estimate }: View["dollars"]): string =>
  `${dollars(spent)} of ${dollars(granted)}${estimate ? " (an estimate, at list price)" : ""}`;

/** What a reader should know about the place where a quote was found, or why it was not. */
export function caveatsOn({ verdict, line, endLine = line }: Citation & Pick<Evidence, "verdict">): string[] {
  const isElsewhere = line && verdict?.line && (verdict.line < line || verdict.line > (endLine ?? line));
  return [
    isElsewhere && `cited as line ${line}`,
    verdict?.unmerged && "not merged",
    verdict?.mergeUnknown && "merge state unknown",
    verdict?.outdated && "since changed on the main branch",
    verdict?.comment && "in a comment",
    verdict?.removed && "since removed",
    verdict?.slight && "too slight to identify a line",
  ].flatMap((caveat) => caveat || []);
}

export function describePlace(evidence: Citation & Pick<Evidence, "verdict">): string {
  const { verdict } = evidence;
  const place = code(placeOf(verdict?.path ? { path: verdict.path, line: verdict.line } : evidence));
  const caveats = caveatsOn(evidence);
  return caveats.length ? `${place} (${caveats.join(", ")})` : place;
}

/** A markdown list. An item's later lines are indented under it. */
export const bullets = (items: string[]): string =>
  items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");

export const actionText = ({ text, unclear }: Pick<StagedAction, "text" | "unclear">): string =>
  unclear ? `${text} (Unclear: this may not be work at all, so ask before acting on it.)` : text;

export const checklistItem = (action: StagedAction): string =>
  bullets([`[${action.state === "done" ? "x" : " "}] **${action.id}**: ${actionText(action)}`]);

export function describeState({ state, doneBy, ref, waitsOn, early, review }: StagedAction): string {
  const ids = waitsOn.length > 8 ? `${waitsOn.slice(0, 8).join(", ")} and more` : waitsOn.join(", ");
  const parts: string[] = [state === "waiting" ? `waiting on ${ids}` : state];
  if (doneBy) parts.push(doneBy === "review" ? "confirmed by its stand-in" : "ticked by the person");
  if (ref) parts.push(`in ${oneLine(ref)}`);
  if (review && review.verdict !== state) parts.push(`reviewed as ${review.verdict}`);
  if (early) parts.push(`built ahead of ${state === "waiting" ? "those" : ids}, so do not ship it yet`);
  return parts.join(", ");
}

export const describeOutcome = ({ outcome, reasons }: { outcome: string; reasons?: string }): string =>
  reasons ? `**${outcome}**: ${reasons}` : `**${outcome}**`;
