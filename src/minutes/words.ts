// Phrases that the verbs, the summary and the commands share.
import { count, oneLine } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import { type Entry, RESERVED } from "../log/entry.ts";
import type { Evidence } from "./fold.ts";
import { type Citation, placeOf } from "./parse/citation.ts";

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

export const describeRounds = (used: number, usage?: Usage): string =>
  [count(used, "round"), describeUsage(usage)].filter(Boolean).join(", ");

/** Where a quote was found, with what a reader should know about that place. */
export function describeFinding(evidence: Citation & Pick<Evidence, "verdict">): string {
  const { verdict, line, endLine = line } = evidence;
  if (!verdict?.path) return code(placeOf(evidence));
  const corrected = line && verdict.line && (verdict.line < line || verdict.line > (endLine ?? line));
  const remarks = [corrected && `cited as line ${line}`, verdict.unmerged && "not merged"].filter(Boolean);
  return code(placeOf({ path: verdict.path, line: verdict.line })) + (remarks.length ? ` (${remarks.join(", ")})` : "");
}

/** An entry as a model reads it. A line of its text that could pass for the head of an entry gets a backslash. */
export function transcribe({ from, n, to, reopens, text, note }: Entry, seats: string[]): string {
  const names = new Set([...RESERVED, ...seats].map((name) => name.toLowerCase()));
  const body = (reopens ? `Follow-up question: ${reopens}\n\n${text}` : text).replace(
    /^[^\p{L}\p{N}[\n\r\u2028\u2029]*\[([^\n]{1,90}?)\]( #\d)?/gmu,
    (line, name: string, numbered) => (numbered || names.has(name.trim().toLowerCase()) ? `\\${line}` : line),
  );
  return `[${from}] #${n}${to ? ` to ${to.join(", ")}` : ""}\n${body}${note && !to ? `\n${transcribeNote(note)}` : ""}`;
}

export const transcribeNote = (note: string): string => note.replace(/^/gm, "[Discuss] ");
