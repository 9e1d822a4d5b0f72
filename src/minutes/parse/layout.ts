// A reading as positions in its reply, with none of the words. Logs hold these, so what a field means must not change.
import * as z from "zod/mini";
import type { Citation } from "./citation.ts";
import { type Reading, VERDICTS } from "./reading.ts";
import { itemAt, without, wordsAt } from "./spans.ts";

const whole = z.int().check(z.nonnegative());
const spans = z.array(z.tuple([whole, whole]));
const citation = z.object({ path: spans, quote: spans, line: z.optional(whole), endLine: z.optional(whole) });
const action = z.object({
  number: z.optional(whole),
  text: z.optional(spans),
  /** The list that the text's closing colon introduces. */
  items: z.optional(spans),
  notes: z.optional(spans),
  unclear: z.optional(z.literal(true)),
});
const review = z.object({ number: whole, verdict: z.enum(VERDICTS), text: spans, evidence: z.array(citation) });

export const layoutSchema = z.object({
  findings: z.optional(z.array(z.object({ text: spans, evidence: z.array(citation) }))),
  actions: z.optional(z.array(action)),
  reviews: z.optional(z.array(review)),
  quiet: z.optional(z.literal(true)),
  unreadable: z.optional(whole),
  /** The lines of notes, which are neither shared nor prose. */
  unshared: z.optional(spans),
  /** The other lines that are not prose. */
  lifted: z.optional(spans),
});

export type Layout = z.infer<typeof layoutSchema>;
export type CitationLayout = z.infer<typeof citation>;
export type ActionLayout = z.infer<typeof action>;

export function citationAt(text: string, { path, quote, line, endLine }: CitationLayout): Citation {
  return { path: wordsAt(text, path), line, endLine, quote: wordsAt(text, quote) };
}

export function actionAt(text: string, layout: ActionLayout): Reading["actions"][number] {
  const { number, items = [], notes = [], unclear } = layout;
  const list = items.map((item) => wordsAt(text, [item])).join("; ");
  return {
    ...(number !== undefined && { number }),
    ...(layout.text && { text: `${wordsAt(text, layout.text)} ${list}`.trim() }),
    notes: notes.map((note) => itemAt(text, note)),
    ...(unclear && { unclear }),
  };
}

export function readingAt(text: string, layout: Layout): Reading {
  const { findings = [], actions = [], reviews = [], unshared = [], lifted = [] } = layout;
  const inWords = (item: (typeof findings)[number]) => ({
    text: wordsAt(text, item.text),
    evidence: item.evidence.map((each) => citationAt(text, each)),
  });
  return {
    findings: findings.map(inWords),
    actions: actions.map((each) => actionAt(text, each)),
    reviews: reviews.map((each) => ({ ...each, ...inWords(each) })),
    quiet: layout.quiet ?? false,
    unreadable: layout.unreadable ?? 0,
    shared: unshared.length ? without(text, unshared).trimEnd() : text,
    prose: without(text, [...unshared, ...lifted])
      .replace(/^[\r\n]+/, "")
      .replace(/(\r?\n){3,}/g, "$1$1")
      .trimEnd(),
  };
}
