import { basename, join, relative, sep } from "node:path";
import { messageOf } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Seat } from "../log/entry.ts";
import { unapprovedFolders } from "./approved.ts";
import { codeWorkspaceSeats } from "./code-workspace.ts";
import { allSeatFiles, fewNotes, namesIn, orNote } from "./find-files.ts";
import type { Candidate } from "./naming.ts";
import { foldersBeside, isRepository, lastUsedFirst, packagesAround, repositoriesInside } from "./nearby.ts";
import { isCodeWorkspace, isPathLike, shown } from "./paths.ts";
import type { Place } from "./place.ts";
import { specReader } from "./spec.ts";

/** From each source, so that a hundred seat files do not hide the open sessions. */
const MOST_OFFERS = 16;

interface Offer {
  spec: string;
  about: string;
}

/** An offer before it has been tried. A seat's name is the shortest spec, where it leads to the same seat. */
interface Untried extends Offer {
  name?: string;
}

const identity = (seat?: Seat): string =>
  JSON.stringify([seat?.file, seat?.peer, seat?.session, seat?.workspace, seat?.ref]);

/** The shorter of the relative and the absolute path, in a form that cannot be taken for a name. */
function pathSpec(path: string, cwd: string): string {
  const way = relative(cwd, path) || ".";
  const written = isPathLike(way) ? way : `.${sep}${way}`;
  return written.length < path.length ? written : path;
}

async function offersBySource(place: Place, known: Seat[], notes: string[]): Promise<Record<string, Untried[]>> {
  const at = (path: string) => pathSpec(path, place.cwd);
  const folder = ({ name, workspace = "", ref }: Seat) => {
    const suffix = ref ? `@${ref}` : "";
    const needsName = name !== basename(workspace) + suffix && !name.includes("=") && !isPathLike(name);
    return `${needsName ? `${name}=` : ""}${at(workspace)}${suffix}`;
  };
  const specOf = (seat: Seat) => {
    if (seat.file) return at(seat.file);
    return seat.peer ? `peer:${seat.peer}` : folder(seat);
  };
  const folders = (paths: string[], about: string) => paths.map((path) => ({ spec: at(path), about }));

  const files = (await allSeatFiles(place.cwd, notes)).map(({ name, path, description }) => {
    // A project's seat file can be a link to any markdown file on the machine.
    const unapproved = unapprovedFolders([{ name, file: path }], place.roots);
    if (unapproved.length > 0) return { spec: at(path), about: "seat file in a folder that needs approval" };
    return { name, spec: at(path), about: description ? `seat file: ${description}` : "seat file" };
  });

  const listed: Untried[] = [];
  for (const name of namesIn(place.cwd, notes).filter((name) => isCodeWorkspace(name) && !name.startsWith("."))) {
    const seats = (await orNote(notes, () => codeWorkspaceSeats(join(place.cwd, name), notes))) ?? [];
    for (const seat of seats) listed.push({ spec: folder(seat), about: `folder in ${name}` });
  }

  const last = known.map((seat) => ({ name: seat.name, spec: specOf(seat), about: "seat of the last meeting" }));
  const sessions = await place.sessions();

  return {
    "seat files": files,
    "workspace folders": listed,
    "seats of the last meeting": last,
    "open folders": folders(place.roots, "folder open here"),
    projects: sessions.map(({ cwd }) => ({ spec: at(cwd), about: "folder with Claude Code open" })),
    sessions: sessions.map(({ id }) => ({
      spec: `session:${id}`,
      about: "fork of an open Claude Code session, with what it has learned",
    })),
    peers: (await place.peers()).map((name) => ({ name, spec: `peer:${name}`, about: "peer on another machine" })),
    packages: folders(packagesAround(place.cwd), "package of this repository"),
    "repositories inside": folders(lastUsedFirst(repositoriesInside(place.cwd)), "repository inside this folder"),
    "repositories beside": folders(
      lastUsedFirst(foldersBeside(place.cwd).filter(isRepository)),
      "repository beside this one",
    ),
  };
}

/** The seats that a meeting here could have. Each spec has been tried, so `resolveSeats` takes it. */
export async function offerSeats(place: Place, known: Seat[]): Promise<{ offers: Offer[]; notes: string[] }> {
  const notes: string[] = [];
  const orNone = (what: string) => (error: unknown) => {
    notes.push(`Left out: ${what}. ${shown(messageOf(error))}`);
    return [];
  };
  const [sessions, peers] = await Promise.all([
    place.sessions().catch(orNone("open sessions")),
    place.peers().catch(orNone("peers")),
  ]);
  // Asked once: listing the sessions starts a process.
  const here = { ...place, sessions: async () => sessions, peers: async () => peers };
  const read = specReader(here, known, []);
  const seatOf = async (spec: string, to: string[]): Promise<Candidate | undefined> =>
    (await orNote(to, () => read(spec)))?.[0];

  const offers = new Map<string, Offer>();
  for (const [source, untried] of Object.entries(await offersBySource(here, known, notes))) {
    if (untried.length > MOST_OFFERS) notes.unshift(`${untried.length - MOST_OFFERS} more ${source} are not listed.`);
    for (const { name, spec, about } of untried.slice(0, MOST_OFFERS)) {
      const seat = await seatOf(spec, notes);
      if (!seat || offers.has(identity(seat))) continue;
      const best = name && identity(await seatOf(name, [])) === identity(seat) ? name : spec;
      const where = seat.workspace && (best !== spec || seat.file || seat.session) ? `(${seat.workspace}) ` : "";
      if (best !== shown(best)) notes.push(`Left out: ${shown(best)}, whose path cannot be shown as it is.`);
      else offers.set(identity(seat), { spec: best, about: oneLine(`${where}${about}`) });
    }
  }
  return { offers: [...offers.values()], notes: fewNotes(notes) };
}
