import { Refusal } from "../base/refusal.ts";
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
    if (name || !topic || isOn(room.current, topic)) throw error;
    // A damaged log must not stand in the way of a new meeting.
    room.leave();
  });
  if (name && entered && topic && entered.meeting.minutes.summary) return { sitting: entered, reopens: topic };
  if (!topic) {
    if (!entered) throw noMeeting();
    return { sitting: entered };
  }

  const own = ownMeeting(room, topic);
  if (own && (name || hasBegun(own) || !seats?.length)) return { sitting: own };
  const place = await room.setup.place();
  const resolved = await resolveSeats(seats, place, lastSeats(place.cwd));
  // Asked again, since a parallel call may have opened it meanwhile.
  const twin = ownMeeting(room, topic);
  const isSame = twin && (hasBegun(twin) || whoIs(twin.meeting.log.header.seats) === whoIs(resolved.seats));
  return { sitting: isSame ? twin : room.open(place.cwd, topic, resolved.seats), notes: resolved.notes };
}

/** This server's open meeting on that topic. One on another topic is in the way only once it has begun. */
function ownMeeting({ current }: Room, topic: string): Sitting | undefined {
  if (!current || current.meeting.minutes.summary) return undefined;
  if (isOn(current, topic)) return current;
  if (!hasBegun(current)) return undefined;
  throw new Refusal(
    `A meeting is already open on "${oneLine(current.meeting.minutes.topic)}". To go on with it, leave topic out. To open another, first call summarize, with unresolved if it is unfinished.`,
  );
}

const isOn = (sitting: Sitting | undefined, topic: string): boolean =>
  sitting !== undefined && essence(sitting.meeting.minutes.topic) === essence(topic);

const hasBegun = ({ meeting }: Sitting): boolean => meeting.log.entries.some(({ to }) => to);

const whoIs = (seats: Seat[]): string => JSON.stringify(seats, ["name", "workspace", "file", "peer", "session"]);
