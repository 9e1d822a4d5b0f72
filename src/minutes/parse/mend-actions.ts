import { layoutOf } from "./actions.ts";
import type { LineDoubt } from "./doubts.ts";
import { actionAt } from "./layout.ts";
import { mostAlike, normalized } from "./likeness.ts";
import type { Changes, Examined } from "./mend.ts";
import { changesActions, spanOf } from "./read.ts";
import { type Edit, halfWidth, removal, wordsAt } from "./spans.ts";
import type { Action, Block } from "./statements.ts";
import { meaningOf } from "./wording.ts";

/** A corrected line is compared with no more doubted lines than this. */
export const MOST_COMPARED = 20;

/** Puts a line in a block's place, after the same bullet. */
export const replacement = ({ line, to }: Block, text: string): Edit => ({
  span: [line.after ? line.start : line.from, to],
  text: line.after ? `\n${text}` : text,
});

export const wordsOf = (text: string, { line, to }: Block): string => wordsAt(text, [[line.from, to]]);

const noteLines = (notes: string[], indent: number): string =>
  notes.map((note) => `\n- ${note.replaceAll("\n", "\n  ")}`.replaceAll("\n", `\n${" ".repeat(indent)}`)).join("");

export function mendActions(first: Examined, answer: Examined, standing: number[]): Changes {
  const read = (text: string, action: Action) => actionAt(text, layoutOf(action));
  const idOf = (text: string, action: Action) => action.number ?? normalized(read(text, action).text ?? "");
  const earlier = new Map(first.found.actions.map((action) => [idOf(first.text, action), action]));
  const corrected = new Map(answer.found.actions.map((action) => [idOf(answer.text, action), action]));
  const doubted = first.lineDoubts.filter(({ kind, replace }) => kind === "action" && replace).slice(0, MOST_COMPARED);
  const saidLines = new Set(first.found.prose.map((block) => normalized(wordsOf(first.text, block))));
  const edits: Edit[] = [];
  const added: string[] = [];

  for (const [id, action] of corrected) {
    if (action.number === undefined && !changesActions(action)) continue;
    const { text = "none", notes } = read(answer.text, action);
    const line = `${action.number === undefined ? "Action" : `Action ${action.number}`}: ${text}`;
    const old = earlier.get(id);
    // "Unchanged" speaks of the first reply's line, unless that was unclear and an older action stands.
    const meansOlder = old?.meaning === "unclear" && standing.includes(action.number ?? -1);
    const keepsWords = meaningOf(halfWidth(text)) === "unchanged" && !meansOlder;
    const place = old ?? takeDoubted(doubted, first.text, action, text);
    if (!place) {
      added.push(`- ${line}${noteLines(notes, 2)}`);
      continue;
    }
    const was = old && read(first.text, old);
    if (!was || (!keepsWords && (was.text ?? "none") !== text)) edits.push(replacement(place, line));
    if (action.meaning === "withdrawn") for (const note of old?.notes ?? []) edits.push(removal(spanOf(note)));

    const known = new Set(was?.notes.map(normalized));
    const fresh = notes.filter((note) => !known.has(normalized(note)) && (old || !saidLines.has(normalized(note))));
    const lastNote = old?.notes.at(-1);
    const end = (lastNote ?? place).to;
    const indent = lastNote?.line.indent ?? place.line.indent + (place.line.bullet?.length ?? 2);
    if (fresh.length) edits.push({ span: [end, end], text: noteLines(fresh, indent) });
  }
  return { edits, added: [added.join("\n")] };
}

/** Finds the doubted line that an action corrects, and takes it off the list. */
function takeDoubted(doubted: LineDoubt[], first: string, action: Action, text: string): Block | undefined {
  const sameNumber = doubted.filter(({ number }) => number === action.number);
  const afterLabel = ({ block }: LineDoubt) => wordsOf(first, block).replace(/^[^:：]{0,30}[:：]/, "");
  const alike = (among: LineDoubt[]) => mostAlike(text, among, afterLabel);
  const doubt = sameNumber.find(({ replace }) => replace === "always") ?? alike(sameNumber) ?? alike(doubted);
  if (doubt) doubted.splice(doubted.indexOf(doubt), 1);
  return doubt?.block;
}

export function mendReviews(first: Examined, answer: Examined): Changes {
  const unread = first.found.unread.filter(({ kind }) => kind === "review");
  const earlier = new Map([...first.found.reviews, ...unread].map((block) => [block.number, block]));
  const edits: Edit[] = [];
  const added: string[] = [];
  const evidence = new Map<Block | undefined, string>();
  for (const block of answer.found.evidence) {
    evidence.set(block.owner, `${evidence.get(block.owner) ?? ""}\n${evidenceLine(answer.text, block)}`);
  }
  for (const review of new Map(answer.found.reviews.map((each) => [each.number, each])).values()) {
    const old = earlier.get(review.number);
    const line = wordsOf(answer.text, review);
    if (old && wordsOf(first.text, old) === line) continue;
    if (!old) added.push(line + (evidence.get(review) ?? ""));
    else if (wordsAt(answer.text, review.text)) edits.push(replacement(old, line));
    // A verdict alone keeps the reasons that were given.
    else {
      const reasons = wordsAt(first.text, "verdict" in old ? old.text : (old.line.label?.rest ?? []));
      const wrapped = "verdict" in old ? "" : first.text.slice(old.line.to, old.to);
      edits.push(replacement(old, `Review ${review.number}: ${review.verdict}. ${reasons}${wrapped}`.trimEnd()));
    }
  }
  return { edits, added };
}

/** An evidence line as it was written, with a label if it had its label from a heading. */
export const evidenceLine = (text: string, { line, to }: Block): string =>
  (line.label ? "" : "Evidence: ") + text.slice(line.from, to);
