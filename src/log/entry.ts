import * as z from "zod/mini";
import { seatSchema } from "./seat.ts";

export type { Seat } from "./seat.ts";

export const YOU = "You";
export const FACILITATOR = "Facilitator";
export const SUMMARY = "Summary";
/** Notes by code: a failed turn, a pause, an approval. */
export const DISCUSS = "Discuss";
export const RESERVED = [YOU, FACILITATOR, SUMMARY, DISCUSS];

export const whole = z.int().check(z.gte(0));
export const flag = z.optional(z.literal(true));

export const headerSchema = z.object({
  discuss: z.literal([1, 2]),
  id: z.string(),
  topic: z.string(),
  /** Granted at the opening: a whole grant, or what was left of the meeting just before. */
  rounds: whole,
  dollars: z.optional(z.number().check(z.gte(0))),
  /** Those that it opened with. */
  seats: z.array(seatSchema),
});
export type Header = z.infer<typeof headerSchema>;

export const verdictSchema = z.object({
  /** A digest of the evidence line: the quote itself is kept only where the person can see and blank it. */
  of: z.string(),
  /** Path and line are where the quote was found. Without them it was not found. */
  path: z.optional(z.string()),
  line: z.optional(whole),
  /** See `Match` in workspace/citations.ts. */
  unmerged: flag,
  mergeUnknown: flag,
  outdated: flag,
  comment: flag,
  removed: flag,
  /** It was too slight to identify a line. */
  slight: flag,
});
export type Verdict = z.infer<typeof verdictSchema>;

/** The fields of an entry's comment that the log itself keeps. */
export const bookkeepingSchema = z.object({
  n: whole,
  at: z.string(),
  /** Its first number, where an editor saved over it and the number was taken before it could be restored. */
  was: z.optional(whole),
  /** The person typed it at the end of the file. */
  typed: flag,
  /** A digest of text that the person typed between two entries, copied here to be delivered. */
  copied: z.optional(z.string()),
  /** A crash cut it short. */
  torn: flag,
});

export interface Entry extends z.infer<typeof bookkeepingSchema> {
  from: string;
  text: string;
  /** The same text in named parts, where it has several. Each but `lead`, the first, is marked by a comment. */
  sections?: Record<string, string>;
  /** What code added under the text, such as the verdicts on a reply's evidence. */
  note?: string;
  /** The rest of its comment. The log only carries these: minutes/events.ts says what they mean. */
  facts?: Record<string, unknown>;
}

/** An entry before the log gives it a number and a time. */
export type Draft = Omit<Entry, "n" | "at">;

/** Tells an entry from all others, even once it has been restored under a new number. */
export const idOf = ({ n, was, at }: Pick<Entry, "n" | "was" | "at">): string => `${was ?? n} ${at}`;
