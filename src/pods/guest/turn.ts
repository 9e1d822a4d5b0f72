import { Refusal } from "../../base/refusal.ts";
import type { ActiveMeeting, Registry } from "../../meeting/index.ts";
import { askApproval, speak } from "../../meeting/index.ts";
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
export async function takeTurn(
  attendance: Attendance,
  registry: Registry,
  active: ActiveMeeting,
  ask: Ask,
): Promise<void> {
  const { signal, refreshPersona, report } = attendance;
  const { meeting, turns } = active;
  const name = meeting.view.seats[0]?.name ?? "";
  await refuseIfUnsendable(attendance, ask);
  if (refreshPersona) await patiently(refreshPersona, signal, report);

  const call = { signal, deadline: Number.POSITIVE_INFINITY };
  const approved = meeting.view.answer?.kind === "grant";
  const short = registry.approvals.shortfall(active, 1);
  if (short.rounds || !(approved || attendance.spare)) {
    await askApproval(active, { ...short, rounds: 1, folders: [], guests: [] }, call).catch((error) => {
      if (meeting.view.answer?.kind !== "declined") throw error;
    });
    await meeting.until((view) => !view.openPause, signal);
    signal.throwIfAborted();
    if (meeting.view.answer?.kind !== "grant") throw new Excuse("its owner did not approve more rounds.");
    return;
  }

  const { used, summary, events } = meeting.view;
  // No facilitator reads these here, and `speak` refuses one that has fallen behind.
  active.unread.markRead(events);
  const reopening = summary && { topic: ask.topic, meeting: meeting.path };
  // Taken before the turn, since other conversations run beside it.
  if (!approved) attendance.spare--;
  try {
    const result = await speak(registry, { to: [name], ask: ask.text, ...reopening }, call);
    if (meeting.view.used === used) throw new Refusal(result);
  } finally {
    await turns.running.get(name)?.done;
    if (!approved && meeting.view.used === used) attendance.spare++;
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
