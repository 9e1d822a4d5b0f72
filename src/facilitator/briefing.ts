import { count } from "../base/text.ts";
import { isSpoken, type Seat } from "../log/entry.ts";
import type { Meeting } from "../meeting/meeting.ts";
import type { Person } from "../meeting/person.ts";

const kindOf = ({ workspace, peer }: Seat): string => (workspace || peer ? "a project" : "a persona, with no code");

/** What a host's facilitator would know from having opened the meeting itself. */
export function describeOpened({ log, minutes }: Meeting, person: Person, { roundsLeft }: { roundsLeft: number }) {
  const seats = log.header.seats.map((seat) => `${JSON.stringify(seat.name)} (${kindOf(seat)})`);
  const history = minutes.summary
    ? `This is a follow-up: call status({since: ${minutes.summary.n}}) for the earlier summary. Your first speak reopens the meeting.`
    : log.entries.some(isSpoken) && "It was interrupted: first call status({since: 1}) for what has been said.";
  return [
    `Its seats: ${seats.join(", ")}.`,
    history,
    `The person has granted ${count(roundsLeft, "round")} from here${person.absent ? ", and cannot grant more" : ""}.`,
    !person.ask && "Nobody is there to answer a question: put what only they can decide in `unresolved`.",
    "The person sees the summary, so write nothing outside your calls.",
  ]
    .filter(Boolean)
    .join(" ");
}
