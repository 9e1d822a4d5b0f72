// What every renderer is given: the verbs' results, the terminal, the viewer, summaries and briefs.
import { type Action, arrange, standing } from "./actions.ts";
import { type Event, type EventOf, isSpoken, type Seat } from "./events.ts";
import type { Attendee, Minutes } from "./fold.ts";

export type { Action } from "./actions.ts";
export type { Evidence } from "./fold.ts";

export interface SeatView extends Attendee {
  state: "speaking" | "interrupted" | "failed" | "unheard" | "quiet" | "not quiet";
}

export interface View extends Omit<Minutes, "attendees"> {
  seats: Seat[];
  attendees: SeatView[];
  speaking: SeatView[];
  roundsLeft: number;
  /** The pause that the person has yet to answer. After a no, `pause` can still be approved. */
  openPause?: EventOf<"pause">;
  /** Why the all-quiet flag is down. Empty while it is up. */
  whyNotQuiet: string[];
  actions: Action[];
  /** The same actions, in the stages of the summary. */
  stages: Action[][];
}

/** `isRunning` says whether a seat that was asked is still being run by a live process. */
export function viewOf(minutes: Minutes, isRunning: (attendee: Attendee) => boolean): View {
  const { pause, answer, summary, granted, used } = minutes;
  const attendees = [...minutes.attendees.values()].map((each) => ({ ...each, state: stateOf(each, isRunning) }));
  const actions = attendees.flatMap((each) => standing(each.actions));
  return {
    ...minutes,
    seats: attendees.map(({ seat }) => seat),
    attendees,
    speaking: attendees.filter(({ state }) => state === "speaking"),
    roundsLeft: Math.max(0, granted - used),
    openPause: pause && pause.n > (answer?.n ?? 0) ? pause : undefined,
    whyNotQuiet: whyNotQuiet(attendees, minutes),
    actions,
    stages: arrange(actions, summary?.stages ?? []),
  };
}

function stateOf(attendee: Attendee, isRunning: (attendee: Attendee) => boolean): SeatView["state"] {
  if (attendee.asked) return isRunning(attendee) ? "speaking" : "interrupted";
  if (attendee.failure) return "failed";
  if (!attendee.read) return "unheard";
  return attendee.quiet ? "quiet" : "not quiet";
}

const NOT_QUIET: Partial<Record<SeatView["state"], string>> = {
  speaking: "has not answered",
  interrupted: "has not answered",
  failed: "failed",
};

function whyNotQuiet(attendees: SeatView[], { question, said }: Minutes): string[] {
  const reasons = attendees
    .filter(({ quiet }) => !quiet)
    .map(({ name, state }) => `${name} ${NOT_QUIET[state] ?? `is ${state}`}`);
  if (question) reasons.push("the person has not answered a question");
  if (said && !attendees.some(({ read }) => read >= said.n)) {
    reasons.push("no stand-in has read the person's latest entry");
  }
  return reasons;
}

/** What others have said since a seat last read the log. */
export function unreadBy({ name, read }: SeatView, { events }: View): Event[] {
  const later = events.slice(events.findLastIndex(({ n }) => n <= read) + 1);
  return later.filter((event) => event.from !== name && isSpoken(event));
}
