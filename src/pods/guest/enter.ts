import { existsSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { type ActiveMeeting, attending, Registry } from "../../meeting/index.ts";
import type { Seat } from "../../minutes/events.ts";
import type { Received } from "../client/inbox.ts";
import type { Peer } from "../client/peers.ts";
import type { Attendance } from "./attendance.ts";
import { isFromHost, seatsOf, signedOf } from "./incoming.ts";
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
  registry: Registry;
  active: ActiveMeeting;
  record: Record;
}

/** A thread's log, found again or made. Returns nothing for a thread that is not this seat's to answer. */
export async function enter(attendance: Attendance, thread: Thread): Promise<Entered | undefined> {
  const { peer, meeting, received, opening } = thread;
  const id = conversationId(peer, meeting);
  const registry = new Registry({
    ...attendance,
    task: attending,
    // The other seats are in the log for their names' sake.
    driver: (role) =>
      role.seat.name === role.meeting.seats[0]?.name
        ? attendance.driver(role)
        : Promise.reject(new Refusal(`${role.seat.name} is on another machine.`)),
  });

  const known = opening ? undefined : readRecord(id);
  if (known) {
    const active = existsSync(known.log) ? await registry.enter(known.log) : undefined;
    if (active && isSameSeat(attendance.seat, active.meeting.view.seats[0])) {
      active.meeting.staysDeleted = true;
      // It reads the folder that its owner named, and no other clone that is nearer.
      const { workspace } = attendance.seat;
      await active.locate(process.cwd(), workspace ? [`${active.seats[0]?.name}=${workspace}`] : []);
      return { registry, active, record: known };
    }
    await registry.close("");
    return undefined;
  }

  // Replies and failures in a meeting that is unknown here belong to one that the user hosts.
  const first = signedOf(received).find((message) => isFromHost(message) || message.intent === "chat");
  if (!opening && peer.key && !first) return undefined;
  const chaired = first !== undefined && isFromHost(first);
  const topic = opening?.topic ?? (oneLine(first?.topic ?? "", 2000) || `A conversation with ${peer.name}`);
  const seats = seatsOf(attendance.seat, peer.name, chaired ? first : undefined);
  const active = registry.open((await attendance.place()).cwd, topic, seats);
  active.meeting.staysDeleted = true;
  await active.meeting.append(() => []);
  const record = {
    log: active.meeting.path,
    chaired,
    sent: 0,
    opened: Boolean(opening),
    earlier: opening?.earlier,
  };
  saveRecord(id, record);
  return { registry, active, record };
}

const isSameSeat = (own: Seat, listed?: Seat): boolean =>
  own.workspace === listed?.workspace && own.file === listed?.file && !listed?.peer && !listed?.session;
