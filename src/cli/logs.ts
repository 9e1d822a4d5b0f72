import { basename, dirname } from "node:path";
import { count, oneLine, printable } from "../base/text.ts";
import { type Glance, meetingsFolder, meetingsMeant, projectFolder } from "../meeting/index.ts";

export const print = (text: string): void => console.log(printable(text));

/** `discuss list` */
export function list({ json }: { json?: boolean }): void {
  const meetings = meetingsMeant();
  const none = "No meeting was called in this folder yet. Start one with /discuss or discuss run.";
  if (json) console.log(JSON.stringify(meetings, null, 2));
  else print(describeAll(meetings) || none);
}

/** A log that is in another project is shown by its path. */
export function describeAll(meetings: Glance[]): string {
  const here = meetingsFolder(projectFolder());
  const nameOf = (path: string) => (dirname(path) === here ? basename(path) : path);
  return meetings.map((meeting) => describe(nameOf(meeting.path), meeting)).join("\n");
}

function describe(name: string, { topic, seats, rounds, outcome, problem, deleted }: Glance): string {
  const state = `${outcome ?? "Open"} · ${count(rounds, "round")} · ${seats.map(({ name }) => name).join(", ")}`;
  const lines = problem ? [problem] : [topic, state];
  if (deleted) lines.push("Deleted. Name it to any command to put it back, or to discuss delete to remove its copy.");
  return [oneLine(name, 1000), ...lines.map((line) => `  ${oneLine(line, 300)}`)].join("\n");
}
