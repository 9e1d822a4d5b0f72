// The index of meetings. Each log has a private folder in the user's state, with its copy and a card that describes it.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, statSync, utimesSync } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import writeAtomically from "write-file-atomic";
import { jsonOf } from "../base/json.ts";
import { realOrSame } from "../base/paths.ts";
import { statePath } from "../base/state.ts";
import { stampOf } from "./file.ts";
import { type Glance, latestFirst } from "./glance.ts";

const DAYS_KEPT = 30;
export const CARD = "card.json";
export const COPY = "copy.jsonl";

export interface Card {
  /** Its path is the log's real one. */
  glance: Glance;
  /** The state of the log's file that the card describes. Empty while that file is due to be mended. */
  stamp: string;
  /** Tells the log's file from any other, and stays the same when it is moved. */
  fileId?: string;
  /** The user has added to this meeting. Any other log may have come with a cloned repository. */
  isOwn?: boolean;
  /** When the log was first found missing. */
  deletedAt?: number;
}

/** As `realOrSame`, also where the file and some of its folders are gone. */
export function realPathOf(path: string): string {
  const isEnd = existsSync(path) || dirname(path) === path;
  return isEnd ? realOrSame(path) : join(realPathOf(dirname(resolve(path))), basename(path));
}

const indexFolder = (): string => statePath("meetings");

/** It goes by the log's path and not by its id, which any file can claim. */
export const privateFolder = (log: string): string =>
  join(indexFolder(), createHash("sha256").update(realPathOf(log)).digest("hex").slice(0, 32));

function cardIn(folder: string): Card | undefined {
  try {
    const card = jsonOf<Card>(readFileSync(folder + sep + CARD, "utf8"));
    return card?.glance?.path ? card : undefined;
  } catch {
    return undefined;
  }
}

export const readCard = (log: string): Card | undefined => cardIn(privateFolder(log));

export function writeCard(card: Card): void {
  const path = join(privateFolder(card.glance.path), CARD);
  writeAtomically.sync(path, JSON.stringify(card), { mode: 0o600, fsync: false });
  // Tells every process that the cards which it has read are out of date.
  utimesSync(indexFolder(), new Date(), new Date());
}

/** Removes a log's copy and its card. */
export function forget(log: string): void {
  const folder = privateFolder(log);
  if (existsSync(folder)) rmSync(folder, { recursive: true, force: true });
}

/** Two changes within this time can leave a folder with the same stamp. */
const CLOCK_STEP_MS = 20;

let lastRead = { folder: "", stamp: "", at: 0, cards: [] as Card[] };

/** Every card, latest first. They are read again only if one has changed, and the last reading is that old. */
export function allCards(maxAgeMs = 0): readonly Card[] {
  const folder = indexFolder();
  const at = Date.now();
  if (folder === lastRead.folder && Math.abs(at - lastRead.at) < maxAgeMs) return lastRead.cards;
  try {
    const stats = statSync(folder);
    if (folder === lastRead.folder && stampOf(stats) === lastRead.stamp) return lastRead.cards;
    const cards = readdirSync(folder).flatMap((name) => cardIn(folder + sep + name) ?? []);
    cards.sort((a, b) => latestFirst(a.glance, b.glance));
    lastRead = { folder, stamp: at - stats.ctimeMs > CLOCK_STEP_MS ? stampOf(stats) : "", at, cards };
    return cards;
  } catch {
    return [];
  }
}

/** For a card whose log is missing: starts its days, or ends them. Returns whether the log can still be put back. */
export function keepDeleted(card: Card): boolean {
  const { glance, deletedAt } = card;
  const isExpired = deletedAt !== undefined && Date.now() - deletedAt > DAYS_KEPT * 24 * 60 * 60_000;
  const isKept = !isExpired && existsSync(join(privateFolder(glance.path), COPY));
  try {
    if (!isKept) forget(glance.path);
    else if (!deletedAt) writeCard({ ...card, stamp: "", deletedAt: Date.now() });
  } catch {
    // The state folder is read-only here. Another process will do it.
  }
  return isKept;
}

/** Sees to the deleted logs of every project, since some projects are never looked at again. */
export function expireDeleted(): void {
  for (const card of allCards()) if (!existsSync(card.glance.path)) keepDeleted(card);
}
