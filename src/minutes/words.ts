// Phrases that the verbs, the summary and the commands share.
import { count, oneLine } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import type { Action } from "./actions.ts";
import type { Evidence } from "./fold.ts";
import { type Citation, placeOf } from "./parse/citation.ts";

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

/** Where a quote was found, with what a reader should know about that place. */
export function describePlace(evidence: Citation & Pick<Evidence, "verdict">): string {
  const { verdict, line, endLine = line } = evidence;
  if (!verdict?.path) return code(placeOf(evidence));
  const corrected = line && verdict.line && (verdict.line < line || verdict.line > (endLine ?? line));
  const remarks = [corrected && `cited as line ${line}`, verdict.unmerged && "not merged"].filter(Boolean);
  return code(placeOf({ path: verdict.path, line: verdict.line })) + (remarks.length ? ` (${remarks.join(", ")})` : "");
}

export const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

export const checklist = (actions: Action[]): string =>
  bullets(actions.map(({ id, text }) => `[ ] **${id}**: ${text}`));

export const describeOutcome = ({ outcome, reasons }: { outcome: string; reasons: string }): string =>
  reasons ? `**${outcome}**: ${reasons}` : `**${outcome}**`;
