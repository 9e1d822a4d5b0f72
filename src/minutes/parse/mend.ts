// Merges the answer to a read-back into the reply that it corrects. A line whose place is not plain is added at the end.
import { codeLines } from "../../log/markdown.ts";
import { type Citation, keyOf } from "./citation.ts";
import { normalized } from "./likeness.ts";
import { mendActions, mendReviews } from "./mend-actions.ts";
import { mendEvidence } from "./mend-evidence.ts";
import { withPhrase } from "./quiet.ts";
import { examine, spanOf } from "./read.ts";
import type { Context } from "./reading.ts";
import { type Edit, edited, LINE_BREAK, removal, without } from "./spans.ts";

export type Examined = ReturnType<typeof examine> & { text: string };

export interface Changes {
  edits: Edit[];
  /** Paragraphs for the end of the reply. */
  added: string[];
}

/** Lines that are about the read-back, and say nothing to the meeting. */
const ACKNOWLEDGES =
  /^\W*(?:(?:nothing to (?:change|correct)|no changes?(?: needed)?|sorry|ok(?:ay)?|understood|corrected|fixed)\W*)+$/i;

/** `failed` has the first reply's citations that were not found, or were too slight. */
export function mend(first: string, answer: string, context: Context, failed: Citation[] = []): string {
  const [before, after] = [first, answer].map((text) => ({ text, ...examine(text, context) })) as [Examined, Examined];
  const evidence = mendEvidence(before, after, new Set(failed.map(keyOf)));
  const changes = [evidence, mendReviews(before, after), mendActions(before, after, context.actions)];
  const edits = changes.flatMap((change) => change.edits);
  const remarks = newRemarks(before, after);
  const added = [remarks, ...changes.flatMap((change) => change.added)].filter(Boolean);

  const wasQuiet = before.ending?.quiet ?? false;
  const objects = /\bnot happy\b/i.test(remarks) || evidence.hasNewFinding;
  const quiet = after.ending ? after.ending.quiet : wasQuiet && !objects;
  if (quiet === wasQuiet && !added.length) return edited(first, edits).trimEnd();

  const phrase = quiet || wasQuiet ? before.ending?.span : undefined;
  // A phrase that did not count may be inside a line that is being replaced.
  if (phrase && !edits.some(({ span }) => span[1] > phrase[0])) edits.push(removal(phrase));
  const text = [fenceClosed(edited(first, edits).trimEnd()), ...added].filter(Boolean).join("\n\n");
  return quiet ? withPhrase(fenceClosed(text)) : text;
}

/** A reply without the lines that were read from it. */
function remainderOf({ text, found, ending }: Examined): string {
  const { actions, evidence, reviews, headings } = found;
  const cited = evidence.filter(({ whole, citations }) => whole || citations.length);
  const findings = cited.flatMap(({ owner }) => owner ?? []);
  const notes = actions.flatMap((action) => action.notes);
  const spans = [...actions, ...notes, ...cited, ...findings, ...reviews, ...headings].map(spanOf);
  if (ending?.quiet && ending.span) spans.push(ending.span);
  return without(text, spans);
}

/** What the answer says besides its corrections, and the first reply did not. */
function newRemarks(first: Examined, answer: Examined): string {
  const saidLines = new Set(`${first.text}\n${remainderOf(first)}`.split(LINE_BREAK).map(normalized));
  const rest = remainderOf(answer);
  const lines = rest.split(LINE_BREAK).filter((line) => {
    const words = normalized(line);
    return !words || !(saidLines.has(words) || (line.length < 100 && ACKNOWLEDGES.test(line)));
  });
  const remarks = lines.join("\n").trim();
  // One line that ends in a colon only introduced the corrections.
  const isIntroduction = rest !== answer.text && /^.*[:：]$/.test(remarks);
  return isIntroduction || !normalized(remarks) ? "" : fenceClosed(remarks.replace(/\n{3,}/g, "\n\n"));
}

/** A code block that was left open would swallow what is added below it. */
function fenceClosed(text: string): string {
  if (!codeLines(`${text}\n\nx`).has(text.split(LINE_BREAK).length + 1)) return text;
  const fences = (text.match(/`{3,}|~{3,}/g) ?? []).toSorted((a, b) => b.length - a.length);
  const closings = ["`", "~"].map((char) => `${text}\n${fences.find((fence) => fence.startsWith(char))}`);
  return closings.find((each) => !codeLines(`${each}\n\nx`).has(each.split(LINE_BREAK).length + 1)) ?? text;
}
