import { existsSync, realpathSync } from "node:fs";
import { basename, dirname } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { listLogs, meetingsFolder } from "../meeting/index.ts";

/** The logs that one token opens: a project's meetings, and the one that was named. */
export interface Scope {
  project: string;
  named?: string;
}

/** Last changed first. A link that leads out of the meetings folder is not one of its logs. */
export function logsIn({ project }: Scope, most?: number): string[] {
  const logs = listLogs(project, most);
  const folder = logs.length ? realpathSync(meetingsFolder(project)) : "";
  return logs.filter((log) => existsSync(log) && dirname(realpathSync(log)) === folder);
}

/** A name from the page is only ever compared, never made into a path. */
export function pathIn(scope: Scope, name: string): string {
  if (scope.named && basename(scope.named) === name) return scope.named;
  const path = logsIn(scope).find((log) => basename(log) === name);
  if (!path)
    throw new Refusal(`There is no log ${oneLine(name)} among this project's meetings. Pick one from the list.`);
  return path;
}
