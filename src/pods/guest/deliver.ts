import { Refusal } from "../../base/refusal.ts";
import type { EventOf } from "../../minutes/events.ts";
import { sharedText } from "../../minutes/transcript.ts";
import { fitted } from "../client/bundle.ts";
import { patiently } from "../client/http.ts";
import { dateAfter, type Letter } from "../client/message.ts";
import type { Peer } from "../client/peers.ts";
import { keepCopy, post } from "../client/post.ts";
import type { Attendance } from "./attendance.ts";
import { needsReview } from "./turn.ts";

const MOST_VERDICTS = 50;

export interface Delivery {
  peer: Peer;
  meeting: string;
  topic: string;
  author: string;
  chaired: boolean;
  confidential: boolean;
  /** The number and the date of what it answers. */
  heard: number;
  heardAt?: string;
  /** The reply, or the note of a failed turn. */
  result: EventOf<"reply"> | EventOf<"failure">;
  excuse?: string;
}

/** Sends the reply, or else word that there is none. Returns whether the reply went. */
export async function deliver(attendance: Attendance, delivery: Delivery): Promise<boolean> {
  const { account, signal, report } = attendance;
  const { peer, meeting, topic, author, chaired, confidential, heard, heardAt, result } = delivery;
  const send = (letter: Letter) => patiently(() => post(account, peer, letter, signal), signal, report);
  // Dates follow the conversation and not this machine's clock, so that an inbox sorts in order.
  const datePublished = dateAfter(heardAt, chaired && heardAt ? undefined : result.at);
  const envelope = { meeting, author, datePublished, sequence: chaired ? heard : heard + 1 };
  const excuse = async (text: string) => {
    // A plain bot would take it for something to answer.
    if (peer.key) await send({ ...envelope, intent: "failure", text });
    return false;
  };
  if (result.kind === "failure")
    return excuse(delivery.excuse ?? "its stand-in gave no reply. Its owner's log says why.");
  if (needsReview(attendance, peer) && !(await review(attendance, delivery))) {
    report(`The reply was not sent to ${peer.name}.`);
    return excuse("its owner withheld the reply.");
  }

  const { text, cut, commit } = result;
  const evidence = result.evidence?.slice(0, MOST_VERDICTS);
  const said = { ...envelope, text: fitted(text), cut, confidential: confidential || undefined };
  const letter: Letter = chaired
    ? { ...said, intent: "reply", checked: evidence && { commit, evidence }, caveats: evidence }
    : { ...said, text: fitted(sharedText(result)), intent: "chat", topic, position: said.sequence };
  try {
    await send(letter);
  } catch (error) {
    if (signal.aborted || !(error instanceof Refusal)) throw error;
    report(error.message);
    return excuse(`its reply could not be sent. ${error.message}`);
  }
  // A host sends each reply back with the other entries. With no chair, nobody does.
  if (!chaired)
    await patiently(() => keepCopy(account, letter, signal), signal).catch(({ message }) => report(message));
  return true;
}

async function review({ person, signal }: Attendance, { peer, result }: Delivery): Promise<boolean> {
  if (!person.approve) throw new Refusal(`A reply to ${peer.name} waits for you to see it. Attend in a terminal.`);
  const shown = [result.text, result.note].filter(Boolean).join("\n\n").replace(/^/gm, "│ ");
  const answer = await person.approve(`${shown}\n\nSend this reply to ${peer.name}?`, signal);
  signal.throwIfAborted();
  return answer === true;
}
