import { createInterface } from "node:readline/promises";
import { isFolder } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { printable } from "../base/text.ts";
import * as meetings from "../meeting/index.ts";
import { Meeting, meetingsMeant, pickLog } from "../meeting/index.ts";
import type { View } from "../minutes/view.ts";
import { isPathLike } from "../seats/paths.ts";
import { describeAll, print } from "./logs.ts";

/** Meetings that were held within this time of each other may both be under way. */
const SIDE_BY_SIDE_MS = 10 * 60_000;
/** A meeting that was left open this long before the latest one is not what the person has in mind. */
const LEFT_OPEN_MS = 24 * 60 * 60_000;

interface Purpose {
  /** Whether a meeting is waiting for this command. */
  isWaiting(view: View): boolean;
  /** The command also does something in a meeting that is not waiting for it. */
  needsNoCue?: boolean;
}

/** The meeting that a command means: the only one that waits for it, or the only open one. It does not guess. */
async function openMeeting(name: string | undefined, { isWaiting, needsNoCue }: Purpose): Promise<Meeting> {
  const all = meetingsMeant(name);
  const [latest] = all;
  if (!latest || all.length === 1) return Meeting.open(pickLog(name));

  const readable = all.filter(({ problem, deleted }) => !problem && !deleted);
  // A review runs in a closed meeting, and can be stopped or need approval.
  const active = readable.filter(({ outcome, heldAt, changedAt }) => !outcome || changedAt > heldAt);
  const recent = active.filter(({ changedAt }) => latest.heldAt - changedAt < LEFT_OPEN_MS);
  const views = await Promise.all(recent.map(async ({ path }) => (await Meeting.open(path)).view));
  const waiting = recent.filter((_, i) => views[i] && isWaiting(views[i]));
  const open = needsNoCue ? recent.filter(({ outcome }) => !outcome) : [];
  const candidates = waiting.length ? waiting : open;
  const [first = latest] = candidates;
  const isPlain = first === latest || (waiting.length > 0 && latest.heldAt - first.changedAt < SIDE_BY_SIDE_MS);
  if (candidates.length < 2 && isPlain) return Meeting.open(first.deleted ? pickLog(name) : first.path);
  const listed = describeAll([...new Set([latest, ...candidates])]);
  throw new Refusal(`Several meetings could be meant. Add the log's name to the command:\n${listed}`);
}

/** Whether the second of two words names the meeting. In `discuss say use ../ui`, the folder is part of the remark. */
function endsOnLog([text = "", last = "", ...more]: string[]): boolean {
  if (more.length) return false;
  if (/(?:^|[\\/])\d{4}-\d\d-\d\d-[^\\/]*$|^[/\\].*\.md$/.test(last)) return true;
  return isPathLike(last) && isFolder(last) && (/\s/.test(text) || !meetingsMeant().length);
}

export async function say(words: string[], { log }: { log?: string }): Promise<void> {
  // `discuss say "text" path/to/log.md`, as the other commands take their log.
  const named = !log && endsOnLog(words);
  const isWaiting = ({ question }: View) => question !== undefined;
  const meeting = await openMeeting(named ? words.pop() : log, { isWaiting, needsNoCue: true });
  await meetings.say(meeting, words.join(" "));
  print(`Added to ${meeting.path}`);
}

export async function approve(name?: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new Refusal(
      "Only the person can approve, and this is not a terminal (TTY). Run discuss approve in a terminal of your own.",
    );
  }
  const meeting = await openMeeting(name, { isWaiting: ({ pause }) => pause !== undefined });
  const approval = meetings.pendingApproval(meeting);
  if (!approval) throw new Refusal(`Nothing is waiting for approval in ${meeting.path}.`);

  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  print(`${meeting.view.topic}\n\n${approval.question}\n`);
  const answer = await terminal.question("Approve? [y/N] ").catch(() => undefined);
  terminal.close();
  if (answer === undefined) return;
  const yes = /^y(?:es)?$/i.test(printable(answer).trim());
  await (yes ? approval.approve() : meetings.decline(meeting));
  print(yes ? "Approved. If your agent has stopped waiting, tell it to carry on." : "Not approved.");
}

export async function stop(name?: string): Promise<void> {
  const isWaiting = ({ speaking, openPause }: View) => speaking.length > 0 || openPause !== undefined;
  const meeting = await openMeeting(name, { isWaiting });
  const wasPaused = meeting.view.openPause !== undefined;
  const names = await meetings.stop(meeting);
  if (names.length) print(`Stopped ${names.join(", ")}.`);
  else if (wasPaused) print("Said no to the approval.");
  else print(`Nobody is speaking.${meeting.view.held ? " Nothing more is spent until you speak or approve." : ""}`);
}
