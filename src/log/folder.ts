import {
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { join, resolve } from "node:path";
import { codeOf, messageOf, Refusal } from "../base/refusal.ts";
import type { Seat } from "./entry.ts";
import { BOOKKEEPING, decode, parseHeader } from "./header.ts";

export const meetingsFolder = (project: string): string => join(project, ".discuss", "meetings");

function createExclusively(path: string, text: string): boolean {
  try {
    // A log quotes the code of several repositories, so it is the user's alone to read.
    writeFileSync(path, text, { flag: "wx", mode: 0o600 });
    return true;
  } catch (error) {
    if (codeOf(error) === "EEXIST") return false;
    rmSync(path, { force: true });
    throw error;
  }
}

export function createLogFile(folder: string, topic: string, text: string): string {
  mkdirSync(folder, { recursive: true });
  createExclusively(join(folder, ".gitignore"), "*\n");
  // Keeps Prettier from rewriting a log when the person saves it.
  createExclusively(join(folder, ".prettierrc"), '{ "requirePragma": true }\n');

  const now = new Date();
  const date = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const words = (topic.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["meeting"]).slice(0, 8).join("-");
  const name = `${date}-${[...words].slice(0, 50).join("").replace(/-$/, "")}`;
  for (let i = 1; ; i++) {
    const path = join(folder, `${name}${i > 1 ? `-${i}` : ""}.md`);
    if (createExclusively(path, text)) return path;
  }
}

/** The log that a path or a file name means. */
export function findLog(project: string, name: string): string {
  const folder = meetingsFolder(project);
  const path = [resolve(folder, name), resolve(folder, `${name}.md`), resolve(project, name)].find(existsSync);
  if (!path) throw new Refusal(`There is no log ${name} in ${folder}. Give a log's path or file name.`);
  return path;
}

/** A project's logs, last changed first. With `most`, only the latest days' logs are looked at. */
export function listLogs(project: string, most = Number.POSITIVE_INFINITY): string[] {
  const folder = meetingsFolder(project);
  if (!existsSync(folder)) return [];
  const names = readdirSync(folder).filter((name) => name.endsWith(".md"));
  const firstDay = names.length > most ? (names.sort().at(-most)?.slice(0, 10) ?? "") : "";
  return names
    .filter((name) => name >= firstDay)
    .map((name) => ({ path: join(folder, name), stats: statSync(join(folder, name), { throwIfNoEntry: false }) }))
    .filter(({ stats }) => stats?.isFile())
    .sort((a, b) => (b.stats?.mtimeMs ?? 0) - (a.stats?.mtimeMs ?? 0))
    .slice(0, most)
    .map(({ path }) => path);
}

export interface Glance {
  path: string;
  topic: string;
  seats: Seat[];
  changedAt: number;
  rounds: number;
  /** How it closed. A meeting without one is open. */
  outcome?: string;
  /** Why it cannot be read. */
  problem?: string;
}

/** A line's worth about a meeting, from the two ends of its log. */
export function glance(path: string): Glance {
  const found: Glance = { path, topic: "", seats: [], changedAt: 0, rounds: 0 };
  let fd: number | undefined;
  try {
    fd = openSync(path, "r");
    const { size, mtimeMs } = fstatSync(fd);
    const head = readAt(fd, 0, Math.min(size, 512 * 1024));
    const { topic, seats } = parseHeader(head, path).header;
    const tail = size > 512 * 1024 ? readAt(fd, Math.max(0, size - 2 ** 21), 2 ** 21) : head;
    const last = [...tail.matchAll(BOOKKEEPING)].findLast(([, json]) => json?.includes('"used":'));
    const { used = 0, outcome }: { used?: number; outcome?: string } = JSON.parse(last?.[1] ?? "{}");
    return { path, topic, seats, changedAt: mtimeMs, rounds: Number(used), outcome: outcome && String(outcome) };
  } catch (error) {
    return { ...found, problem: messageOf(error) };
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

function readAt(fd: number, position: number, length: number): string {
  const buffer = Buffer.allocUnsafe(length);
  return decode(buffer.subarray(0, readSync(fd, buffer, 0, length, position)));
}
