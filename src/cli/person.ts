import { createInterface } from "node:readline/promises";
import { Refusal } from "../base/refusal.ts";
import { printable } from "../base/text.ts";
import { glance, listLogs } from "../log/folder.ts";
import { Meeting, speaking } from "../meeting/meeting.ts";
import * as person from "../meeting/person.ts";
import { type Minutes, openPause } from "../minutes/fold.ts";
import { isFolder, isPathLike } from "../seats/paths.ts";
import { chooseLog, describe, print, projectFolder, projectNamed } from "./logs.ts";

/** Meetings that changed within this time of each other may both be under way. */
const SIDE_BY_SIDE_MS = 10 * 60_000;

/** The open meeting that a command means. Where several are under way, it does not guess. */
async function openMeeting(name: string | undefined, isWaiting: (minutes: Minutes) => boolean): Promise<Meeting> {
  const project = projectNamed(name);
  const open = (project ? listLogs(project, 50) : [])
    .map(glance)
    .filter(({ outcome, problem }) => !outcome && !problem);
  if (!open[0]) return Meeting.open(chooseLog(name));
  const latest = open[0].changedAt;
  const underWay = open.filter(({ changedAt }) => latest - changedAt < SIDE_BY_SIDE_MS);
  const recent = await Promise.all(underWay.map(({ path }) => Meeting.open(path)));
  const waiting = recent.filter(({ minutes }) => isWaiting(minutes));
  const candidates = waiting.length ? waiting : recent;
  if (candidates.length === 1 && candidates[0]) return candidates[0];
  const listed = candidates.map(({ log }) => describe(glance(log.path)));
  throw new Refusal(`Several meetings are open here. Add the log's name to the command:\n${listed.join("\n")}`);
}

/** Whether the second of two words names the meeting. In `discuss say use ../ui`, the folder is part of the remark. */
function endsOnLog([text = "", last = "", ...more]: string[]): boolean {
  if (more.length) return false;
  if (/(?:^|[\\/])\d{4}-\d\d-\d\d-[^\\/]*$|^[/\\].*\.md$/.test(last)) return true;
  return isPathLike(last) && isFolder(last) && (/\s/.test(text) || !listLogs(projectFolder(), 1).length);
}

export async function say(words: string[], { log }: { log?: string }): Promise<void> {
  // `discuss say "text" path/to/log.md`, as the other commands take their log.
  const named = !log && endsOnLog(words);
  const meeting = await openMeeting(named ? words.pop() : log, ({ question }) => question !== undefined);
  await person.say(meeting, words.join(" "));
  print(`Added to ${meeting.log.path}`);
}

export async function approve(name?: string): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new Refusal(
      "Only the person can approve, and this is not a terminal (TTY). Run discuss approve in a terminal of your own.",
    );
  }
  const meeting = await openMeeting(name, ({ pause }) => pause !== undefined);
  const { pause } = meeting.minutes;
  if (!pause?.pause) throw new Refusal(`Nothing is waiting for approval in ${meeting.log.path}.`);

  const terminal = createInterface({ input: process.stdin, output: process.stdout });
  print(`${meeting.minutes.topic}\n\n${person.approvalQuestion(meeting, pause.pause)}\n`);
  const answer = await terminal.question("Approve? [y/N] ").catch(() => undefined);
  terminal.close();
  if (answer === undefined) return;
  const yes = /^y(?:es)?$/i.test(printable(answer).trim());
  await (yes ? person.approve(meeting, pause.pause, pause) : person.decline(meeting));
  print(yes ? "Approved. If your agent has stopped waiting, tell it to carry on." : "Not approved.");
}

export async function stop(name?: string): Promise<void> {
  const meeting = await openMeeting(
    name,
    (minutes) => speaking(minutes).length > 0 || openPause(minutes) !== undefined,
  );
  const wasPaused = openPause(meeting.minutes) !== undefined;
  const names = await person.stop(meeting);
  print(names.length ? `Stopped ${names.join(", ")}.` : wasPaused ? "Said no to the approval." : "Nobody is speaking.");
}
