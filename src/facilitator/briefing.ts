import { prompt } from "../base/package.ts";
import { count } from "../base/text.ts";
import type { Meeting, Person } from "../meeting/index.ts";
import { isSpoken, type Seat } from "../minutes/events.ts";

/** What a facilitator is started with. */
export interface Briefing {
  agent: string;
  model?: string;
  chair?: string;
  /** The question on which its first ask reopens a closed meeting. */
  followUp?: string;
  roundsLeft: number;
  /** The names of those that the person shares. */
  documents: string[];
  /** The person's entries are their own typing, and no standing answer that could be asked for without end. */
  watched: boolean;
  /** Writes what the log must hold before its next entry. Runs before every call. */
  begin(): Promise<void>;
}

const kindOf = ({ workspace, peer }: Seat): string => (workspace || peer ? "a project" : "a persona, with no code");

/** The prompt that hosts get, and what their facilitator would know from having opened the meeting itself. */
export function systemPrompt({ view }: Meeting, person: Person, briefing: Briefing): string {
  const seats = view.seats.map((seat) => `${JSON.stringify(seat.name)} (${kindOf(seat)})`);
  const history = view.summary
    ? `This is a follow-up: call status({since: ${view.decisions[0]?.summary.n}}) for the earlier summary. Your first speak reopens the meeting.`
    : view.events.some(isSpoken) && "It was interrupted: first call status({since: 1}) for what has been said.";
  const more = person.absent ? "and cannot grant more" : "and is asked if you go past that";
  const opened = [
    `Its seats: ${seats.join(", ")}.`,
    briefing.documents.length &&
      `Every seat is sent ${briefing.documents.join(" and ")}, and you get it with their first replies.`,
    history,
    `The person has granted ${count(briefing.roundsLeft, "round")} from here, ${more}.`,
    !person.ask && "Nobody is there to answer a question: put what only they can decide in `unresolved`.",
    "The person is shown the summary, so write nothing outside your calls.",
  ];
  const topic = briefing.followUp ?? view.topic;
  return prompt("facilitator", { topic, chair: briefing.chair, opened: opened.filter(Boolean).join(" ") });
}
