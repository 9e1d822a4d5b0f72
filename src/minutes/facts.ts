// The facts that each kind of entry keeps in its comment. This is the log's format, so fields are only ever added.
import * as z from "zod/mini";
import { flag, verdictSchema, whole } from "../log/entry.ts";
import { seatSchema } from "../log/seat.ts";

const maybe = z.optional;
const names = z.array(z.string());
const dollars = maybe(z.number().check(z.gte(0)));
/** For what an agent or a guest reported: nonsense there is dropped, rather than damage the log. */
const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(maybe(schema), undefined);
const none = z.catch(z.undefined(), undefined);

/** Any kind of entry may carry it. */
export const usageSchema = lenient(
  z.object({ input: whole, output: whole, cached: maybe(whole), cost: dollars, partlyPriced: flag }),
);

/** What only the person can allow. */
const needs = z.object({
  /** The turns that are waiting, where the grant's rounds or dollars do not cover them. */
  rounds: whole,
  /** It is the dollars that have run out. */
  dollars: flag,
  folders: names,
  /** `session:<id>` and `peer:<name>` seats. */
  guests: names,
  /** What else a peer among them would come to see. */
  shares: maybe(z.array(z.enum(["documents", "memory"]))),
});
export type Needs = z.infer<typeof needs>;

/** These lower the grant, where the person asks for less, or a later meeting has spent what was left of it. */
const caps = { cap: maybe(whole), capDollars: dollars };

const charge = {
  to: z._default(names, []),
  /** The rounds used once this is charged, and the dollars spent by then. Deleting entries gives neither back. */
  used: maybe(whole),
  spent: dollars,
  /** The process that runs its turns. */
  owner: maybe(z.object({ pid: whole, host: z.string(), deadline: z.string() })),
  /** A speaker runs on a subscription, so its dollars are not what is billed. */
  estimate: flag,
  ...caps,
};

/** In a guest's log, an entry that came through a pod: its number at the host, or a digest of an unsigned message. */
const remote = maybe(z.string());
/** The ask that it answers. Its speaker had read every entry up to that one. */
const replyTo = maybe(whole);

export const FACTS = {
  /** One that reopens a closed meeting also has `reopens`. */
  ask: z.object(charge),
  /** Code's own ask, after the meeting, to hold what was built against the plan. */
  review: z.object({ review: z.literal(true), ...charge }),
  reply: z.object({
    replyTo,
    cut: flag,
    /** Where its findings, actions and notes stand in its text: see parse/stored.ts. */
    reading: maybe(z.unknown()),
    /** The commit at which its evidence was checked, and the verdicts. */
    commit: lenient(z.string()),
    evidence: lenient(z.array(verdictSchema)),
    /** The evidence was checked on a guest's machine. */
    byGuest: flag,
    /** The state of the speaker's code, kept with its first reply and with each review. */
    code: lenient(z.object({ commit: z.string(), changes: maybe(z.string()) })),
    /** It answers a review. */
    reviewing: flag,
    /** Its agent reports no tokens. */
    unmetered: flag,
    remote,
  }),
  failure: z.object({
    failed: z.string(),
    replyTo,
    /** The person ended the turn. */
    stopped: flag,
    /** The provider refused before any token, until this time. The round is given back. */
    refusedUntil: maybe(z.string()),
  }),
  /** A `remark` leaves an open question open. */
  person: z.object({ remark: flag }),
  pause: z.object({ pause: needs }),
  /** A yes: the new totals, signed with the user's own key. */
  grant: z.object({ grant: z.object({ rounds: whole, dollars, guests: names, signature: z.string() }), ...caps }),
  /** A no, with the rounds that were asked for. */
  declined: z.object({ declined: z.object({ rounds: whole }) }),
  stop: z.object({ stop: z.literal(true) }),
  joined: z.object({ joins: z.array(seatSchema) }),
  document: z.object({ name: z.string() }),
  summary: z.object({
    outcome: z._default(z.string(), "Closed"),
    agreed: flag,
    /** Why it closed without agreement. */
    reasons: maybe(z.string()),
    /** Action ids, by stage, and those whose boxes it was written with ticked. */
    stages: z._default(z.array(names), []),
    done: maybe(names),
    used: maybe(whole),
    remote,
  }),
  /** The person marks actions done or not. `box` is the summary in which they did so by ticking. */
  mark: z.object({ marks: z.array(z.object({ id: z.string(), done: z.boolean(), box: maybe(whole) })) }),
  /** Anything else that code says. */
  note: none,
  /** A crash cut it short, so it is nobody's speech. */
  torn: none,
  /** Its comment was edited into nonsense. */
  damaged: none,
};

export type Kind = keyof typeof FACTS;
export type Facts<K extends Kind> = (typeof FACTS)[K] extends typeof none ? unknown : z.output<(typeof FACTS)[K]>;
