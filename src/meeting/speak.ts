import { Refusal } from "../base/refusal.ts";
import { type EventOf, type NewEvent, YOU } from "../minutes/events.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import { askApproval } from "./approvals.ts";
import { type Ask, addressees, refuseIfUnable } from "./ask.ts";
import type { Billing } from "./billing.ts";
import { memoryForFacilitator } from "./memory.ts";
import { refuseIfLong } from "./person.ts";
import type { Chosen, Opening, Registry } from "./registry.ts";
import { statusLine, waitingFor } from "./report.ts";
import { interruptedTurns, thisProcess } from "./running.ts";
import { additions, readDocuments } from "./table.ts";
import { turnMs } from "./turn.ts";

interface Arguments extends Opening {
  to: string[];
  ask: string;
  with?: string[];
}

/** One step of a meeting: the facilitator asks, the rounds are charged, and those it named answer. */
export async function speak(registry: Registry, args: Arguments, call: Call): Promise<string> {
  refuseIfLong("ask", args.ask);
  refuseIfLong("topic", args.topic ?? "");
  const documents = readDocuments(args.with ?? [], (await registry.front.place()).cwd);
  const chosen = await registry.oneAtATime(async () => {
    const found = await registry.choose(args);
    found.active.asking++;
    return found;
  });
  return askAndWait(registry, chosen, { ...args, documents }, call).finally(() => chosen.active.asking--);
}

async function askAndWait(registry: Registry, chosen: Chosen, args: Arguments & Pick<Ask, "documents">, call: Call) {
  const { active, reopens, joins = [], notes = [] } = chosen;
  const { meeting, turns, dialogs, unread } = active;
  const ask: Ask = {
    text: args.ask.trim(),
    ...addressees([...active.seats, ...joins], args.to),
    reopens,
    joins,
    documents: args.documents,
  };
  const isFirst = !meeting.view.used;
  unread.refuseIfBehind(call);

  const { paused, billing } = await putAsk(registry, active, ask, call);
  if (paused) return [...notes, paused, statusLine(meeting.view)].join("\n\n");

  const answer = ask.toPerson ? dialogs.answer("question") : undefined;
  const awaitsPerson = () => ask.toPerson && dialogs.isOpen("question");
  await active.wait(call, () => !awaitsPerson() && !ask.speakers.some(({ name }) => turns.running.has(name)));
  // An answer that could not be logged is this call's to report.
  if (!awaitsPerson()) await answer;

  const { copyProblem } = meeting.log;
  const opening =
    isFirst || reopens !== undefined
      ? [`Log: ${meeting.path}`, ...(billing?.lines ?? []), ...(copyProblem ? [copyProblem] : [])]
      : [];
  const memory = isFirst ? await memoryForFacilitator(active.seats, meeting.log.header.id) : [];
  const before = [...opening, ...notes, ...memory];
  return [...before, ...unread.take(call), ...waitingFor(active), statusLine(meeting.view)].join("\n\n");
}

/** Gets the person's yes where one is needed, seats the speakers and starts them. Says so if it is paused instead. */
async function putAsk(registry: Registry, active: ActiveMeeting, ask: Ask, call: Call) {
  for (;;) {
    const { roots } = await registry.front.place();
    refuseIfUnable(active, ask);
    const needs = await registry.approvals.needs(active, ask, roots);
    const mayRead = !needs.folders.length && !needs.guests.length;
    // The person is not asked to pay for a seat that cannot start.
    const starting = [...new Set([...ask.speakers, ...ask.joins])];
    const billing = mayRead ? await active.seatInTime(starting, ask.joins, call) : undefined;
    if (billing && !needs.rounds) {
      if (await registry.oneAtATime(() => begin(registry, active, ask, billing, call))) return { billing };
    } else {
      const paused = await askApproval(active, needs, call);
      if (paused) return { paused };
    }
  }
}

/** Charges the rounds and starts those who were asked. False if another call or server has spent them first. */
async function begin({ approvals }: Registry, active: ActiveMeeting, ask: Ask, billing: Billing, call: Call) {
  const { meeting, turns, unread } = active;
  const { text, speakers, toPerson, reopens } = ask;
  const events = await meeting.append((view) => {
    if (call.signal.aborted) throw new Refusal("The call was cancelled before anyone spoke.");
    refuseIfUnable(active, ask);
    if (approvals.shortfall(active, speakers.length).rounds) return [];
    const event: NewEvent = {
      kind: "ask",
      text,
      reopens,
      note: toPerson ? "This question is for you. You can type your answer at the end of this file." : undefined,
      to: [...speakers.map(({ name }) => name), ...(toPerson ? [YOU] : [])],
      ...approvals.charge(active, speakers.length),
      owner: speakers.length ? thisProcess(turnMs()) : undefined,
      estimate: billing.estimate,
    };
    return [...interruptedTurns(view), ...additions(view, ask.joins, ask.documents), event];
  });
  const logged = events.find((event): event is EventOf<"ask"> => event.kind === "ask");
  if (!logged) return false;

  unread.markRead([logged]);
  meeting.watch();
  for (const seat of speakers) turns.start(seat, logged);
  if (toPerson) active.askPerson(logged);
  if (!speakers.length) return true;

  approvals.noteSpending(active);
  // The first round's approval covered every seat.
  if (logged.used === speakers.length) turns.warmUp(active.seats);
  return true;
}
