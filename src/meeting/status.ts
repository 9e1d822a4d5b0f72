import { basename } from "node:path";
import { count, oneLine } from "../base/text.ts";
import { isSpoken } from "../log/entry.ts";
import { glance, listLogs } from "../log/folder.ts";
import { actionsOf, type Minutes, openPause } from "../minutes/fold.ts";
import { offerSeats } from "../seats/offer.ts";
import { type Call, wait } from "./call.ts";
import { speaking } from "./meeting.ts";
import { statusLine, waitingFor } from "./report.ts";
import { lastSeats, type Room, type Sitting } from "./room.ts";

const RECENT_MEETINGS = 10;
const ACTIONS_CHARACTERS = 6000;

export async function status(
  room: Room,
  args: { meeting?: string; wait?: boolean; since?: number },
  call: Call,
): Promise<string> {
  const sitting = await room.enter(args.meeting);
  if (!sitting || (!sitting.meeting.log.path && !sitting.dialogs.size)) return (await lobby(room)).join("\n\n");
  const { meeting, news, table } = sitting;

  if (args.wait) {
    await wait(
      room,
      sitting,
      call,
      (minutes) => !table.turns.size && !speaking(minutes).length && !awaitsPerson(room, sitting),
    );
  }

  const { minutes, log } = meeting;
  const { since } = args;
  const lastStep = log.entries.findLast(
    (entry) => entry.to || entry.pause || entry.outcome || entry === minutes.answer,
  );
  const answered = lastStep && lastStep === minutes.answer ? [lastStep.text] : [];
  return [
    `${minutes.summary ? `Closed meeting (${minutes.summary.outcome})` : "Meeting"}: ${oneLine(minutes.topic, 1000)}
Log: ${log.path} (${count(log.entries.length, "entry", "entries")}; status({since: 1}) returns them)`,
    ...news.tell(since === undefined ? undefined : log.entries.filter((entry) => entry.n >= since && isSpoken(entry))),
    ...listActions(minutes),
    ...answered,
    ...waitingFor(room, sitting),
    statusLine(meeting),
    ...(minutes.summary && !args.meeting && since === undefined ? await lobby(room) : []),
  ].join("\n\n");
}

function awaitsPerson({ setup: { person } }: Room, { meeting: { minutes }, news, dialogs }: Sitting): boolean {
  const pause = openPause(minutes);
  // They may write back rather than say yes or no.
  if (pause && minutes.said && minutes.said.n > pause.n && news.hasWordFromPerson) return false;
  return !person.absent && Boolean(minutes.question || pause || dialogs.size);
}

function listActions(minutes: Minutes): string[] {
  const actions = actionsOf(minutes);
  const each = Math.floor(ACTIONS_CHARACTERS / actions.length);
  const lines = actions.map(({ id, text, n }) => {
    const stale = minutes.said && minutes.said.n > n ? ` (worded before the person's #${minutes.said.n})` : "";
    return `- ${id}: ${oneLine(text, Math.max(each, 40))}${stale}`;
  });
  return lines.length ? [`Actions:\n${lines.join("\n")}`] : [];
}

/** With no meeting: who could attend one, and which are open. */
async function lobby(room: Room): Promise<string[]> {
  const place = await room.setup.place();
  const { offers, notes } = await offerSeats(place, lastSeats(place.cwd));
  const recent = listLogs(place.cwd, RECENT_MEETINGS)
    .map(glance)
    .filter(({ problem }) => !problem);
  const line = ({ path, topic, rounds }: (typeof recent)[number]) =>
    `- ${basename(path)}: ${oneLine(topic, 120)} (${count(rounds, "round")})`;
  const open = recent.filter(({ outcome }) => !outcome).map(line);
  const closed = recent
    .filter(({ outcome }) => outcome)
    .slice(0, 3)
    .map(line);
  return [
    'No meeting is open in this server. Open one with speak({topic, seats, to: ["all"], ask}).',
    offers.length
      ? `Seats on offer (any folder can be one too):\n${offers.map(({ spec, about }) => `- ${JSON.stringify(spec)}: ${about}`).join("\n")}`
      : "No seats are on offer: ask the person which folders should attend.",
    ...notes,
    ...(open.length
      ? [
          `Open meetings here, perhaps another terminal's. To take one over, call status({meeting, since: 1}):\n${open.join("\n")}`,
        ]
      : []),
    ...(closed.length
      ? [`Closed meetings. For a follow-up, call speak({meeting, topic, to, ask}):\n${closed.join("\n")}`]
      : []),
  ];
}
