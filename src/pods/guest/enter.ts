import { existsSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import type { Seat } from "../../log/entry.ts";
import { Room, type Sitting } from "../../meeting/room.ts";
import type { Received } from "../client/inbox.ts";
import type { Peer } from "../client/peers.ts";
import type { Attendance } from "./attendance.ts";
import { isFromHost, seatsOf, signedOf } from "./intake.ts";
import { conversationId, type Record, readRecord, saveRecord } from "./record.ts";

/** A conversation as the inbox shows it. */
export interface Thread {
  peer: Peer;
  meeting: string;
  received: Received[];
  /** Set where the owner starts it. */
  opening?: { topic: string; earlier: string[] };
}

export interface Entered {
  room: Room;
  sitting: Sitting;
  record: Record;
}

/** A thread's log, found again or made. Returns nothing for a thread that is not this seat's to answer. */
export async function enter(attendance: Attendance, thread: Thread): Promise<Entered | undefined> {
  const { peer, meeting, received, opening } = thread;
  const id = conversationId(peer, meeting);
  const room = new Room({
    ...attendance,
    // The other seats are in the log for their names' sake.
    driver: (role) =>
      role.seat.name === role.meeting.seats[0]?.name
        ? attendance.driver(role)
        : Promise.reject(new Refusal(`${role.seat.name} is on another machine.`)),
  });

  const known = opening ? undefined : readRecord(id);
  if (known) {
    const sitting = existsSync(known.log) ? await room.enter(known.log) : undefined;
    if (sitting && isSameSeat(attendance.seat, sitting.meeting.log.header.seats[0])) {
      return { room, sitting, record: known };
    }
    await room.close("");
    return undefined;
  }

  // Replies and failures in a meeting that is unknown here belong to one that the user hosts.
  const first = signedOf(received).find((message) => isFromHost(message) || message.intent === "chat");
  if (!opening && peer.key && !first) return undefined;
  const chaired = first !== undefined && isFromHost(first);
  const topic = opening?.topic ?? (oneLine(first?.topic ?? "", 2000) || `A conversation with ${peer.name}`);
  const seats = seatsOf(attendance.seat, peer.name, chaired ? first : undefined);
  const sitting = room.open((await attendance.place()).cwd, topic, seats);
  await sitting.meeting.append(() => []);
  const record = {
    log: sitting.meeting.log.path,
    chaired,
    sent: 0,
    opened: Boolean(opening),
    earlier: opening?.earlier,
  };
  saveRecord(id, record);
  return { room, sitting, record };
}

const isSameSeat = (own: Seat, listed?: Seat): boolean =>
  own.workspace === listed?.workspace && own.file === listed?.file && !listed?.peer && !listed?.session;
