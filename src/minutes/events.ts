// What each entry of a log means. An entry is exactly one kind of event, and its comment holds that kind's facts.
import * as z from "zod/mini";
import type { Usage } from "../base/usage.ts";
import {
  DISCUSS,
  type Draft,
  type Entry,
  FACILITATOR,
  flag,
  SUMMARY,
  type Verdict,
  verdictSchema,
  whole,
  YOU,
} from "../log/entry.ts";
import { readSummary } from "./format-1.ts";
import type { Citation } from "./parse/citation.ts";

export { DISCUSS, FACILITATOR, type Header, type Seat, SUMMARY, YOU } from "../log/entry.ts";

const maybe = z.optional;
const names = z.array(z.string());
/** For what an agent or a guest reported: nonsense there is dropped, rather than damage the log. */
const lenient = <T extends z.ZodMiniType>(schema: T) => z.catch(maybe(schema), undefined);

const usage = lenient(
  z.object({ input: whole, output: whole, cached: maybe(whole), cost: maybe(z.number()), partlyPriced: flag }),
);

/** What only the person can allow: more rounds, folders, and `session:<id>` or `peer:<name>` seats. */
const needs = z.object({ rounds: whole, folders: names, guests: names });
export type Needs = z.infer<typeof needs>;

/** Lowers the grant, where the person asks for less, or a later meeting has spent what was left of it. */
const cap = maybe(whole);
/** In a guest's log, an entry that came through a pod: its number at the host, or a digest of an unsigned message. */
const remote = maybe(z.string());
/** The ask that it answers. Its speaker had read every entry up to that one. */
const replyTo = maybe(whole);

const none = z.catch(z.undefined(), undefined);

const FACTS = {
  ask: z.object({
    to: z._default(names, []),
    /** The rounds used once this ask is charged. */
    used: maybe(whole),
    /** The process that runs its turns. */
    owner: maybe(z.object({ pid: whole, host: z.string(), deadline: z.string() })),
    /** The follow-up question with which it reopens a closed meeting. */
    reopens: maybe(z.string()),
    cap,
  }),
  reply: z.object({
    replyTo,
    cut: flag,
    commit: lenient(z.string()),
    evidence: lenient(z.array(verdictSchema)),
    /** The evidence was checked on a guest's machine. */
    byGuest: flag,
    remote,
  }),
  failure: z.object({ failed: z.string(), replyTo }),
  person: none,
  pause: z.object({ pause: needs }),
  /** A yes: the new total of rounds, signed with the user's own key. */
  grant: z.object({ grant: z.object({ rounds: whole, guests: names, signature: z.string() }), cap }),
  /** A no, with the rounds that were asked for. */
  declined: z.object({ declined: z.object({ rounds: whole }) }),
  stop: z.object({ stop: z.literal(true) }),
  summary: z.object({
    outcome: z._default(z.string(), "Closed"),
    agreed: flag,
    /** Action ids, by stage. */
    stages: z._default(z.array(names), []),
    used: maybe(whole),
    remote,
  }),
  /** Anything else that code says. */
  note: none,
  /** A crash cut it short, so it is nobody's speech. */
  torn: none,
  /** Its comment was edited into nonsense. */
  damaged: none,
};
type Kind = keyof typeof FACTS;
type Facts<K extends Kind> = (typeof FACTS)[K] extends typeof none ? unknown : z.output<(typeof FACTS)[K]>;

interface Words {
  text: string;
  note?: string;
  usage?: Usage;
}

/** What the fold took from a reply. */
export interface Recorded {
  evidence: (Citation & { verdict?: Verdict })[];
  /** The ids of the actions that it added, replaced or withdrew. */
  changes: string[];
  unreadable: string[];
}

/** What an event has beyond its facts, read from its text. */
interface FromText {
  reply: { recorded?: Recorded };
  failure: { cause: string };
  summary: ReturnType<typeof readSummary>;
}

export type EventOf<K extends Kind> = { kind: K } & Pick<Entry, "n" | "at" | "was" | "from"> &
  Words &
  Facts<K> &
  (K extends keyof FromText ? FromText[K] : unknown);
export type Event = { [K in Kind]: EventOf<K> }[Kind];

/** An event that is yet to be logged. Only a reply names its speaker. */
export type NewEventOf<K extends Kind> = { kind: K } & Words &
  Facts<K> &
  (K extends "reply" ? { from: string } : unknown);
export type NewEvent = { [K in Kind]: NewEventOf<K> }[Kind];

const SPEAKERS: Partial<Record<Kind, string>> = { ask: FACILITATOR, person: YOU, summary: SUMMARY };
/** The kinds of note by code, each told by one fact. */
const NOTES = { failed: "failure", pause: "pause", grant: "grant", declined: "declined", stop: "stop" } as const;

function kindOf({ from, torn, facts = {} }: Entry): Kind {
  if (torn) return "torn";
  if (from === FACILITATOR) return "ask";
  if (from === YOU) return "person";
  if (from === SUMMARY) return "summary";
  if (from !== DISCUSS) return "reply";
  return Object.entries(NOTES).find(([fact]) => fact in facts)?.[1] ?? "note";
}

export function decode(entry: Entry): Event {
  const { n, at, was, from, text, note, facts = {} } = entry;
  const common = { n, at, was, from, text, note, usage: usage.parse(facts.usage) };
  const kind = kindOf(entry);
  const { data, success } = FACTS[kind].safeParse(facts);
  if (!success) return { ...common, kind: "damaged" };

  const event = { ...common, ...data, kind } as Event;
  if (event.kind === "failure") return { ...event, cause: text.replace(failureText(event.failed, ""), "") };
  return event.kind === "summary" ? { ...event, ...readSummary(text) } : event;
}

export function encode(event: NewEvent): Draft {
  const { kind, text, note, from, ...facts } = { from: SPEAKERS[event.kind] ?? DISCUSS, ...event };
  return { from, text, note, facts };
}

const failureText = (seat: string, cause: string): string => `${seat} failed: ${cause}`;

export const failure = (seat: string, ask: { n: number }, cause: string): NewEventOf<"failure"> => ({
  kind: "failure",
  text: failureText(seat, cause),
  failed: seat,
  replyTo: ask.n,
});

/** Whether seats and the facilitator are shown it. Pauses and approvals are between the person and the code. */
export const isSpoken = ({ kind }: Event): boolean => !["pause", "grant", "declined", "torn"].includes(kind);
