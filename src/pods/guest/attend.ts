import { randomBytes } from "node:crypto";
import { messageOf, Refusal } from "../../base/refusal.ts";
import { count } from "../../base/text.ts";
import { patiently } from "../client/http.ts";
import { Inbox } from "../client/inbox.ts";
import type { Peer } from "../client/peers.ts";
import { tagOf } from "../client/post.ts";
import type { Attendance } from "./attendance.ts";
import { Conversation } from "./conversation.ts";
import { type Entered, enter, type Thread } from "./enter.ts";
import { conversationId, PLAIN } from "./record.ts";

/** A thread, and the work on it. Its steps run one after another, beside those of other threads. */
interface Job extends Thread {
  queue: Promise<void>;
  entered?: Entered;
  conversation?: Conversation;
}

/**
 * The guest's loop: read the inbox, and let each conversation answer what is new. It runs until the signal aborts.
 * With `open`, it holds that one conversation and returns how it ended.
 */
export async function attend(attendance: Attendance, open?: { topic: string; to: Peer }): Promise<string | undefined> {
  const { account, signal, report, seat } = attendance;
  const inbox = new Inbox(account, (name, peers) => peers.some(({ key }) => key && name.startsWith(tagOf(key))));
  const look = () => patiently(() => inbox.look(signal), signal, report);
  const jobs = new Map<string, Job>();
  let ending: string | undefined;
  let ignored = 0;

  const schedule = (job: Job) => {
    job.queue = job.queue
      .then(() => step(attendance, job))
      .catch((error) => {
        if (!signal.aborted) report(messageOf(error));
        return "failed";
      })
      .then((ended) => {
        ending = open && ended;
        if (ending) inbox.watcher.wake();
      });
  };

  try {
    do await look();
    while (open && !open.to.key && inbox.backlog);
    if (open) {
      const meeting = open.to.key ? randomBytes(9).toString("base64url") : PLAIN;
      const earlier = open.to.key ? [] : [...inbox.received.keys()];
      const opening = { topic: open.topic, earlier };
      const job: Job = { peer: open.to, meeting, opening, received: [], queue: Promise.resolve() };
      jobs.set(conversationId(open.to, meeting), job);
      schedule(job);
    } else report(`${seat.name} is attending at ${account.inbox}`);

    while (!ending) {
      for (const [id, thread] of threadsOf(inbox)) {
        const job = jobs.get(id) ?? (open ? undefined : { ...thread, received: [], queue: Promise.resolve() });
        if (!job || job.received.length === thread.received.length) continue;
        jobs.set(id, Object.assign(job, thread));
        if (job.conversation) job.conversation.received = thread.received;
        schedule(job);
      }
      if (inbox.ignored > ignored && !inbox.backlog) {
        report(`Ignored ${count(inbox.ignored - ignored, "message")} that no peer of yours sent.`);
      }
      if (!inbox.backlog) ignored = inbox.ignored;
      await inbox.wait(signal);
      if (!ending) await look();
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    inbox.watcher.close();
    await Promise.all([...jobs.values()].map(({ entered }) => entered?.registry.close("discuss attend ended.")));
  }
  return ending;
}

function threadsOf({ received: all }: Inbox): Map<string, Thread> {
  const threads = new Map<string, Thread>();
  for (const received of all.values()) {
    const { peer, signed: { meeting } = { meeting: PLAIN } } = received;
    const id = conversationId(peer, meeting);
    const thread = threads.get(id) ?? { peer, meeting, received: [] };
    thread.received.push(received);
    threads.set(id, thread);
  }
  return threads;
}

async function step(attendance: Attendance, job: Job): Promise<string | undefined> {
  const { peer, meeting } = job;
  attendance.signal.throwIfAborted();
  if (attendance.seat.workspace && !peer.key) {
    throw new Refusal(
      `${peer.name} is a plain bot, which anyone can pose as. Only a seat with no workspace answers it.`,
    );
  }
  if (!job.entered) {
    job.entered = await enter(attendance, job);
    job.opening = undefined;
    if (!job.entered) return undefined;
    const { registry, active, record } = job.entered;
    job.conversation = new Conversation(attendance, registry, active, { peer, meeting, record });
    attendance.follow(active.meeting);
    active.presence.stay();
  }
  const { entered, conversation } = job;
  if (!conversation) return undefined;
  conversation.received = job.received;
  await conversation.advance();
  if (entered.active.meeting.view.summary) {
    job.entered = job.conversation = undefined;
    await entered.registry.close("the meeting closed.");
  }
  return conversation.ending;
}
