// What is handed on from a meeting: one project's brief, or the whole plan.
import { homedir } from "node:os";
import { basename, dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { writeBrief } from "../minutes/brief.ts";
import type { EventOf } from "../minutes/events.ts";
import { writePlan } from "../minutes/plan.ts";
import type { Evidence } from "../minutes/view.ts";
import { forgeLink } from "../seats/forge.ts";
import { calledFrom, seatsHere } from "./here.ts";
import type { Meeting } from "./meeting.ts";
import { unfinishedWork } from "./memory.ts";

function latestSummary({ view, path }: Meeting): EventOf<"summary"> {
  const summary = view.decisions.at(-1)?.summary;
  if (summary) return summary;
  throw new Refusal(`The meeting in ${path} has no summary yet. Let it finish, or name another log.`);
}

export async function briefFor(meeting: Meeting, name: string): Promise<string> {
  const { view, path, log } = meeting;
  const attendee = view.attendees.find((each) => each.name === name);
  if (!attendee) {
    const names = view.seats.map((each) => each.name).join(", ");
    throw new Refusal(`There is no seat "${name}" in ${path}. Its seats are: ${names}.`);
  }
  const summary = latestSummary(meeting);
  const here = (await seatsHere(view.seats, process.cwd())).find((seat) => seat.name === name);
  const unfinished = await unfinishedWork(attendee.seat, log.header.id);
  return writeBrief(view, summary, attendee, { log: path, folder: here?.workspace, unfinished });
}

export function planOf(meeting: Meeting): string {
  const { view } = meeting;
  const linkTo = ({ seat: name, verdict, commit }: Evidence) => {
    const attendee = view.attendees.find((each) => each.name === name);
    // A line that is not merged may not be on the forge at all.
    if (!attendee || !commit || !verdict?.path || verdict.unmerged) return undefined;
    const full = attendee.planned?.commit.startsWith(commit) ? attendee.planned.commit : commit;
    return forgeLink(attendee.seat, full, verdict.path, verdict.line);
  };
  return withoutMachinePaths(meeting)(writePlan(view, latestSummary(meeting), linkTo));
}

/** Shortens this machine's paths wherever they stand, as in the cause of a failed turn, and drops session ids. */
export function withoutMachinePaths(meeting: Meeting, spell = (text: string) => text): (text: string) => string {
  const { view, path } = meeting;
  const paths = [
    ...view.seats.flatMap(({ workspace, file }) => [workspace, file]),
    ...view.events.flatMap((event) => (event.kind === "pause" ? event.pause.folders : [])),
    dirname(path),
    calledFrom(meeting),
  ].flatMap((each) => (each && basename(each) ? each : []));
  const shorter = new Map(paths.map((each) => [spell(each), spell(`…/${basename(each)}`)]));
  if (basename(homedir())) shorter.set(spell(homedir()), "~");
  for (const { session } of view.seats) if (session) shorter.set(spell(session), "…");

  const longestFirst = [...shorter.keys()].sort((a, b) => b.length - a.length);
  const literals = longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&"));
  // A short path such as /app must not match within src/app or /apple, nor a closing tag.
  const pattern = new RegExp(`(?<![\\w<…])(?:${literals.join("|") || "(?!)"})(?![\\w-])`, "g");
  return (text) => text.replace(pattern, (found) => shorter.get(found) ?? found);
}
