// Every meeting asks for the peers' names, so this file loads nothing else of pods.
import { readConfigFile, writeConfigFile } from "../../base/config.ts";

/** Someone whose card the user has pinned. */
export interface Peer {
  name: string;
  inbox: string;
  /** Its Ed25519 public key. Without one it is a plain bot, whose unsigned messages give its name as their author. */
  key?: string;
  /** Replies from a workspace go to it without the user seeing them first. */
  unreviewed?: boolean;
}

const FILE = "pods/peers.json";

export const peers = (): Peer[] => readConfigFile<Peer[]>(FILE) ?? [];

export const savePeers = (all: Peer[]): void => writeConfigFile(FILE, all);

export const peerNames = (): string[] => peers().map(({ name }) => name);

export const foldName = (name: string): string => name.trim().normalize().toLowerCase();

export const peerNamed = (name: string): Peer | undefined =>
  peers().find((peer) => foldName(peer.name) === foldName(name));
