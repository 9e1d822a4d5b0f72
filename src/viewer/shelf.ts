import { existsSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { listLogs, meetingsFolder } from "../meeting/index.ts";

/** The logs that one token opens: a project's meetings, and the one that was named. */
export interface Shelf {
  project: string;
  named?: string;
}

/** Last changed first. A link that leads out of the meetings folder is not one of its logs. */
export function logsOn({ project }: Shelf, most?: number): string[] {
  const logs = listLogs(project, most);
  const folder = logs.length ? realpathSync(meetingsFolder(project)) : "";
  return logs.filter((log) => existsSync(log) && dirname(realpathSync(log)) === folder);
}

/** A name from the page is only ever compared, never made into a path. */
export function pathOn(shelf: Shelf, name: string): string {
  if (shelf.named && basename(shelf.named) === name) return shelf.named;
  const path = logsOn(shelf).find((log) => basename(log) === name);
  if (!path)
    throw new Refusal(`There is no log ${oneLine(name)} among this project's meetings. Pick one from the list.`);
  return path;
}
