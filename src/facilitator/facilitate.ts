import { messageOf } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import type { ActiveMeeting, Registry } from "../meeting/index.ts";
import { keepsSession, summarize } from "../meeting/index.ts";
import { describeUsage } from "../minutes/words.ts";
import { TurnFailure } from "../stand-ins/stand-in.ts";
import { type Briefing, systemPrompt } from "./briefing.ts";
import { FacilitatorLimits, IDLE_REQUESTS } from "./limits.ts";
import { type Model, startModel } from "./model.ts";
import { Spending } from "./spending.ts";
import { boundVerbs } from "./tools.ts";

const REMINDER =
  'The meeting is still open, and nobody reads what you write outside a call. Go on with speak (to "You" for the person), or close it with summarize.';

export interface Ending {
  /** What the facilitator itself used. */
  usage?: Usage;
  /** Why it wrote no summary, unless the person interrupted it. */
  failure?: string;
  /** The end of the grant's dollars kept the meeting from agreeing. */
  isOutOfMoney?: boolean;
}

export interface Facilitator {
  about: Model["about"];
  /** Holds the meeting until it has a summary, the signal aborts, or the facilitator cannot go on. */
  run(signal: AbortSignal): Promise<Ending>;
  close(): Promise<void>;
}

/** Starts a facilitator for the registry's meeting, without calling a model. */
export async function startFacilitator(
  registry: Registry,
  active: ActiveMeeting,
  briefing: Briefing,
): Promise<Facilitator> {
  const { meeting } = active;
  const { person } = registry.front;
  const before = meeting.lastNumber;
  const spending = new Spending(meeting);
  const limits = new FacilitatorLimits(() => `${meeting.view.used} ${briefing.watched && meeting.view.said?.n}`);
  const model = await startModel(briefing.agent, {
    system: systemPrompt(meeting, person, briefing),
    tools: boundVerbs(registry, active, briefing, limits),
    model: briefing.model,
  });

  const isClosed = () => (meeting.view.summary?.n ?? 0) > before;
  /** Requests made with no dollars left. One is for the summary; a person who is there may first be asked for more. */
  let overdrawn = 0;
  const isOutOfMoney = () => overdrawn >= (person.absent ? 1 : 2) && !registry.approvals.dollarsLeft(active);
  const wasToldToClose = () =>
    Boolean(person.absent) && isClosed() && !meeting.view.summary?.agreed && !registry.approvals.dollarsLeft(active);
  const isStopped = () => meeting.view.held;
  /** Why no further request is made, though the meeting has no new summary. */
  function deadEnd(): string | undefined {
    const { summary, answer } = meeting.view;
    if (summary && answer?.kind === "declined" && answer.n > before)
      return "The follow-up needs more rounds. Add --rounds.";
    if (isOutOfMoney()) return "The dollars that you granted are spent. Add --dollars.";
    if (limits.silence.aborted) return "It was silent for as long as a turn may take.";
    return limits.isSpent ? `It made ${IDLE_REQUESTS} requests in a row that brought nothing new.` : undefined;
  }

  /** One turn of the model. Says why that brought no summary, and whether another could. */
  async function turn(text: string, signal: AbortSignal): Promise<{ why: string; canGoOn: boolean }> {
    limits.startClock();
    try {
      const reply = await model.say(text, {
        signal: AbortSignal.any([signal, limits.silence]),
        finished: () => isClosed() || isStopped() || deadEnd() !== undefined,
        onUsage(usage) {
          limits.countRequest();
          overdrawn = registry.approvals.dollarsLeft(active) ? 0 : overdrawn + 1;
          spending.add(usage);
        },
      });
      spending.endTurn(reply.usage);
      return { why: `It would not call summarize. It said: ${oneLine(reply.text, 500)}`, canGoOn: true };
    } catch (error) {
      if (error instanceof TurnFailure) spending.endTurn(error.detail.usage);
      return { why: messageOf(error).replace(/(?<=ask) this seat/i, ""), canGoOn: keepsSession(error) };
    }
  }

  async function converse(signal: AbortSignal): Promise<string | undefined> {
    for (let text = "Begin."; ; text = REMINDER) {
      const { why, canGoOn } = await turn(text, signal);
      if (isClosed() || isStopped() || signal.aborted) return undefined;
      if (deadEnd() || !canGoOn || !limits.mayRemind()) return deadEnd() ?? why;
    }
  }

  async function run(signal: AbortSignal): Promise<Ending> {
    const failure = await active.presence.during(converse(signal));
    if (!isClosed()) await active.turns.dismiss("the meeting was interrupted.");
    // A person who is there can mend the cause and pick the meeting up. A script needs a summary.
    if (failure && person.absent && !meeting.view.summary) {
      await briefing.begin();
      await abandon(registry, active, failure);
    }
    const usage = meeting.unlogged;
    if (usage && (usage.input || usage.output || usage.cost) && meeting.path) {
      const text = `The facilitator used a further ${describeUsage(usage) || `$${usage.cost}`}.`;
      await meeting.append(() => [{ kind: "note", text, usage }]);
    }
    return { usage: spending.total, failure, isOutOfMoney: failure ? isOutOfMoney() : wasToldToClose() };
  }

  return { about: model.about, run, close: () => model.close() };
}

async function abandon(registry: Registry, { meeting, unread }: ActiveMeeting, failure: string): Promise<void> {
  unread.markRead(meeting.view.events);
  await summarize(registry, {
    abandoned: "the facilitator wrote no summary",
    decision: `No decision was recorded, so code closed the meeting. The facilitator stopped: ${failure}`,
    order: [],
    unresolved: [meeting.view.topic, meeting.view.question?.text ?? []].flat().map((text) => oneLine(text, 2000)),
  });
}
