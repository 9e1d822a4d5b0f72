import { basename } from "node:path";
import { count, oneLine, printable } from "../base/text.ts";
import { type Glance, meetingsMeant } from "../meeting/index.ts";

export const print = (text: string): void => console.log(printable(text));

/** `discuss list` */
export function list({ json }: { json?: boolean }): void {
  const meetings = [...meetingsMeant()];
  const none = "No meeting was called in this folder yet. Start one with /discuss or discuss run.";
  if (json) console.log(JSON.stringify(meetings, null, 2));
  else print(meetings.map(describe).join("\n") || none);
}

export function describe({ path, topic, seats, rounds, outcome, problem }: Glance): string {
  const state = `${outcome ?? "Open"} · ${count(rounds, "round")} · ${seats.map(({ name }) => name).join(", ")}`;
  const lines = problem ? [problem] : [topic, state];
  return [oneLine(basename(path), 300), ...lines.map((line) => `  ${oneLine(line, 300)}`)].join("\n");
}
