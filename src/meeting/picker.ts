// Which meeting a command means. Every command and the viewer choose here.
import { existsSync } from "node:fs";
import { basename, join, resolve, sep } from "node:path";
import { contains, isFolder, realOrSame, upFrom } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { allCards, expireDeleted, realPathOf } from "../log/cards.ts";
import { calledIn, meetingsFolder } from "../log/create.ts";
import type { Seat } from "../log/entry.ts";
import { findLog, glance, glanceFrom, isListed, logNamed, meetingsCalledIn } from "../log/folder.ts";
import { type Glance, latestFirst } from "../log/glance.ts";
import type { RepositoryId } from "../log/seat.ts";
import { sameProject, sameRepository } from "../seats/identity.ts";
import { remoteAddress } from "../seats/remote.ts";
import { gitSync, repositoryOf } from "../workspace/git.ts";

/** The nearest folder, from this one up, in which a meeting was called. */
export const projectFolder = (from = process.cwd()): string =>
  upFrom(from).find((folder) => existsSync(meetingsFolder(folder))) ?? from;

/** Whether one of two real paths is the other, or lies in it. */
const overlap = (a: string, b: string): boolean => isWithin(a, b) || isWithin(b, a);

const isWithin = (folder: string, path: string): boolean =>
  path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);

/** A log that the user never added to could name any seat, so it is found only from the folder that holds it. */
function ownMeetings(isWanted: (meeting: Glance) => boolean): Glance[] {
  const cards = allCards().filter((card) => card.isOwn && isWanted(card.glance));
  return cards.map((card) => glanceFrom(card.glance.path, card)).filter(isListed);
}

const identities = new Map<string, RepositoryId>();

/** As `identify`, but the history, which may be long, is walked only where there is no origin to go by. */
function quickIdentity(top: string): RepositoryId {
  let identity = identities.get(top);
  if (!identity) {
    const remote = remoteAddress(gitSync(top, "config", "remote.origin.url") ?? "");
    const firstCommit = remote
      ? undefined
      : gitSync(top, "rev-list", "--first-parent", "--max-parents=0", "HEAD", "--");
    identity = { remote, firstCommit, subfolder: "" };
    identities.set(top, identity);
  }
  return identity;
}

/** Whether a seat's folder is in or around this one, in the clone that sat or in another. */
function sitsAt(folder: string, top: string | undefined, { workspace, repository }: Seat): boolean {
  if (workspace !== undefined && overlap(folder, workspace)) return true;
  if (!top || !repository) return false;
  return sameRepository(repository, quickIdentity(top)) && overlap(folder, join(top, repository.subfolder));
}

/** The meetings that were called in, around or below a folder, or had a seat there. */
function meetingsAround(folder: string): Glance[] {
  expireDeleted();
  const project = projectFolder(folder);
  const called = meetingsCalledIn(project);
  const repository = repositoryOf(folder);
  const top = repository ?? project;
  const sitsHere = (seat: Seat) => sitsAt(folder, repository, seat);
  const isCalledHere = (place: string) => isWithin(top, place) && overlap(folder, place);
  const isHere = ({ path, seats }: Glance) => isCalledHere(calledIn(path)) || seats.some(sitsHere);

  const listed = realPathOf(meetingsFolder(project)) + sep;
  const elsewhere = ownMeetings((meeting) => !meeting.path.startsWith(listed) && isHere(meeting));
  // A meeting that was called above this repository, and did not seat it, is meant only if there is no other.
  const near = contains(top, project) ? called : called.filter(isHere);
  const found = [...near, ...elsewhere].sort(latestFirst);
  return found.some(({ deleted }) => !deleted) ? found : [...called, ...elsewhere].sort(latestFirst);
}

/** The meeting that a path or a file name means. A deleted log stays deleted. */
export function meetingNamed(name: string): Glance {
  const path = logNamed(process.cwd(), name) ?? logNamed(projectFolder(), name);
  if (path) return glance(path);
  const isNamed = ({ path }: Glance) => [name, `${name}.md`].includes(basename(path));
  const [found, ...others] = meetingsAround(realOrSame(".")).filter(isNamed);
  if (!found) throw new Refusal(`There is no log ${name} here. Give a log's path, or a name that discuss list shows.`);
  if (!others.length) return found;
  const paths = [found, ...others].map(({ path }) => path).join("\n");
  throw new Refusal(`Several logs are named ${name}. Give one of these paths:\n${paths}`);
}

/** The meetings that a command's log argument can mean, latest first. A deleted log that it names is put back. */
export function meetingsMeant(name?: string): Glance[] {
  if (!name || isFolder(name)) return meetingsAround(realOrSame(resolve(name ?? "")));
  const meeting = meetingNamed(name);
  return [meeting.deleted ? glance(findLog(".", meeting.path)) : meeting];
}

/** The latest of those meetings that suits, or else the latest. */
export function pickLog(name: string | undefined, suits: (meeting: Glance) => boolean = () => true): string {
  const meetings = meetingsMeant(name);
  const picked = meetings.find(suits) ?? meetings[0];
  if (picked && !picked.deleted) return picked.path;
  // To pass over it in silence would hand out an older plan as the current one.
  if (picked) {
    throw new Refusal(
      `The log of the latest meeting was deleted: ${picked.path}\nAdd that path to the command to put it back, or remove its copy with discuss delete.`,
    );
  }
  throw new Refusal(
    `No meeting was called in ${name || "this folder"}. Add the folder where it was called, or its log's path, to the command.`,
  );
}

/** The user's meetings in which that project sat, latest first. Their logs are there, and can be read. */
export function meetingsOf(seat: Seat): Glance[] {
  const meetings = ownMeetings(({ seats }) => seats.some((other) => sameProject(seat, other)));
  return meetings.filter(({ deleted, problem }) => !deleted && !problem).sort(latestFirst);
}
