import { prompt } from "../base/package.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { count, oneLine } from "../base/text.ts";
import { DISCUSS, type Usage } from "../log/entry.ts";
import type { Room, Sitting } from "../meeting/room.ts";
import { summarize } from "../meeting/summarize.ts";
import { describeUsage } from "../minutes/words.ts";
import { TurnFailure } from "../stand-ins/stand-in.ts";
import { describeOpened } from "./briefing.ts";
import { type Model, startModel } from "./model.ts";
import { Spending } from "./spending.ts";
import { boundVerbs } from "./tools.ts";

/** Requests in a row that may bring no round and no word from the person. The last three are for the summary. */
export const IDLE_REQUESTS = 10;
const CLOSING_REQUESTS = 3;
/** Turns in a row that it may end with the meeting still open. */
const REMINDERS = 2;
const REMINDER =
  'The meeting is still open, and nobody reads what you write outside a call. Go on with speak (to "You" for the person), or close it with summarize.';

export interface Brief {
  agent: string;
  model?: string;
  chair?: string;
  /** The question on which a closed meeting is reopened. */
  followUp?: string;
  roundsLeft: number;
  /** Whether the person's entries are their own typing, and no standing answer that could be asked for without end. */
  watched: boolean;
  /** Writes what the log must hold before its first entry. */
  begin(): Promise<void>;
}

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
  const { chair, followUp, begin } = brief;
  const reopened = meeting.minutes.summary?.n;
  const isClosed = () => (meeting.minutes.summary?.n ?? reopened) !== reopened;
  const spending = new Spending(meeting);

  const progress = () => `${meeting.minutes.used} ${brief.watched && meeting.minutes.said?.n}`;
  let since = { progress: progress(), requests: 0, reminders: 0 };
  const idle = () => {
    if (since.progress !== progress()) since = { progress: progress(), requests: 0, reminders: 0 };
    return since;
  };

  async function before(verb: string): Promise<void> {
    await begin();
    if (verb === "summarize" || idle().requests <= IDLE_REQUESTS - CLOSING_REQUESTS) return;
    throw new Refusal("Too many calls have brought nothing new. Call summarize now, with what is open in unresolved.");
  }

  const topic = followUp ?? meeting.minutes.topic;
  const model: Model = await startModel(brief.agent, {
    system: prompt("facilitator", { topic, chair, opened: describeOpened(meeting, room.setup.person, brief) }),
    tools: boundVerbs({ room, sitting, followUp, before }),
    model: brief.model,
  });

  /** Returns why it wrote no summary. */
  async function converse(signal: AbortSignal): Promise<string | undefined> {
    const finished = () => isClosed() || idle().requests >= IDLE_REQUESTS;
    const onUsage = (usage: Usage) => {
      idle().requests++;
      spending.add(usage);
    };
    for (let text = "Begin."; ; text = REMINDER) {
      const reply = await model.say(text, { signal, onUsage, finished });
      spending.endTurn(reply.usage);
      if (isClosed()) return undefined;
      if (finished()) return `It made ${count(IDLE_REQUESTS, "request")} in a row that brought nothing new.`;
      if (idle().reminders++ === REMINDERS) return `It would not call summarize. It said: ${oneLine(reply.text, 500)}`;
    }
  }

  async function run(signal: AbortSignal): Promise<Ending> {
    const failure = await converse(signal).catch((error) => {
      if (error instanceof TurnFailure) spending.endTurn(error.detail.usage);
      return signal.aborted || isClosed() ? undefined : messageOf(error);
    });
    if (!isClosed()) await sitting.table.clear("the meeting was interrupted.");
    // A person who is there can mend the cause and pick the meeting up. A script needs a summary.
    if (failure && room.setup.person.absent && !meeting.minutes.summary) {
      await begin();
      await abandon(room, sitting, failure);
    }
    const usage = meeting.unlogged;
    if (usage && meeting.log.path) {
      const text = `The facilitator used a further ${describeUsage(usage) || `$${usage.cost ?? 0}`}.`;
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
