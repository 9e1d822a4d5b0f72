import { basename } from "node:path";
import { count, oneLine } from "../base/text.ts";
import { type Glance, meetingsCalledIn } from "../log/folder.ts";
import { isSpoken } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { actionText } from "../minutes/words.ts";
import { offerSeats } from "../seats/offer.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import { lastSeats, type Registry } from "./registry.ts";
import { statusLine, waitingFor } from "./report.ts";
import { roomIn } from "./unread.ts";

const RECENT_MEETINGS = 10;

export async function status(
  registry: Registry,
  args: { meeting?: string; wait?: boolean; since?: number },
  call: Call,
) {
  const active = await registry.find(args.meeting);
  // Naming an open meeting takes it over, unless this server is in the middle of another. Reading a closed one does not.
  const isFree = !registry.current?.meeting.path || registry.current.meeting.view.summary;
  if (active && isFree && !active.meeting.view.summary) registry.current = active;
  if (!active || (!active.meeting.path && !active.dialogs.isOpen())) return (await offers(registry)).join("\n\n");
  const { meeting, unread, turns } = active;
  if (args.wait)
    await active.wait(call, (view) => !turns.running.size && !view.speaking.length && !awaitsPerson(active));

  const { view, path } = meeting;
  const { since } = args;
  if (view.answer) unread.markRead([view.answer]);
  const wanted = since === undefined ? undefined : view.events.filter((event) => event.n >= since && isSpoken(event));
  return [
    `${view.summary ? `Closed meeting (${view.summary.outcome})` : "Meeting"}: ${oneLine(view.topic, 1000)}
Log: ${path} (${count(view.events.length, "entry", "entries")}; status({since: 1}) returns them)`,
    ...unread.take(call, wanted),
    ...listActions(view, roomIn(call) / 7),
    ...latestAnswer(view),
    ...waitingFor(active),
    statusLine(view),
    ...(view.summary && !args.meeting && since === undefined ? await offers(registry) : []),
  ].join("\n\n");
}

function awaitsPerson({ meeting, person, unread, dialogs }: ActiveMeeting): boolean {
  const { openPause, said, question, held } = meeting.view;
  // They may write back rather than say yes or no.
  if (openPause && said && said.n > openPause.n && unread.hasWordFromPerson) return false;
  return !person.absent && Boolean(held || question || openPause || dialogs.isOpen());
}

/** The person's yes or no, until the facilitator has taken its next step. */
function latestAnswer({ events, answer }: View): string[] {
  const lastStep = events.findLast(({ kind }) => kind === "ask" || kind === "pause" || kind === "summary");
  return answer && answer.n > (lastStep?.n ?? 0) ? [answer.text] : [];
}

function listActions({ actions, said, decisions }: View, room: number): string[] {
  const roomForEach = Math.max(40, Math.floor(room / actions.length));
  const lines = actions.map((action) => {
    const { id, n, state } = action;
    const stale = said && said.n > n ? ` (worded before the person's #${said.n})` : "";
    return `- ${id}: ${oneLine(actionText(action), roomForEach)}${decisions.length && state !== "ready" ? ` (${state})` : stale}`;
  });
  return lines.length ? [`Actions:\n${lines.join("\n")}`] : [];
}

/** With no meeting: who could attend one, and which meetings could be taken up. */
async function offers({ front }: Registry): Promise<string[]> {
  const place = await front.place();
  const { offers, notes } = await offerSeats(place, lastSeats(place.cwd));
  const recent = meetingsCalledIn(place.cwd, RECENT_MEETINGS).filter(({ problem, deleted }) => !problem && !deleted);
  const open = recent.filter(({ outcome }) => !outcome);
  const closed = recent.filter(({ outcome }) => outcome).slice(0, 3);
  const seats = offers.map(({ spec, about }) => `- ${JSON.stringify(spec)}: ${about}`).join("\n");
  return [
    'No meeting is open in this server. Open one with speak({topic, seats, to: ["all"], ask}).',
    seats
      ? `Seats on offer (any folder can be one too):\n${seats}`
      : "No seats are on offer: ask the person which folders should attend.",
    ...notes,
    ...listMeetings(
      "Open meetings here, perhaps another terminal's. To take one over, call status({meeting, since: 1}):",
      open,
    ),
    ...listMeetings("Closed meetings. For a follow-up, call speak({meeting, topic, to, ask}):", closed),
  ];
}

function listMeetings(heading: string, meetings: Glance[]): string[] {
  const lines = meetings.map(
    ({ path, topic, rounds }) => `- ${basename(path)}: ${oneLine(topic, 120)} (${count(rounds, "round")})`,
  );
  return lines.length ? [[heading, ...lines].join("\n")] : [];
}
