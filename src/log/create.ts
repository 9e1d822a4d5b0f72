// Makes a log's file: for a new meeting, or in place of one that was deleted.
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, sep } from "node:path";
import { codeOf } from "../base/refusal.ts";
import { readCard } from "./cards.ts";
import { Copy } from "./copy.ts";
import { unwritable } from "./file.ts";
import { formatLog } from "./whole.ts";

export const meetingsFolder = (project: string): string => join(project, ".discuss", "meetings");

/** The folder in which a log's meeting was called. For a log that is kept elsewhere, the folder that holds it. */
export function calledIn(log: string): string {
  const folder = dirname(log);
  return folder.endsWith(sep + meetingsFolder("")) ? dirname(dirname(folder)) : folder;
}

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

function createFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  createExclusively(join(folder, ".gitignore"), "*\n");
  // Keeps Prettier from rewriting a log when the person saves it.
  createExclusively(join(folder, ".prettierrc"), '{ "requirePragma": true }\n');
}

export function createLogFile(folder: string, topic: string, text: string): string {
  createFolder(folder);
  const now = new Date();
  const date = new Date(now.getTime() - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  const words = (topic.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? ["meeting"]).slice(0, 8).join("-");
  const name = `${date}-${[...words].slice(0, 50).join("").replace(/-$/, "")}`;
  for (let i = 1; ; i++) {
    const path = join(folder, `${name}${i > 1 ? `-${i}` : ""}.md`);
    // A deleted log keeps its name for as long as it can be put back.
    if (!readCard(path) && createExclusively(path, text)) return path;
  }
}

/** Writes a deleted log again from its copy. False where there is no copy. */
export function putBack(path: string): boolean {
  const kept = new Copy(path).read();
  if (!kept) return false;
  try {
    if (calledIn(path) === dirname(path)) mkdirSync(dirname(path), { recursive: true });
    else createFolder(dirname(path));
    createExclusively(path, formatLog(kept.header, kept.entries));
    return existsSync(path);
  } catch (error) {
    throw unwritable(path, error);
  }
}
