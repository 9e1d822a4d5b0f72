// What each entry of a log means. An entry is exactly one kind of event, and its comment holds that kind's facts.
import { visible } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import { DISCUSS, type Draft, type Entry, FACILITATOR, SUMMARY, YOU } from "../log/entry.ts";
import { FACTS, type Facts, type Kind, usageSchema } from "./facts.ts";
import { followUpOf, summaryParts } from "./format-1.ts";
import type { Recorded } from "./recorded.ts";

export { DISCUSS, FACILITATOR, type Header, type Seat, SUMMARY, YOU } from "../log/entry.ts";
export type { Needs } from "./facts.ts";

interface Words {
  text: string;
  note?: string;
  usage?: Usage;
}

/** What an event has beyond its facts. Words are kept only in the visible text, where the person can blank them. */
interface FromText {
  /** The follow-up question with which it reopens a closed meeting. */
  ask: { reopens?: string };
  /** The fold fills this in. */
  reply: { recorded?: Recorded };
  /** `partial` is what the stand-in had written when it was stopped. */
  failure: { cause: string; partial?: string };
  /** What the person gave with it, such as a pull request. */
  mark: { ref?: string };
  summary: { decision: string; openPoints: string[]; record: string[]; reasons: string; ticked: string[] };
}

export type EventOf<K extends Kind> = { kind: K } & Pick<Entry, "n" | "at" | "was" | "from"> &
  Words &
  Facts<K> &
  (K extends keyof FromText ? FromText[K] : unknown);
export type Event = { [K in Kind]: EventOf<K> }[Kind];

/** An entry that starts turns, and is charged for them. */
export type Asking = EventOf<"ask"> | EventOf<"review">;

/** What a new event of these kinds is given besides its text and facts. */
interface Given {
  ask: { reopens?: string };
  reply: { from: string };
  failure: { partial?: string };
  mark: { ref?: string };
  summary: { sections?: Entry["sections"] };
}

/** An event that is yet to be logged. */
export type NewEventOf<K extends Kind> = { kind: K } & Words & Facts<K> & (K extends keyof Given ? Given[K] : unknown);
export type NewEvent = { [K in Kind]: NewEventOf<K> }[Kind];

const SPEAKERS: Partial<Record<Kind, string>> = { ask: FACILITATOR, person: YOU, summary: SUMMARY };

/** The kinds of entry that code writes in its own name, each told by one fact. */
const BY_CODE: Record<string, Kind> = {
  failed: "failure",
  pause: "pause",
  grant: "grant",
  declined: "declined",
  stop: "stop",
  joins: "joined",
  name: "document",
  marks: "mark",
  review: "review",
};

function kindOf({ from, torn, facts = {} }: Entry): Kind {
  if (torn) return "torn";
  if (from === FACILITATOR) return "ask";
  if (from === YOU) return "person";
  if (from === SUMMARY) return "summary";
  if (from !== DISCUSS) return "reply";
  return Object.entries(BY_CODE).find(([fact]) => fact in facts)?.[1] ?? "note";
}

export function decode(entry: Entry): Event {
  const { n, at, was, from, text, note, sections, facts = {} } = entry;
  const common = { n, at, was, from, text, note, usage: usageSchema.parse(facts.usage) };
  const kind = kindOf(entry);
  const { data, success } = FACTS[kind].safeParse(facts);
  if (!success) return { ...common, kind: "damaged" };

  const event = { ...common, ...data, kind } as Event;
  switch (event.kind) {
    case "ask":
      if (facts.reopens === undefined) return event;
      return { ...event, text: sections?.ask ?? text, reopens: sections?.question ?? followUpOf(entry) };
    case "failure": {
      const lead = sections?.lead ?? text;
      const cause = lead.slice(event.failed.length).replace(/^[ a-z]*: /, "");
      return { ...event, text: lead, cause, partial: sections?.partial };
    }
    case "mark":
      return { ...event, ref: sections?.ref };
    case "document":
      return { ...event, text: sections?.document ?? text };
    case "summary": {
      const parts = sections?.decision === undefined ? summaryParts(text) : sections;
      const ticked = [...(parts.actions ?? "").matchAll(/^\s*[-*+] +\[[xX✓✔]\] +\*\*(.+?)\*\*:/gm)];
      return {
        ...event,
        reasons: event.reasons ?? parts.reasons ?? "",
        decision: parts.decision ?? "",
        openPoints: listItems(parts.open),
        record: listItems(parts.record),
        ticked: ticked.map(([, id = ""]) => id),
      };
    }
    default:
      return event;
  }
}

const listItems = (text = ""): string[] =>
  text
    .split(/^[-*] /m)
    .slice(1)
    .map((item) => item.trim());

export function encode(event: NewEvent): Draft {
  const from = event.kind === "reply" ? event.from : (SPEAKERS[event.kind] ?? DISCUSS);
  const { kind, text, note, ...rest }: Record<string, unknown> & Words = { ...event };
  // Whatever holds words goes into the visible text, and never into the comment.
  const { from: _, sections, partial, ref, reopens, ...facts } = rest;
  if (reopens !== undefined) facts.reopens = true;

  const named = Object.entries(sectionsOf(event) ?? {}).map(([name, words]) => [name, visible(words)]);
  if (!named.length) return { from, text: visible(text), note, facts };
  return { from, text: named.map(([, words]) => words).join("\n\n"), sections: Object.fromEntries(named), note, facts };
}

function sectionsOf(event: NewEvent): Entry["sections"] {
  const { text } = event;
  if (event.kind === "summary") return event.sections;
  if (event.kind === "document") return { lead: `Shared with every seat: ${event.name}`, document: text };
  if (event.kind === "failure" && event.partial) return { lead: text, partial: event.partial };
  if (event.kind === "mark" && event.ref) return { lead: text, ref: event.ref };
  if (event.kind !== "ask" || event.reopens === undefined) return undefined;
  return { lead: "Reopened on:", question: event.reopens, ask: text };
}

export const failure = (seat: string, ask: { n: number }, cause: string): NewEventOf<"failure"> => ({
  kind: "failure",
  text: `${seat} failed: ${cause}`,
  failed: seat,
  replyTo: ask.n,
});

/** Whether seats and the facilitator are shown it. Pauses and approvals are between the person and the code. */
export const isSpoken = ({ kind }: Event): boolean => !["pause", "grant", "declined", "torn"].includes(kind);
