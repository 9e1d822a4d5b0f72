import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { resolveSeats } from "../seats/resolve.ts";
import { lastSeats, noMeeting, type Room, type Sitting } from "./room.ts";

export interface Opening {
  topic?: string;
  seats?: string[];
  meeting?: string;
}

const plain = (topic: string): string => topic.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

/** The meeting that a `speak` is for: a new one, this server's own, or a closed one to reopen. */
export async function openOrEnter(
  room: Room,
  { topic, seats, meeting: name }: Opening,
): Promise<{ sitting: Sitting; reopens?: string; notes: string[] }> {
  // A damaged log must not stand in the way of a new meeting.
  const entered = await room.enter(name).catch((error) => {
    const own = room.current?.meeting.minutes.topic;
    if (name || !topic || own === undefined || plain(own) === plain(topic)) throw error;
    room.current = undefined;
    return undefined;
  });
  if (!topic) {
    if (!entered) throw noMeeting();
    return { sitting: entered, notes: [] };
  }
  if (name && entered?.meeting.minutes.summary) return { sitting: entered, reopens: topic, notes: [] };

  /** This server's open meeting, once it has begun. Until then, a new opening may take its place. */
  const underWay = (): Sitting | undefined => {
    const sitting = room.current;
    if (!sitting || sitting.meeting.minutes.summary) return undefined;
    if (!name && !sitting.meeting.log.entries.some(({ to }) => to)) return undefined;
    const own = sitting.meeting.minutes.topic;
    if (plain(own) === plain(topic)) return sitting;
    throw new Refusal(
      `A meeting is already open on "${oneLine(own)}". To go on with it, leave topic out. To open another, first call summarize, with unresolved if it is unfinished.`,
    );
  };
  const open = underWay();
  if (open) return { sitting: open, notes: [] };

  const place = await room.setup.place();
  const prepared = () => {
    const { current } = room;
    return current && !current.meeting.minutes.summary && plain(current.meeting.minutes.topic) === plain(topic)
      ? current
      : undefined;
  };
  const waiting = prepared();
  if (waiting && !seats?.length) return { sitting: waiting, notes: [] };
  const resolved = await resolveSeats(seats, place, lastSeats(place.cwd));
  // A parallel call may have opened it meanwhile.
  const twin = prepared();
  const same = twin && JSON.stringify(twin.meeting.log.header.seats, ["name", "workspace", "file", "peer", "session"]);
  const sitting =
    underWay() ??
    (same === JSON.stringify(resolved.seats, ["name", "workspace", "file", "peer", "session"]) ? twin : undefined);
  return { sitting: sitting ?? room.open(place.cwd, topic, resolved.seats), notes: resolved.notes };
}
