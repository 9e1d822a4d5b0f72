import { oneLine } from "../../base/text.ts";
import { type Reply, TurnFailure } from "../../stand-ins/stand-in.ts";
import type { Received } from "../client/inbox.ts";
import type { Message } from "../client/message.ts";

const verdictsIn = ({ checked, caveats }: Message) =>
  checked?.evidence.map((verdict, i) => ({ ...verdict, ...caveats?.[i] })) ?? [];

/**
 * The guest's answer to that ask, once it has come. An answer that came too late for an earlier ask, after `answered`,
 * has been paid for and will not be repeated, so it goes in front.
 */
export function signedReply(received: Received[], answered: number, ask: number): Reply | undefined {
  const messages = received.flatMap(({ signed }) => signed ?? []);
  const replies = new Map(messages.flatMap((each) => (each.intent === "reply" ? [[each.sequence, each]] : [])));
  const failure = messages.find(({ intent, sequence }) => intent === "failure" && sequence === ask);
  const reply = replies.get(ask);
  if (!reply && failure) throw new TurnFailure(`its machine says: "${oneLine(failure.text, 300)}"`);
  if (!reply) return undefined;

  const all = [...replies.values()].filter(({ sequence }) => sequence > answered && sequence <= ask);
  all.sort((a, b) => a.sequence - b.sequence);
  return {
    text: all.map(({ text }) => text).join("\n\n"),
    cut: reply.cut && "its stand-in stopped before it had finished",
    checked: { commit: reply.checked?.commit, evidence: all.flatMap(verdictsIn) },
  };
}

/** A plain bot names no meeting and no ask, so its answer is whatever it sends after it was asked. */
export class PlainReplies {
  /** What is in the log, or was there before the meeting. */
  #used?: Set<string>;
  #beforeAsk = new Set<string>();

  begin(received: Received[]): void {
    this.#beforeAsk = new Set(received.map(({ id }) => id));
    this.#used ??= this.#beforeAsk;
  }

  /** What it sent between its turns goes in front. */
  take(received: Received[]): Reply | undefined {
    if (received.every(({ id }) => this.#beforeAsk.has(id))) return undefined;
    const unused = received.flatMap(({ id, plain }) => (plain && !this.#used?.has(id) ? plain : []));
    this.#used = new Set(received.map(({ id }) => id));
    unused.sort((a, b) => a.date.localeCompare(b.date));
    return { text: unused.map(({ text }) => text).join("\n\n") };
  }
}
