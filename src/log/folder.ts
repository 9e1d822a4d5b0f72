// The meetings that were called in one folder: the logs that are there, and those that can be put back.
import { closeSync, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { isFolder } from "../base/paths.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { allCards, type Card, keepDeleted, readCard, realPathOf } from "./cards.ts";
import { meetingsFolder, putBack } from "./create.ts";
import { stampOf } from "./file.ts";
import { blankGlance, type Glance, latestFirst } from "./glance.ts";
import { Log } from "./log.ts";

export { meetingsFolder } from "./create.ts";
export type { Glance } from "./glance.ts";

/** The log that a path or a file name means in a project, whether it is there or deleted. */
export function logNamed(project: string, name: string): string | undefined {
  const folder = meetingsFolder(project);
  const paths = [resolve(folder, name), resolve(folder, `${name}.md`), resolve(project, name)];
  return paths.find(existsSync) ?? paths.find((path) => glance(path).deleted);
}

/** As `logNamed`, but a deleted log is put back. */
export function findLog(project: string, name: string): string {
  const path = logNamed(project, name);
  if (path && (existsSync(path) || putBack(path))) return path;
  throw new Refusal(`There is no log ${name} in ${meetingsFolder(project)}. Give a log's path or file name.`);
}

export const glance = (path: string): Glance => glanceFrom(path, readCard(path));

/** From its card, unless the log has changed since. Then the log is opened, which also sees to its copy. */
export function glanceFrom(path: string, card?: Card): Glance {
  const known = { ...(card?.glance ?? blankGlance(path)), path };
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats && stampOf(stats) === card?.stamp) return known;
    if (!stats && card && keepDeleted(card)) return { ...known, deleted: true };
    return Log.glanceAt(path);
  } catch (error) {
    // The day in its name is all that places a log which has never been read.
    const heldAt = known.heldAt || Date.parse(basename(path).slice(0, 10)) || 0;
    return { ...known, heldAt, problem: messageOf(error) };
  }
}

/** Whether a file that has no card is a log, even a damaged one, and not some other markdown. */
function looksLikeLog(path: string): boolean {
  let fd: number | undefined;
  try {
    if (!statSync(path).isFile()) return false;
    fd = openSync(path, "r");
    const start = Buffer.alloc(4096);
    readSync(fd, start);
    return /^(?:discuss: *\d|<!-- discuss \{)/m.test(start.toString("latin1").replaceAll("\0", ""));
  } catch {
    return false;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** The cards of the logs in a folder, by file name, latest first. */
function cardsIn(folder: string): Map<string, Card> {
  const start = realPathOf(folder) + sep;
  const cards = new Map<string, Card>();
  for (const card of allCards()) {
    const { path } = card.glance;
    if (path.startsWith(start) && !path.includes(sep, start.length)) cards.set(path.slice(start.length), card);
  }
  return cards;
}

/** Whether there is anything to show for it: a card can outlast both its log and its copy. */
export const isListed = ({ path, problem }: Glance): boolean => !problem || existsSync(path);

/** Latest first, with the deleted ones. With `most`, the logs of earlier meetings are not looked at. */
export function meetingsCalledIn(project: string, most = Number.POSITIVE_INFINITY): Glance[] {
  const folder = meetingsFolder(project);
  const cards = cardsIn(folder);
  const names = isFolder(folder) ? readdirSync(folder) : [];
  const unknown = names.filter((name) => name.endsWith(".md") && !cards.has(name)).map((name) => join(folder, name));
  const found = unknown.filter(looksLikeLog).map(glance);
  let present = 0;
  for (const [name, card] of cards) {
    if (present >= most) break;
    const meeting = glanceFrom(join(folder, name), card);
    if (isListed(meeting)) found.push(meeting);
    if (isListed(meeting) && !meeting.deleted) present++;
  }
  return found.sort(latestFirst);
}

/** The paths of a project's logs, latest first. */
export function listLogs(project: string, most?: number): string[] {
  const present = meetingsCalledIn(project, most).filter(({ deleted }) => !deleted);
  return present.slice(0, most).map(({ path }) => path);
}
