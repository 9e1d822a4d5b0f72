// The last part of a summary: what was spent, and whatever weakens the agreement.
import { count, oneLine } from "../base/text.ts";
import type { Event } from "./events.ts";
import { placeOf } from "./parse/index.ts";
import { type SeatView, unreadBy, type View } from "./view.ts";
import { code, describeRounds } from "./words.ts";

const MOST_PLACES = 20;

export function recordOf(view: View): string[] {
  const lines = [`${count(view.seats.length, "seat")}, ${describeRounds(view)}.${describeQuotes(view)}`];
  const spokeLast: string[] = [];
  for (const attendee of view.attendees) {
    const missed = unreadBy(attendee, view).filter(
      (event) => (event.kind === "reply" && !event.reviewing) || event.kind === "person",
    );
    const isOwnStep = (event: Event) => event.kind === "reply" && event.replyTo === attendee.read;
    const missedOnlyOwnStep = missed.length > 0 && missed.every(isOwnStep);
    if (missedOnlyOwnStep) spokeLast.push(attendee.name);
    const facts = factsOn(attendee, missedOnlyOwnStep ? [] : missed, view);
    if (facts.length) lines.push(`${attendee.name} ${facts.join("; ")}.`);
  }
  if (spokeLast.length) {
    lines.push(`${spokeLast.join(", ")} spoke last, at once, and did not read the other replies of that step.`);
  }
  return lines;
}

function describeQuotes({ evidence }: View): string {
  if (!evidence.length) return "";
  const found = evidence.filter(({ verdict }) => verdict?.path);
  const byGuests = found.filter(({ byGuest }) => byGuest).length;
  const caveat = byGuests ? ` (${byGuests} on a guest's word)` : "";
  return ` ${found.length} of ${count(evidence.length, "quote")} found${caveat}.`;
}

function factsOn({ name, failure, read, quiet, unreadable }: SeatView, missed: Event[], view: View): string[] {
  const facts: string[] = [];
  const failures = view.failures.filter(({ failed, stopped }) => failed === name && !stopped).length;
  if (failure?.stopped) facts.push("was stopped in its last turn");
  else if (failure) facts.push(`failed in its last turn (${firstSentence(failure.cause)})`);
  else if (failures) facts.push(`failed in ${count(failures, "turn")}, and answered later`);

  if (!read) facts.push("was never heard");
  else if (!quiet && !failure) facts.push("was not quiet");

  if (read && missed.length) {
    const authors = new Set(missed.map(({ kind, from }) => (kind === "person" ? "the person" : from)));
    facts.push(`did not read ${count(missed.length, "later reply", "later replies")} (${[...authors].join(", ")})`);
  }
  const notFound = view.evidence.filter(({ seat, verdict }) => seat === name && !verdict?.path);
  const places = [...new Set(notFound.map((item) => code(placeOf(item))))].slice(0, MOST_PLACES);
  if (places.length) facts.push(`cited evidence that was not found: ${places.join(", ")}`);
  if (unreadable) facts.push(`left ${count(unreadable, "line")} that could not be read`);
  return facts;
}

const firstSentence = (text: string): string => oneLine(text.split(/\.(?:\s|$)/)[0] ?? "");
