// Which meeting a command means. Every command and the viewer choose here.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { isFolder, upFrom } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { findLog, type Glance, glance, listLogs, meetingsFolder } from "./folder.ts";

/** The nearest folder, from this one up, in which a meeting was called. */
export const projectFolder = (from = process.cwd()): string =>
  upFrom(from).find((folder) => existsSync(meetingsFolder(folder))) ?? from;

/** The meetings that a command's log argument can mean, latest first. Each is read only when it is reached. */
export function* meetingsMeant(name?: string): Generator<Glance> {
  if (name && !isFolder(name)) yield glance(findLog(existsSync(name) ? process.cwd() : projectFolder(), name));
  else for (const path of listLogs(projectFolder(resolve(name ?? "")))) yield glance(path);
}

/** The latest of those meetings that suits, or else the latest. */
export function pickLog(name: string | undefined, suits: (meeting: Glance) => boolean = () => true): string {
  let latest: string | undefined;
  for (const meeting of meetingsMeant(name)) {
    if (suits(meeting)) return meeting.path;
    latest ??= meeting.path;
  }
  if (latest) return latest;
  throw new Refusal(
    `No meeting was called in ${name || "this folder"}. Add the folder where it was called, or its log's path, to the command.`,
  );
}
