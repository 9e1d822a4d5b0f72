import { messageOf, Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import type { Event } from "../../minutes/events.ts";
import { type Driver, type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../../stand-ins/stand-in.ts";
import { refuseIfPublic } from "../client/access.ts";
import { patiently, Unavailable, within } from "../client/http.ts";
import type { Letter } from "../client/message.ts";
import { dispatch, keep } from "../client/outbox.ts";
import { type Peer, peerNamed } from "../client/peers.ts";
import { post } from "../client/post.ts";
import { Copy } from "./copy.ts";
import { Mail } from "./mail.ts";
import { PlainReplies, signedReply } from "./replies.ts";

const CHECK_MS = 10_000;

/** A seat whose stand-in runs on another machine. Its entries go to its inbox, and its replies come to the user's. */
export const pod: Driver = async (role) => {
  const guest = new Guest(role);
  await guest.check().catch(async (error) => {
    await guest.close();
    throw error;
  });
  return guest;
};

class Guest implements StandIn {
  readonly #role: Role;
  readonly #peer: Peer;
  readonly #mail: Mail;
  readonly #copy: Copy;
  readonly #plainReplies = new PlainReplies();
  readonly #closed = new AbortController();

  constructor(role: Role) {
    this.#role = role;
    this.#peer = pinned(role);
    this.#copy = new Copy(role);
    this.#mail = Mail.join(role.meeting);
  }

  /** Refuses what is sure to fail. A pod that is merely down is waited for in the turn. */
  async check(): Promise<void> {
    const mail = this.#mail;
    await within(CHECK_MS, undefined, async (signal) => {
      if (mail.inbox.backlog === undefined) await mail.inbox.look(signal);
      if (!mail.confidential) return;
      for (const inbox of [this.#peer.inbox, mail.account.inbox]) await refuseIfPublic(inbox, signal);
    }).catch((error) => {
      if (!(error instanceof Unavailable)) throw error;
    });
    this.#refuseIfUnfit();
  }

  #refuseIfUnfit(): void {
    const { name, key } = this.#peer;
    if (pinned(this.#role).key !== key) throw new Refusal(`The card of ${name} has changed. Ask it again.`);
    if (key || !this.#mail.confidential) return;
    throw new Refusal(`${name} is a plain bot, which anyone can pose as. Leave it out of a meeting with a workspace.`);
  }

  async turn({ entries, signal: stopped, onActivity }: Turn): Promise<Reply> {
    const [mail, peer] = [this.#mail, this.#peer];
    const { inbox } = mail;
    const signal = AbortSignal.any([stopped, this.#closed.signal]);
    const patient = (work: () => Promise<void>) => patiently(work, signal, () => onActivity("waiting for a pod"));
    const look = () => patient(() => inbox.look(signal));
    const fromPeer = () => mail.received.filter((received) => received.peer.inbox === peer.inbox);
    let posted = false;
    try {
      // What other guests have sent decides who may be sent it. A plain bot's reply is whatever it sends from now on.
      if (!peer.key || inbox.backlog === undefined) await look();
      while (!peer.key && inbox.backlog) await look();
      mail.note(entries);
      this.#refuseIfUnfit();
      this.#plainReplies.begin(fromPeer());
      for (const letter of marked(this.#copy.add(entries, "ask"), mail.confidential)) {
        await patient(() => post(mail.account, peer, letter, signal));
      }
      posted = true;

      onActivity("answering on another machine");
      inbox.watcher.pollQuickly();
      for (const { answered, last } = this.#copy; ; await look()) {
        const reply = peer.key ? signedReply(fromPeer(), answered, last) : this.#plainReplies.take(fromPeer());
        if (reply) return reply;
        await inbox.wait(signal);
      }
    } catch (error) {
      throw new TurnFailure(messageOf(error), posted ? { session: "kept" } : {});
    }
  }

  async sendRest(entries: Event[]): Promise<void> {
    const [mail, copy] = [this.#mail, this.#copy];
    const { account } = mail;
    // Until the inbox has been read, there is no knowing whether a guest has answered from a workspace.
    const unsure = mail.inbox.backlog === undefined;
    mail.note(entries);
    this.#refuseIfUnfit();
    const parcel = (inbox: string, letters: Letter[]) =>
      keep({ inbox, letters: marked(letters, unsure || mail.confidential) });
    const files = [parcel(this.#peer.inbox, copy.add(entries, "tell"))];
    if (mail.copied < copy.last) files.push(parcel(account.inbox, copy.letters()));
    mail.copied = copy.last;
    await Promise.all(files.map((file) => dispatch(account, file))).catch((error) => {
      throw new Refusal(`${messageOf(error)} What is unsent is kept, and discuss pod send delivers it.`);
    });
  }

  async close(): Promise<void> {
    if (!this.#closed.signal.aborted) this.#mail.leave();
    this.#closed.abort();
  }
}

function pinned({ seat }: Role): Peer {
  const peer = peerNamed(seat.peer ?? "");
  if (peer) return peer;
  throw new Refusal(`You have no peer named "${oneLine(seat.peer ?? "")}". Add it with: discuss pod trust <its card>`);
}

const marked = (letters: Letter[], confidential: boolean): Letter[] =>
  letters.map((letter) => (confidential ? { ...letter, confidential } : letter));
