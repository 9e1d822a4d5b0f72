import { basename } from "node:path";
import { isFolder, realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { type LoadedSeatFile, loadSeatFile, projectOf } from "./find-files.ts";
import { locateSeat } from "./locate.ts";
import { findSeat } from "./names.ts";
import { type Candidate, chosenName } from "./naming.ts";
import { pathFrom, realFolder, shown } from "./paths.ts";
import type { Place } from "./place.ts";
import { commitAt, splitRef } from "./ref.ts";
import { checkSettings, withoutBlanks } from "./settings.ts";

export const folderSeat = (path: string, name = basename(path)): Candidate => ({
  name,
  workspace: realFolder(name, path),
});

export async function refSeat(folder: string, ref: string, name = `${basename(folder)}@${ref}`): Promise<Candidate> {
  const workspace = realFolder(name, folder);
  return { name, workspace, ref, commit: await commitAt(name, workspace, ref) };
}

/** A seat file's `workspace`, which may have a ref after it. */
async function workspaceOf(name: string, written: string, project: string): Promise<Candidate> {
  const at = splitRef(written, (path) => pathFrom(project, path));
  return at ? refSeat(at.folder, at.ref, name) : folderSeat(pathFrom(project, written), name);
}

export async function findPeer(name: string, place: Place): Promise<string | undefined> {
  const peers = (await place.peers()).map((peer) => ({ name: peer }));
  return findSeat(peers, name)?.name;
}

export async function peerSeat(name: string, place: Place, source = `Seat "${shown(name)}"`): Promise<Candidate> {
  const peer = await findPeer(name, place);
  if (peer) return { name: peer, peer };
  const peers = shown((await place.peers()).join(", ")) || "none";
  throw new Refusal(
    `${source}: you have no peer named "${shown(name)}" (you have: ${peers}). Add one with discuss pod trust.`,
  );
}

export async function sessionSeat(id: string, place: Place): Promise<Candidate> {
  const who = `Seat "session:${shown(id)}"`;
  checkSettings({ session: id }, who);
  const sessions = await place.sessions();
  const session = sessions.find((open) => open.id === id);
  if (session) return { ...folderSeat(session.cwd), session: id };
  const open = shown(sessions.map((other) => `session:${other.id} in ${other.cwd}`).join(", ")) || "none";
  throw new Refusal(`${who}: no such Claude Code session is open (open now: ${open}). Name one, or its folder.`);
}

export async function fileSeat(file: LoadedSeatFile, place: Place, notes: string[]): Promise<Candidate> {
  const { name, path, workspace, agent, model, foreignModel, foreignAgent, peer } = file;
  const source = `Seat "${name}" in ${shown(path)}`;
  if (peer && workspace) throw new Refusal(`${source} has both a peer and a workspace. Remove one of them.`);
  if (foreignModel) notes.push(`${source}: "${foreignModel}" is no model id, so the agent's default model is used.`);
  if (foreignAgent) notes.push(`${source}: "${foreignAgent}" is none of your agents, so the default one is used.`);
  return withoutBlanks({
    ...(workspace && (await workspaceOf(name, workspace, projectOf(path, place.cwd)))),
    name,
    chosen: true,
    file: realOrSame(path),
    agent,
    model,
    peer: peer && (await peerSeat(peer, place, source)).peer,
  });
}

/** A seat of the last meeting, found afresh: its log says only where to look. */
export async function knownSeat(seat: Seat, place: Place, notes: string[]): Promise<Candidate> {
  const name = chosenName(seat.name, "The last meeting");
  const { file, peer, session, workspace, ref } = seat;
  if (file) return fileSeat(loadSeatFile(pathFrom(place.cwd, file), name), place, notes);
  if (peer) return { ...(await peerSeat(peer, place)), name };
  if (!workspace) throw new Refusal(`Seat "${name}" of the last meeting has no folder or file. Name one for it.`);
  if (session) notes.push(`"${name}" is seated as a folder. To fork a session again, name it as session:<id>.`);
  const hint = pathFrom(place.cwd, workspace);
  const folder = isFolder(hint) ? hint : ((await locateSeat(seat, place.cwd)) ?? hint);
  return ref ? refSeat(folder, ref, name) : folderSeat(folder, name);
}
