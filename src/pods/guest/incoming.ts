// How a peer's messages become entries of the guest's log. A peer supplies names and text, and nothing else: none of
// its entries is from the person, the facilitator or the code, so none can ask, grant or stop.
import { oneLine } from "../../base/text.ts";
import { DISCUSS, type Event, type NewEvent, type Seat, SUMMARY, YOU } from "../../minutes/events.ts";
import { nameKey } from "../../seats/name-keys.ts";
import { chosenName, tidyName } from "../../seats/naming.ts";
import type { Received } from "../client/inbox.ts";
import { type Message, type Part, partsOf } from "../client/message.ts";

/** Anyone can post in a plain bot's name, so the guardrail must bound how much of that a model reads. */
const UNSIGNED_A_TURN = 4;

/** The name as it is, unless it means something here. */
function remoteName(name: string, peer: string): string {
  try {
    return chosenName(name, peer);
  } catch {
    return `${name === YOU ? "Person" : tidyName(name) || "Someone"} at ${peer}`;
  }
}

/** The guest's own seat comes first. In a chaired meeting it goes by the host's name for it, as the others do. */
export function seatsOf(own: Seat, peer: string, opening?: Message): Seat[] {
  const name = opening?.seat ? remoteName(opening.seat, peer) : own.name;
  const others = new Set(opening ? opening.others?.map((other) => remoteName(other, peer)) : [peer]);
  if (!opening && nameKey(peer) === nameKey(name)) return [own, { name: `${peer} (2)` }];
  return [{ ...own, name }, ...[...others].flatMap((other) => (other === name ? [] : { name: other }))];
}

/** Where an entry came through a pod: its number there, or the id of an unsigned message. */
export const remoteOf = (event?: Event): string | undefined => (event && "remote" in event ? event.remote : undefined);

/** The host's number of the last entry that came from it. */
export const lastHeard = (entries: readonly Event[]): number => Number(remoteOf(entries.findLast(remoteOf))) || 0;

export const signedOf = (received: Received[]): Message[] =>
  received.flatMap(({ signed }) => signed ?? []).sort((a, b) => a.sequence - b.sequence);

/** The host's entries that the log lacks, in order. Those after a gap wait for it to be filled. */
export function fromHost(
  received: Received[],
  entries: readonly Event[],
  own: string,
  peer: string,
  used: number,
): NewEvent[] {
  const drafts: NewEvent[] = [];
  let heard = lastHeard(entries);
  for (const message of signedOf(received)) {
    if (!isFromHost(message) || (message.after ?? 0) > heard) continue;
    for (const part of partsOf(message)) {
      if (part.position <= heard) continue;
      heard = part.position;
      drafts.push(entryOf(part, peer, used));
    }
  }
  // Its own replies come back for the inbox's sake. The log has them already, and takes no other words in its name.
  return drafts.filter((draft) => draft.kind !== "reply" || nameKey(draft.from) !== nameKey(own));
}

export const isFromHost = ({ intent }: Message): boolean => intent === "ask" || intent === "tell";

function entryOf({ position, author, text, comment }: Part, peer: string, used: number): NewEvent {
  const note = comment?.replace(/^/gm, () => `${peer} notes: `);
  const said = { text, note, remote: String(position) };
  if (author === SUMMARY) return { ...said, kind: "summary", stages: [], outcome: `Closed by ${peer}`, used };
  return { ...said, kind: "reply", from: remoteName(author, peer) };
}

/** What the other side has said since, where there is no chair. `earlier` belongs to an earlier conversation. */
export function fromPartner(
  received: Received[],
  entries: readonly Event[],
  from: string,
  earlier: string[],
): NewEvent[] {
  const logged = new Set([...earlier, ...entries.map(remoteOf)]);
  const replyTo = entries.at(-1)?.n;
  const unsigned = received
    .flatMap(({ id, plain }) => (plain && !logged.has(id) ? { ...plain, id } : []))
    .sort((a, b) => a.date.localeCompare(b.date))
    .slice(0, UNSIGNED_A_TURN)
    .map(({ id, text }) => ({ kind: "reply" as const, from, text, remote: id, replyTo }));

  const next = signedOf(received).findLast(({ sequence }) => sequence > lastHeard(entries));
  const remote = String(next?.sequence);
  if (next?.intent === "chat") return [{ kind: "reply", from, text: next.text, remote, replyTo, cut: next.cut }];
  if (next?.intent === "failure")
    return [{ kind: "reply", from: `${DISCUSS} at ${from}`, text: oneLine(next.text, 300), remote }];
  return unsigned;
}
