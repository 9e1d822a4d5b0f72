import { existsSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine, printable } from "../base/text.ts";
import { findLog, type Glance, glance, listLogs, meetingsFolder } from "../log/folder.ts";

export const print = (text: string): void => console.log(printable(text));

/** The nearest folder, from here up, in which a meeting was called. */
export function projectFolder(from = process.cwd()): string {
  if (existsSync(meetingsFolder(from))) return from;
  return dirname(from) === from ? process.cwd() : projectFolder(dirname(from));
}

/** The log that the person named, or else the latest here that suits. */
export function chooseLog(name: string | undefined, suits: (meeting: Glance) => boolean = () => true): string {
  if (name) return findLog(existsSync(name) ? process.cwd() : projectFolder(), name);
  const logs = listLogs(projectFolder());
  const path = logs.find((log) => suits(glance(log))) ?? logs[0];
  if (!path)
    throw new Refusal("No meeting was called in this folder. Give a log's path, or run this where it was called.");
  return path;
}

/** `discuss list` */
export function list({ json }: { json?: boolean }): void {
  const meetings = listLogs(projectFolder()).map(glance);
  if (json) console.log(JSON.stringify(meetings, null, 2));
  else
    print(
      meetings.map(describe).join("\n") ||
        "No meeting was called in this folder yet. Start one with /discuss or discuss run.",
    );
}

export function describe({ path, topic, seats, rounds, outcome, problem }: Glance): string {
  const state = `${outcome ?? "Open"} · ${rounds} round${rounds === 1 ? "" : "s"} · ${seats.map(({ name }) => name).join(", ")}`;
  return [
    oneLine(basename(path), 300),
    ...(problem ? [problem] : [topic, state]).map((line) => `  ${oneLine(line, 300)}`),
  ].join("\n");
}
