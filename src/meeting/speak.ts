import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { type EventOf, type NewEvent, YOU } from "../minutes/events.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import { askApproval } from "./approvals.ts";
import { type Ask, addressees, refuseIfUnable } from "./ask.ts";
import { refuseIfLong } from "./person.ts";
import type { Opening, Registry } from "./registry.ts";
import { statusLine, waitingFor } from "./report.ts";
import { interruptedTurns, thisProcess } from "./running.ts";
import { turnMs } from "./turns.ts";

/** One step of a meeting: the facilitator asks, the rounds are charged, and those it named answer. */
export async function speak(registry: Registry, args: Opening & { to: string[]; ask: string }, call: Call) {
  refuseIfLong("ask", args.ask);
  refuseIfLong("topic", args.topic ?? "");
  const { active, reopens, notes = [] } = await registry.oneAtATime(() => registry.choose(args));
  const { meeting, turns, dialogs, unread } = active;
  const ask: Ask = { text: args.ask.trim(), ...addressees(meeting.view.seats, args.to), reopens };
  const isOpening = reopens !== undefined || !meeting.view.used;

  active.asking++;
  const paused = await putAsk(registry, active, ask, call).finally(() => active.asking--);
  if (paused) return [...notes, paused, statusLine(meeting.view)].join("\n\n");

  const answer = ask.toPerson ? dialogs.answer("question") : undefined;
  const awaitsPerson = () => ask.toPerson && dialogs.isOpen("question");
  await active.wait(call, () => !awaitsPerson() && !ask.speakers.some(({ name }) => turns.running.has(name)));
  // An answer that could not be logged is this call's to report.
  if (!awaitsPerson()) await answer;

  const log = isOpening ? [`Log: ${meeting.path}`] : [];
  return [...log, ...notes, ...unread.take(), ...waitingFor(active), statusLine(meeting.view)].join("\n\n");
}

/** Gets the person's yes where one is needed, seats the speakers and starts them. Says so if it is paused instead. */
async function putAsk(registry: Registry, active: ActiveMeeting, ask: Ask, call: Call): Promise<string | undefined> {
  for (;;) {
    const { roots } = await registry.front.place();
    refuseIfUnable(active, ask);
    const needs = registry.approvals.needs(active.meeting, ask.speakers, roots);
    const mayRead = !needs.folders.length && !needs.guests.length;
    // The person is not asked to pay for a seat that cannot start.
    if (mayRead) await active.seatInTime(ask.speakers, call);
    if (mayRead && !needs.rounds) {
      if (await registry.oneAtATime(() => begin(registry, active, ask, call))) return undefined;
    } else {
      const paused = await askApproval(active, needs, call);
      if (paused) return paused;
    }
  }
}

/** Charges the rounds and starts those who were asked. False if another call or server has spent them first. */
async function begin(registry: Registry, active: ActiveMeeting, ask: Ask, call: Call): Promise<boolean> {
  const { meeting, turns, unread } = active;
  const { speakers } = ask;
  const logged = await charge(registry, active, ask, call);
  if (!logged) return false;
  unread.markRead([logged]);
  meeting.watch();
  for (const seat of speakers) turns.start(seat, logged);
  if (ask.toPerson) active.askPerson(logged);
  if (!speakers.length) return true;

  registry.approvals.noteSpending(active);
  // The first round's approval covered every seat.
  if (logged.used === speakers.length) turns.warmUp(meeting.view.seats);
  return true;
}

/** Logs the ask, which charges its rounds, unless they are no longer there. */
async function charge({ approvals }: Registry, active: ActiveMeeting, ask: Ask, call: Call) {
  const { meeting } = active;
  const { text, speakers, toPerson, reopens } = ask;
  const notes = [
    reopens && `Reopened on: ${oneLine(reopens, 2000)}`,
    toPerson && "This question is for you. You can type your answer at the end of this file.",
  ];
  const events = await meeting.append((view) => {
    if (call.signal.aborted) throw new Refusal("The call was cancelled before anyone spoke.");
    refuseIfUnable(active, ask);
    if (speakers.length > approvals.roundsLeft(meeting)) return [];
    const carried = approvals.carriedInto(meeting);
    const event: NewEvent = {
      kind: "ask",
      text,
      note: notes.filter(Boolean).join("\n") || undefined,
      to: [...speakers.map(({ name }) => name), ...(toPerson ? [YOU] : [])],
      used: view.used + speakers.length,
      reopens,
      cap: carried === undefined ? undefined : view.used + carried,
      owner: speakers.length ? thisProcess(turnMs()) : undefined,
    };
    return [...interruptedTurns(view), event];
  });
  return events.find((event): event is EventOf<"ask"> => event.kind === "ask");
}
