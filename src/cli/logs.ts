import { existsSync } from "node:fs";
import { basename, resolve } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { count, oneLine, printable } from "../base/text.ts";
import { findLog, type Glance, glance, listLogs, meetingsFolder } from "../log/folder.ts";
import { isFolder, upFrom } from "../seats/paths.ts";

export const print = (text: string): void => console.log(printable(text));

/** The nearest folder, from here up, in which a meeting was called. */
export const projectFolder = (from = process.cwd()): string =>
  upFrom(from).find((folder) => existsSync(meetingsFolder(folder))) ?? from;

/** The project whose meetings a command's log argument means. None where it names one log. */
export function projectNamed(name: string | undefined): string | undefined {
  if (!name) return projectFolder();
  return isFolder(name) ? projectFolder(resolve(name)) : undefined;
}

/** The log that the person named, or else the latest that suits, here or in the folder that they named. */
export function chooseLog(name: string | undefined, suits: (meeting: Glance) => boolean = () => true): string {
  const project = projectNamed(name);
  if (!project) return findLog(existsSync(name ?? "") ? process.cwd() : projectFolder(), name ?? "");
  const logs = listLogs(project);
  const path = logs.find((log) => suits(glance(log))) ?? logs[0];
  if (path) return path;
  throw new Refusal(
    `No meeting was called in ${name || "this folder"}. Add the folder where it was called, or its log's path, to the command.`,
  );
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
  const state = `${outcome ?? "Open"} · ${count(rounds, "round")} · ${seats.map(({ name }) => name).join(", ")}`;
  return [
    oneLine(basename(path), 300),
    ...(problem ? [problem] : [topic, state]).map((line) => `  ${oneLine(line, 300)}`),
  ].join("\n");
}
