import { messageOf, Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import type { ActiveMeeting, Registry } from "../../meeting/index.ts";
import { type Event, failure } from "../../minutes/events.ts";
import { writeSummary } from "../../minutes/summary.ts";
import type { Received } from "../client/inbox.ts";
import { type Peer, peers } from "../client/peers.ts";
import type { Attendance } from "./attendance.ts";
import { deliver } from "./deliver.ts";
import { fromHost, fromPartner, lastHeard, remoteOf, signedOf } from "./incoming.ts";
import { conversationId, type Record, saveRecord } from "./record.ts";
import { Excuse, takeTurn } from "./turn.ts";

/** One meeting with one peer. What is left to do is read from its log, so a new process goes on where one ended. */
export class Conversation {
  /** All that the peer has sent in it. */
  received: Received[] = [];
  /** How a conversation with no chair has ended. */
  ending?: "quiet" | "failed";
  #excuse?: string;

  constructor(
    private readonly attendance: Attendance,
    private readonly registry: Registry,
    private readonly active: ActiveMeeting,
    private readonly about: { peer: Peer; meeting: string; record: Record },
  ) {}

  /** Works until nothing is left. Each message is in the log, and each turn charged, before a model is called. */
  async advance(): Promise<void> {
    const { meeting } = this.active;
    const { signal } = this.attendance;
    for (;;) {
      signal.throwIfAborted();
      await this.#deliverResult();
      await this.#takeIn();
      if (!this.#isAsked()) return;
      await this.#answer().catch(async (error) => {
        if (signal.aborted || !(error instanceof Refusal)) throw error;
        this.#excuse = error instanceof Excuse ? error.message : undefined;
        const failed = this.#name;
        const note = { kind: "failure" as const, text: `${failed} did not answer: ${messageOf(error)}`, failed };
        await meeting.append(() => (this.#isAsked() ? [note] : []));
      });
    }
  }

  get #name(): string {
    return this.active.meeting.view.seats[0]?.name ?? "";
  }

  get #partner(): string {
    return this.active.meeting.view.seats[1]?.name ?? "";
  }

  /** As the user's config has it now. */
  get #peer(): Peer {
    const { name, inbox, key } = this.about.peer;
    const peer = peers().find((each) => each.inbox === inbox && each.key === key);
    if (!peer) throw new Refusal(`${name} is no longer a peer, and is sent nothing.`);
    return peer;
  }

  get #confidential(): boolean {
    return Boolean(this.attendance.seat.workspace) || this.received.some(({ signed }) => signed?.confidential);
  }

  /** The latest entry that came from the peer, or that ended one of this seat's turns. */
  get #latest(): Event | undefined {
    const { events } = this.active.meeting.view;
    return events.findLast((event) => remoteOf(event) || event.from === this.#name || event.kind === "failure");
  }

  #isAsked(): boolean {
    const { chaired, opened } = this.about.record;
    const latest = this.#latest;
    const remote = remoteOf(latest);
    if (!latest || !remote) return !latest && opened === true;
    if (!chaired) return latest.from === this.#partner && !this.#areQuiet();
    return signedOf(this.received).some(({ intent, sequence }) => intent === "ask" && `${sequence}` === remote);
  }

  #areQuiet(): boolean {
    return this.active.meeting.view.attendees.every(({ quiet }) => quiet);
  }

  async #takeIn(): Promise<void> {
    const { meeting } = this.active;
    const { peer, record } = this.about;
    const taken = await meeting.append(({ used, events: entries }) => {
      if (record.chaired) return fromHost(this.received, entries, this.#name, peer.name, used);
      return fromPartner(this.received, entries, this.#partner, record.earlier ?? []);
    });
    if (record.chaired) return;
    if (taken.length) this.ending = taken.some(({ from }) => from !== this.#partner) ? "failed" : undefined;
    if (this.ending || !this.#areQuiet()) return;
    this.ending = "quiet";
    const closing = { decision: "Both are quiet.", order: [], unresolved: [] };
    await meeting.append((view) => (view.summary ? [] : [writeSummary(view, closing)]));
  }

  #answer(): Promise<void> {
    const messages = signedOf(this.received);
    const peer = this.#peer;
    return takeTurn(this.attendance, this.registry, this.active, {
      peer,
      text: this.#latest ? "It is your turn." : `Open the conversation with ${this.#partner}.`,
      topic: oneLine(messages.at(-1)?.topic ?? "", 2000) || this.active.meeting.view.topic,
      confidential: this.#confidential,
      unsigned: !peer.key || messages.some(({ unsigned }) => unsigned),
    });
  }

  async #deliverResult(): Promise<void> {
    const { meeting } = this.active;
    const { record } = this.about;
    // A turn that an earlier process began may have been paid for. It is reported, and never run again.
    await meeting.append(({ attendees }) => {
      const ask = attendees[0]?.asked;
      return ask ? [failure(this.#name, ask, "its turn was interrupted when discuss attend ended.")] : [];
    });
    const result = this.#latest;
    const isOwn = result?.kind === "failure" || (result?.kind === "reply" && !result.remote);
    if (!isOwn || result.n <= record.sent) return;

    const heard = this.about.peer.key ? lastHeard(meeting.view.events) : result.n - 1;
    const went = await deliver(this.attendance, {
      peer: this.#peer,
      meeting: this.about.meeting,
      topic: oneLine(meeting.view.topic, 2000),
      author: this.#name,
      chaired: record.chaired,
      confidential: this.#confidential,
      heard,
      heardAt: signedOf(this.received).find(({ sequence }) => sequence === heard)?.datePublished,
      result,
      excuse: this.#excuse,
    });
    this.#excuse = undefined;
    if (!went) this.ending = "failed";
    record.sent = result.n;
    saveRecord(conversationId(this.about.peer, this.about.meeting), record);
  }
}
