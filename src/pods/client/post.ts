import { randomBytes } from "node:crypto";
import { Refusal } from "../../base/refusal.ts";
import { digest } from "../../base/text.ts";
import { refuseIfPublic } from "./access.ts";
import type { Account } from "./account.ts";
import { MESSAGE_BYTES, request } from "./http.ts";
import { JSON_LD, type Letter, seal } from "./message.ts";
import type { Peer } from "./peers.ts";

/** A message's name holds the tags of its sender and its meeting, so that a reader can fetch it before a flood. */
export const tagOf = (keyOrMeeting: string): string => digest(keyOrMeeting).replace(/[-_]/g, "0");

async function prepare({ credentials }: Account, inbox: string, letter: Letter, signal: AbortSignal) {
  const body = seal(letter, credentials, inbox);
  if (Buffer.byteLength(body) > MESSAGE_BYTES) throw new Refusal("The message is over the limit of 256 KB.");
  if (letter.confidential) await refuseIfPublic(inbox, signal);
  // Two posts with one name can overwrite each other.
  const name = `${tagOf(credentials.key)}-${tagOf(letter.meeting)}-${randomBytes(12).toString("hex")}.jsonld`;
  return { name, body };
}

/** Appends to the peer's pinned inbox, with no login. Posting the same letter twice is harmless. */
export async function post(account: Account, peer: Peer, letter: Letter, signal: AbortSignal): Promise<void> {
  const { name, body } = await prepare(account, peer.inbox, letter, signal);
  const headers = { "content-type": JSON_LD, slug: name };
  const { ok, status } = await request(peer.inbox, { method: "POST", headers, body, signal });
  if (!ok) throw new Refusal(`The inbox of ${peer.name} refused a message (${status}). Ask its owner for their card.`);
}

/** Writes the user's own side of a conversation into their own inbox, which then holds the whole of it. */
export async function keepCopy(account: Account, letter: Letter, signal: AbortSignal): Promise<void> {
  const { name, body } = await prepare(account, account.inbox, letter, signal);
  const headers = { "content-type": JSON_LD };
  const { ok, status } = await account.request(account.inbox + name, { method: "PUT", headers, body, signal });
  if (!ok) throw new Refusal(`Your inbox refused a copy (${status}). Run discuss pod init again.`);
}
