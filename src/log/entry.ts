import * as z from "zod/mini";
import { seatSchema } from "./seat.ts";

export const YOU = "You";
export const FACILITATOR = "Facilitator";
export const SUMMARY = "Summary";
/** Notes by code: a failed turn, a pause, an approval. */
export const DISCUSS = "Discuss";
export const RESERVED = [YOU, FACILITATOR, SUMMARY, DISCUSS];

const whole = z.int().check(z.gte(0));
const text = z.optional(z.string());
const flag = z.optional(z.literal(true));

export type { Seat } from "./seat.ts";

export const headerSchema = z.object({
  discuss: z.literal(1),
  id: z.string(),
  topic: z.string(),
  /** Granted at the opening: nine, or what was left of the meeting just before. */
  rounds: whole,
  seats: z.array(seatSchema),
});
export type Header = z.infer<typeof headerSchema>;

const usageSchema = z.object({
  /** Every input token of the turn, cached or not. */
  input: whole,
  output: whole,
  cached: z.optional(whole),
  /** US dollars, where the agent reports it. */
  cost: z.optional(z.number()),
  /** A sum in which some tokens had no price. */
  partlyPriced: flag,
});

const verdictSchema = z.object({
  /** A digest of the evidence line: the quote itself is kept only where the person can see and blank it. */
  of: z.string(),
  /** Path and line are where the quote was found. Without them it was not found. */
  path: text,
  line: z.optional(whole),
  unmerged: flag,
});
export type Verdict = z.infer<typeof verdictSchema>;

/** What only the person can allow: more rounds, folders, and `session:<id>` or `peer:<name>` seats. */
const needsSchema = z.object({ rounds: whole, folders: z.array(z.string()), guests: z.array(z.string()) });
export type Needs = z.infer<typeof needsSchema>;

export const bookkeepingSchema = z.object({
  n: whole,
  at: z.string(),
  /** Its first number, where an editor saved over it and the number was taken before it could be restored. */
  was: z.optional(whole),

  /** An ask: who is to answer, the rounds used once it is charged, and the process that runs the turns. */
  to: z.optional(z.array(z.string())),
  used: z.optional(whole),
  owner: z.optional(z.object({ pid: whole, host: z.string(), deadline: z.string() })),
  /** The follow-up question with which an ask reopens a closed meeting. */
  reopens: text,
  /** Lowers the grant, where the person asks for less, or a later meeting has spent what was left of it. */
  cap: z.optional(whole),

  /** A reply, or the note of a failed turn. The speaker had read every entry up to `replyTo`. */
  replyTo: z.optional(whole),
  failed: text,
  cut: flag,
  /** These come from an agent or a guest. Nonsense in them is dropped, rather than damage the log. */
  usage: z.catch(z.optional(usageSchema), undefined),
  commit: z.catch(text, undefined),
  evidence: z.catch(z.optional(z.array(verdictSchema)), undefined),
  /** The evidence was checked on a guest's machine. */
  byGuest: flag,
  /** In a guest's log, an entry that came through a pod: its number at the host, or a digest of an unsigned message. */
  remote: text,

  pause: z.optional(needsSchema),
  /** A yes: the new total of rounds, signed with the user's own key. */
  grant: z.optional(z.object({ rounds: whole, guests: z.array(z.string()), signature: z.string() })),
  /** A no, with the rounds that were asked for. */
  declined: z.optional(z.object({ rounds: whole })),
  stop: flag,

  /** The person typed it at the end of the file. */
  typed: flag,
  /** A digest of text that the person typed between two entries, copied here to be delivered. */
  copied: text,
  torn: flag,

  /** A summary's action ids, by stage, and its outcome. */
  stages: z.optional(z.array(z.array(z.string()))),
  outcome: text,
  agreed: flag,
});
export type Bookkeeping = z.infer<typeof bookkeepingSchema>;

export interface Entry extends Bookkeeping {
  from: string;
  text: string;
  /** What code added under a reply: verdicts on its evidence, ids of its actions, lines it could not read. */
  note?: string;
}

/** An entry before the log gives it a number and a time. */
export type Draft = Omit<Entry, "n" | "at">;

/** Tells an entry from all others, even once it has been restored under a new number. */
export const idOf = ({ n, was, at }: Entry): string => `${was ?? n} ${at}`;

/** Whether seats and the facilitator are shown it. Pauses and approvals are between the person and the code. */
export const isSpoken = (entry: Entry): boolean => !(entry.pause || entry.grant || entry.declined || entry.torn);
