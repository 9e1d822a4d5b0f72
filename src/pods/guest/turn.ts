import { Refusal } from "../../base/refusal.ts";
import { askApproval } from "../../meeting/guardrail.ts";
import type { Room, Sitting } from "../../meeting/room.ts";
import { speak } from "../../meeting/speak.ts";
import { openPause } from "../../minutes/fold.ts";
import { refuseIfPublic } from "../client/access.ts";
import { patiently } from "../client/http.ts";
import type { Peer } from "../client/peers.ts";
import type { Attendance } from "./attendance.ts";

/** A reason for having no reply that the peer may be told. Any other could hold a path or a key, and stays here. */
export class Excuse extends Refusal {}

export interface Ask {
  peer: Peer;
  text: string;
  topic: string;
  confidential: boolean;
  unsigned: boolean;
}

export const needsReview = ({ seat }: Attendance, peer: Peer): boolean => Boolean(seat.workspace) && !peer.unreviewed;

/** Runs one turn, as a facilitator would. If the owner must approve first, it only waits: the ask may be stale by then. */
export async function takeTurn(attendance: Attendance, room: Room, sitting: Sitting, ask: Ask): Promise<void> {
  const { signal, refreshPersona, report } = attendance;
  const { meeting, table } = sitting;
  const name = meeting.log.header.seats[0]?.name ?? "";
  await refuseIfUnsendable(attendance, ask);
  if (refreshPersona) await patiently(refreshPersona, signal, report);

  const call = { signal, deadline: Number.POSITIVE_INFINITY };
  const approved = meeting.minutes.answer?.grant;
  if (!room.allowance.covers(meeting, 1) || !(approved || attendance.spare)) {
    await askApproval(room, sitting, { rounds: 1, folders: [], guests: [] }, call).catch((error) => {
      if (!meeting.minutes.answer?.declined) throw error;
    });
    await meeting.until((minutes) => !openPause(minutes), signal);
    signal.throwIfAborted();
    if (!meeting.minutes.answer?.grant) throw new Excuse("its owner did not approve more rounds.");
    return;
  }

  const { used, summary } = meeting.minutes;
  const reopening = summary && { topic: ask.topic, meeting: meeting.log.path };
  // Taken before the turn, since other conversations run beside it.
  if (!approved) attendance.spare--;
  try {
    const result = await speak(room, { to: [name], ask: ask.text, ...reopening }, call);
    if (meeting.minutes.used === used) throw new Refusal(result);
  } finally {
    await table.turns.get(name)?.done;
    if (!approved && meeting.minutes.used === used) attendance.spare++;
  }
}

/** No round is spent on a reply that could not leave. */
async function refuseIfUnsendable(attendance: Attendance, { peer, confidential, unsigned }: Ask): Promise<void> {
  const { seat, person, signal, report } = attendance;
  if (seat.workspace && unsigned) throw new Excuse("it has a workspace, and the meeting seats a plain bot.");
  if (needsReview(attendance, peer) && !person.approve) {
    throw new Excuse(
      "its owner must see each reply, and is not at a terminal. They can attend in one, or trust this peer with --no-review.",
    );
  }
  if (!confidential) return;
  await patiently(() => refuseIfPublic(peer.inbox, signal), signal, report).catch((error) => {
    throw error instanceof Refusal ? new Excuse(error.message) : error;
  });
}
