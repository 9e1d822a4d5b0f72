import { basename, dirname } from "node:path";
import { realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { digest, oneLine } from "../base/text.ts";
import { type Glance, meetingsFolder, meetingsMeant, projectFolder } from "../meeting/index.ts";

/** The logs that one token opens: those that a command would find from a folder, and the one that was named. */
export interface Scope {
  folder: string;
  named?: string;
}

/** Latest first. A link that leads out of its folder is not one of them. */
export function meetingsIn({ folder }: Scope, most?: number): Glance[] {
  const present = meetingsMeant(folder).filter(({ deleted }) => !deleted);
  return present.slice(0, most).filter(({ path }) => dirname(realOrSame(path)) === realOrSame(dirname(path)));
}

/** What a page calls a log: its file name, with a digest where it lies in another project and so may share that. */
export function namer({ folder }: Scope): (log: string) => string {
  const own = realOrSame(meetingsFolder(projectFolder(folder)));
  return (log) => basename(log) + (realOrSame(dirname(log)) === own ? "" : `~${digest(realOrSame(log))}`);
}

/** A name from the page is only ever compared, never made into a path. */
export function pathIn(scope: Scope, name: string): string {
  const nameOf = namer(scope);
  if (scope.named && nameOf(scope.named) === name) return scope.named;
  const found = meetingsIn(scope).find(({ path }) => nameOf(path) === name);
  if (found) return found.path;
  throw new Refusal(`There is no log ${oneLine(name)} among this project's meetings. Pick one from the list.`);
}
