// An inbox keeps every message, so the user's config remembers which log each conversation went to. Deleting a log, or
// attending from another folder, then pays for nothing again.
import { readConfigFile, writeConfigFile } from "../../base/config.ts";
import { digest } from "../../base/text.ts";
import type { Peer } from "../client/peers.ts";

export interface Record {
  log: string;
  chaired: boolean;
  /** Set where this side speaks first. */
  opened?: boolean;
  /** The `n` of the last reply or failure that has been dealt with. */
  sent: number;
  /** A plain bot's messages from before this conversation. */
  earlier?: string[];
}

/** A plain bot names no meeting, so there is one conversation with it at a time. */
export const PLAIN = "plain";

export const conversationId = ({ inbox, key }: Peer, meeting: string): string =>
  `${digest(key ?? inbox)}${digest(meeting)}`;

export const readRecord = (id: string): Record | undefined => readConfigFile(`pods/conversations/${id}.json`);

export const saveRecord = (id: string, record: Record): void =>
  writeConfigFile(`pods/conversations/${id}.json`, record);
