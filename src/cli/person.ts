import { createInterface } from "node:readline/promises";
import { Refusal } from "../base/refusal.ts";
import { printable } from "../base/text.ts";
import * as meetings from "../meeting/index.ts";
import { Meeting, meetingsMeant, pickLog } from "../meeting/index.ts";
import type { View } from "../minutes/view.ts";
import { isFolder, isPathLike } from "../seats/paths.ts";
import { describe, print } from "./logs.ts";

/** Meetings that changed within this time of each other may both be under way. */
const SIDE_BY_SIDE_MS = 10 * 60_000;

/** The open meeting that a command means. Where several are under way, it does not guess. */
async function openMeeting(name: string | undefined, isWaiting: (view: View) => boolean): Promise<Meeting> {
  const open = [...meetingsMeant(name)].filter(({ outcome, problem }) => !outcome && !problem);
  const latest = open[0]?.changedAt ?? 0;
  const underWay = open.filter(({ changedAt }) => latest - changedAt < SIDE_BY_SIDE_MS);
  const views = await Promise.all(underWay.map(async ({ path }) => (await Meeting.open(path)).view));
  const waiting = underWay.filter((_, i) => views[i] && isWaiting(views[i]));
  const candidates = waiting.length ? waiting : underWay;
  if (candidates.length < 2) return Meeting.open(candidates[0]?.path ?? pickLog(name));
  const listed = candidates.map(describe).join("\n");
  throw new Refusal(`Several meetings are open here. Add the log's name to the command:\n${listed}`);
}

/** Whether the second of two words names the meeting. In `discuss say use ../ui`, the folder is part of the remark. */
function endsOnLog([text = "", last = "", ...more]: string[]): boolean {
  if (more.length) return false;
  if (/(?:^|[\\/])\d{4}-\d\d-\d\d-[^\\/]*$|^[/\\].*\.md$/.test(last)) return true;
  return isPathLike(last) && isFolder(last) && (/\s/.test(text) || meetingsMeant().next().done === true);
}

export async function say(words: string[], { log }: { log?: string }): Promise<void> {
  // `discuss say "text" path/to/log.md`, as the other commands take their log.
  const named = !log && endsOnLog(words);
  const meeting = await openMeeting(named ? words.pop() : log, ({ question }) => question !== undefined);
  await meetings.say(meeting, words.join(" "));
  print(`Added to ${meeting.path}`);
}

export async function approve(name?: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new Refusal(
      "Only the person can approve, and this is not a terminal (TTY). Run discuss approve in a terminal of your own.",
    );
  }
  const meeting = await openMeeting(name, ({ pause }) => pause !== undefined);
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
  const meeting = await openMeeting(name, (view) => view.speaking.length > 0 || view.openPause !== undefined);
  const wasPaused = meeting.view.openPause !== undefined;
  const names = await meetings.stop(meeting);
  if (names.length) print(`Stopped ${names.join(", ")}.`);
  else print(wasPaused ? "Said no to the approval." : "Nobody is speaking.");
}
