import { messageOf } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Usage } from "../base/usage.ts";
import { DISCUSS } from "../log/entry.ts";
import type { Room, Sitting } from "../meeting/room.ts";
import { keepsSession } from "../meeting/session.ts";
import { summarize } from "../meeting/summarize.ts";
import { describeUsage } from "../minutes/words.ts";
import { TurnFailure } from "../stand-ins/stand-in.ts";
import { type Brief, systemPrompt } from "./briefing.ts";
import { startModel } from "./model.ts";
import { IDLE_REQUESTS, Patience } from "./patience.ts";
import { Spending } from "./spending.ts";
import { boundVerbs } from "./tools.ts";

const REMINDER =
  'The meeting is still open, and nobody reads what you write outside a call. Go on with speak (to "You" for the person), or close it with summarize.';

export interface Ending {
  /** What the facilitator itself used. */
  usage?: Usage;
  /** Why it wrote no summary, unless the person interrupted it. */
  failure?: string;
}

export interface Facilitator {
  /** Holds the meeting until it has a summary, the signal aborts, or the facilitator cannot go on. */
  run(signal: AbortSignal): Promise<Ending>;
  close(): Promise<void>;
}

/** Starts a facilitator for the room's meeting, without calling a model. */
export async function startFacilitator(room: Room, sitting: Sitting, brief: Brief): Promise<Facilitator> {
  const { meeting } = sitting;
  const { person } = room.setup;
  const before = meeting.log.entries.at(-1)?.n ?? 0;
  const spending = new Spending(meeting);
  const patience = new Patience(() => `${meeting.minutes.used} ${brief.watched && meeting.minutes.said?.n}`);
  const model = await startModel(brief.agent, {
    system: systemPrompt(meeting, person, brief),
    tools: boundVerbs(room, meeting, brief, patience),
    model: brief.model,
  });

  const isClosed = () => (meeting.minutes.summary?.n ?? 0) > before;
  /** Why no further request is made, though the meeting has no new summary. */
  function deadEnd(): string | undefined {
    const { summary, answer } = meeting.minutes;
    if (summary && answer?.declined && answer.n > before) return "The follow-up needs more rounds. Add --rounds.";
    if (patience.silence.aborted) return "It was silent for as long as a turn may take.";
    return patience.isSpent ? `It made ${IDLE_REQUESTS} requests in a row that brought nothing new.` : undefined;
  }

  /** One turn of the model. Says why that brought no summary, and whether another could. */
  async function turn(text: string, signal: AbortSignal): Promise<{ why: string; canGoOn: boolean }> {
    patience.startClock();
    try {
      const reply = await model.say(text, {
        signal: AbortSignal.any([signal, patience.silence]),
        finished: () => isClosed() || deadEnd() !== undefined,
        onUsage(usage) {
          patience.countRequest();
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
      if (isClosed() || signal.aborted) return undefined;
      if (deadEnd() || !canGoOn || !patience.mayRemind()) return deadEnd() ?? why;
    }
  }

  async function run(signal: AbortSignal): Promise<Ending> {
    const failure = await converse(signal);
    if (!isClosed()) await sitting.table.clear("the meeting was interrupted.");
    // A person who is there can mend the cause and pick the meeting up. A script needs a summary.
    if (failure && person.absent && !meeting.minutes.summary) {
      await brief.begin();
      await abandon(room, sitting, failure);
    }
    const usage = meeting.unlogged;
    if (usage && (usage.input || usage.output || usage.cost) && meeting.log.path) {
      const text = `The facilitator used a further ${describeUsage(usage) || `$${usage.cost}`}.`;
      await meeting.append(() => [{ from: DISCUSS, text, usage }]);
    }
    return { usage: spending.total, failure };
  }

  return { run, close: () => model.close() };
}

async function abandon(room: Room, { meeting, news }: Sitting, failure: string): Promise<void> {
  news.markShown(meeting.log.entries);
  await summarize(room, {
    abandoned: "the facilitator wrote no summary",
    decision: `No decision was recorded, so code closed the meeting. The facilitator stopped: ${failure}`,
    order: [],
    unresolved: [meeting.minutes.topic, meeting.minutes.question?.text ?? []].flat().map((text) => oneLine(text, 2000)),
  });
}
