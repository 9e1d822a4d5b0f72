// A seat's path is only a hint: the project may have moved, and the log may be a colleague's.
import { existsSync } from "node:fs";
import { basename, isAbsolute, join } from "node:path";
import { contains, isFolder, realOrSame, upFrom } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { RepositoryId, Seat } from "../log/seat.ts";
import { repositoryOf } from "../workspace/git.ts";
import { allSeatFiles } from "./find-files.ts";
import { identify, mayBeCloneOf, sameRepository } from "./identity.ts";
import { findSeat } from "./names.ts";
import { foldersBeside, isRepository, repositoriesInside } from "./nearby.ts";
import { pathFrom, realFolder, shown } from "./paths.ts";
import { remoteName } from "./remote.ts";

/** Folders by seat name, from `Name=path`. */
export type Overrides = Record<string, string>;

/** How many repositories git is asked about at once. */
const BATCH = 8;

/** The last part of a path from any system. */
const lastPart = (path: string): string => path.split(/[/\\]/).findLast(Boolean) ?? "";

/** The seat's own folder in a clone of its repository. */
function subfolderIn(top: string, { subfolder }: RepositoryId): string | undefined {
  const folder = realOrSame(join(top, subfolder));
  return isFolder(folder) && contains(top, folder) ? folder : undefined;
}

const hintOf = ({ workspace }: Seat): string | undefined =>
  workspace && isAbsolute(workspace) && isFolder(workspace) ? realOrSame(workspace) : undefined;

/** Looks for seats around one working folder, and asks git about each repository at most once. */
class Finder {
  readonly #cwd: string;
  readonly #inside: string[];
  readonly #beside: string[];
  readonly #identities = new Map<string, Promise<RepositoryId | undefined>>();

  constructor(cwd: string) {
    this.#cwd = cwd;
    this.#inside = repositoriesInside(cwd);
    this.#beside = foldersBeside(cwd);
  }

  #identify(top: string): Promise<RepositoryId | undefined> {
    if (!this.#identities.has(top)) this.#identities.set(top, identify(top));
    return this.#identities.get(top) as Promise<RepositoryId | undefined>;
  }

  /** The working folder's repository, then those inside and beside it, the hinted one and its namesakes first. */
  #clones(seat: Seat, wanted: RepositoryId): string[] {
    const hint = hintOf(seat);
    const hinted = hint && repositoryOf(hint);
    const names = [lastPart(seat.workspace ?? "").toLowerCase(), remoteName(wanted.remote ?? "")];
    const rank = (top: string) => Number(top !== hinted) + Number(!names.includes(basename(top).toLowerCase()));
    const own = repositoryOf(this.#cwd);
    const nearby = [this.#inside, this.#beside].flatMap((all) =>
      all.filter(isRepository).sort((a, b) => rank(a) - rank(b)),
    );
    return (own ? [own, ...nearby] : nearby).filter((top) => mayBeCloneOf(top, wanted));
  }

  /** `taken` are the folders of the other seats, which may be clones of the same repository. */
  async byRepository(seat: Seat, wanted: RepositoryId, taken: (string | undefined)[]): Promise<string | undefined> {
    const hint = hintOf(seat);
    const clones = this.#clones(seat, wanted).flatMap((top) => {
      const folder = subfolderIn(top, wanted);
      return folder && (folder === hint || !taken.includes(folder)) ? [{ top, folder }] : [];
    });
    // The first two are nearly always enough.
    for (let size = 2; clones.length > 0; size = BATCH) {
      const batch = clones.splice(0, size);
      const identities = await Promise.all(batch.map(({ top }) => this.#identify(top)));
      const match = batch[identities.findIndex((found) => found && sameRepository(wanted, found))];
      if (match) return match.folder;
    }
    // The hint stands unless another project has plainly taken its place. A remote can be renamed or removed.
    const there = hint && (await identify(hint));
    if (!there || sameRepository(wanted, there)) return hint;
    const isOther = there.firstCommit && wanted.firstCommit ? there.firstCommit !== wanted.firstCommit : there.remote;
    return isOther ? undefined : hint;
  }

  /** With only a path to go by, the path is better evidence than its last part. */
  byName(seat: Seat): string | undefined {
    const name = lastPart(seat.workspace ?? "");
    const own = upFrom(this.#cwd).filter((folder) => contains(repositoryOf(this.#cwd) ?? this.#cwd, folder));
    const folders = [...own, join(this.#cwd, name), ...this.#inside, ...this.#beside];
    return hintOf(seat) ?? folders.find((folder) => basename(folder) === name && isFolder(folder));
  }
}

function overridden(seat: Seat, path: string, cwd: string): string {
  const folder = realFolder(seat.name, pathFrom(cwd, path));
  // For a package of a monorepo, the path of the clone is enough.
  return (seat.repository && isRepository(folder) && subfolderIn(folder, seat.repository)) || folder;
}

/**
 * The folder where each seat is now: by `Name=path`, else the working folder, else one inside or beside it, else the
 * hinted path. Undefined for a seat that has none, or is not found. Reading any of them still needs approval.
 */
export async function locateSeats(
  seats: Seat[],
  cwd: string,
  overrides: Overrides = {},
): Promise<(string | undefined)[]> {
  const given = new Map<Seat, string>();
  for (const [name, path] of Object.entries(overrides)) {
    const seat = findSeat(seats, name);
    if (seat?.workspace) given.set(seat, overridden(seat, path, cwd));
    else {
      const names = seats.flatMap((other) => (other.workspace ? other.name : [])).join(", ");
      throw new Refusal(`No seat with a folder is named "${shown(name)}". Name one of: ${shown(names)}.`);
    }
  }
  const finder = new Finder(realOrSame(cwd));
  const taken = seats.map(hintOf);
  return Promise.all(
    seats.map((seat) => {
      if (!seat.workspace || given.has(seat)) return given.get(seat);
      return seat.repository ? finder.byRepository(seat, seat.repository, taken) : finder.byName(seat);
    }),
  );
}

/** `locateSeats` for one seat. Overrides for other seats are passed over. */
export async function locateSeat(seat: Seat, cwd: string, overrides: Overrides = {}): Promise<string | undefined> {
  const own = Object.entries(overrides).filter(([name]) => findSeat([seat], name));
  return (await locateSeats([seat], cwd, Object.fromEntries(own)))[0];
}

/** Where a seat's persona is now: at its path, else in the seat file here that has the seat's name. */
export async function locateSeatFile({ name, file }: Seat, cwd: string): Promise<string | undefined> {
  if (!file || existsSync(file)) return file;
  const files = await allSeatFiles(cwd, []);
  const found = files.find((other) => other === findSeat(files, name));
  return found && realOrSame(found.path);
}
