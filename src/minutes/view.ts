// What every renderer is given: the verbs' results, the terminal, the viewer, summaries and briefs.
import { arrange, standing } from "./actions.ts";
import { type Event, type EventOf, isSpoken, type Seat } from "./events.ts";
import type { Attendee, Minutes } from "./fold.ts";

import type { Evidence } from "./recorded.ts";
import { changedBoxes, type StagedAction, withStates } from "./rollout.ts";

export type { Action } from "./actions.ts";
export type { Evidence, Finding, Review } from "./recorded.ts";
export type { StagedAction } from "./rollout.ts";

export interface SeatView extends Attendee {
  state: "speaking" | "interrupted" | "failed" | "stopped" | "unheard" | "quiet" | "not quiet";
}

export interface View extends Omit<Minutes, "attendees" | "money"> {
  seats: Seat[];
  attendees: SeatView[];
  speaking: SeatView[];
  roundsLeft: number;
  dollars: Minutes["money"] & { left: number };
  /** The pause that the person has yet to answer. After a no, `pause` can still be approved. */
  openPause?: EventOf<"pause">;
  /** Why the all-quiet flag is down. Empty while it is up. */
  whyNotQuiet: string[];
  /** That of all the findings. */
  readonly evidence: Evidence[];
  /** In the stages of the latest summary. */
  stages: StagedAction[][];
  /** The same actions, seat by seat. */
  actions: StagedAction[];
  /** Boxes that the person has ticked or cleared. They count at once, and the next mark or review records them. */
  changedBoxes: EventOf<"mark">["marks"];
}

/** `isRunning` says whether a seat that was asked is still being run by a live process. */
export function viewOf(minutes: Minutes, isRunning: (attendee: Attendee) => boolean): View {
  const { pause, answer, decisions, granted, used, money } = minutes;
  const attendees = [...minutes.attendees.values()].map((each) => ({ ...each, state: stateOf(each, isRunning) }));
  const actions = attendees.flatMap((each) => standing(each.actions));
  const boxes = changedBoxes(minutes, actions);
  const stages = withStates(arrange(actions, decisions.at(-1)?.summary.stages ?? []), minutes, boxes);
  const staged = new Map(stages.flat().map((action) => [action.id, action]));
  return {
    ...minutes,
    seats: attendees.map(({ seat }) => seat),
    attendees,
    speaking: attendees.filter(({ state }) => state === "speaking"),
    roundsLeft: Math.max(0, granted - used),
    dollars: { ...money, left: Math.max(0, money.granted - money.spent) },
    openPause: pause && pause.n > (answer?.n ?? 0) ? pause : undefined,
    whyNotQuiet: whyNotQuiet(attendees, minutes),
    get evidence() {
      return minutes.findings.flatMap(({ evidence }) => evidence);
    },
    stages,
    actions: actions.flatMap(({ id }) => staged.get(id) ?? []),
    changedBoxes: boxes,
  };
}

function stateOf(attendee: Attendee, isRunning: (attendee: Attendee) => boolean): SeatView["state"] {
  if (attendee.asked) return isRunning(attendee) ? "speaking" : "interrupted";
  if (attendee.failure) return attendee.failure.stopped ? "stopped" : "failed";
  if (!attendee.read) return "unheard";
  return attendee.quiet ? "quiet" : "not quiet";
}

const NOT_QUIET: Partial<Record<SeatView["state"], string>> = {
  speaking: "has not answered",
  interrupted: "has not answered",
  failed: "failed",
  stopped: "was stopped",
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

/** Whether a seat holds an action, and has not read what the person said last. */
export const hasNotHeardPerson = ({ name, read }: SeatView, { said, actions }: View): boolean =>
  read < (said?.n ?? 0) && actions.some(({ seat, state }) => seat === name && state !== "done");
