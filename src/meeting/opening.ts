import { messageOf, Refusal } from "../base/refusal.ts";
import { essence, oneLine } from "../base/text.ts";
import type { Seat } from "../log/entry.ts";
import { resolveSeats } from "../seats/resolve.ts";
import { lastSeats, noMeeting, type Room, type Sitting } from "./room.ts";

export interface Opening {
  topic?: string;
  seats?: string[];
  meeting?: string;
}

/** The meeting that a `speak` is for: this server's own, a closed one to reopen, or a new one. */
export async function openOrEnter(
  room: Room,
  { topic, seats, meeting: name }: Opening,
): Promise<{ sitting: Sitting; reopens?: string; notes?: string[] }> {
  const entered = await room.enter(name).catch((error) => {
    if (name || !topic) throw error;
    // The same topic may be only a habit, but a damaged log must not stand in the way of a new meeting.
    if (isOn(room.current, topic)) throw new Refusal(`${messageOf(error)} A new meeting needs another topic.`);
    room.leave();
  });
  if (!topic) {
    if (!entered) throw noMeeting();
    return { sitting: entered };
  }
  if (name && entered?.meeting.minutes.summary) return { sitting: entered, reopens: topic };

  const open = entered && !entered.meeting.minutes.summary ? entered : undefined;
  const own = isOn(open, topic) ? open : undefined;
  if (own && (name || hasBegun(own) || !seats?.length)) return { sitting: own };
  if (open && hasBegun(open)) {
    throw new Refusal(
      `A meeting is already open on "${oneLine(open.meeting.minutes.topic)}". To go on with it, leave topic out. To open another, first call summarize, with unresolved if it is unfinished.`,
    );
  }

  // An opening that was refused or paused can be tried again, with the same seats or with others.
  const place = await room.setup.place();
  const resolved = await resolveSeats(seats, place, lastSeats(place.cwd));
  const isSame = own && whoIs(own.meeting.log.header.seats) === whoIs(resolved.seats);
  return { sitting: isSame ? own : room.open(place.cwd, topic, resolved.seats), notes: resolved.notes };
}

const isOn = (sitting: Sitting | undefined, topic: string): boolean =>
  sitting !== undefined && essence(sitting.meeting.minutes.topic) === essence(topic);

const hasBegun = ({ meeting, asking }: Sitting): boolean => asking > 0 || meeting.log.entries.some(({ to }) => to);

const whoIs = (seats: Seat[]): string => JSON.stringify(seats, ["name", "workspace", "file", "peer", "session"]);
