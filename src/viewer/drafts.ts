// Unsent words are kept by the server: a restarted viewer has another port, and so none of the browser's storage.
import { mkdirSync, readFileSync, rmSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import writeAtomically from "write-file-atomic";
import * as z from "zod/mini";
import { digest } from "../base/text.ts";
import type { Draft } from "./protocol.ts";

export const draftSchema = z.object({ text: z.string(), answering: z.optional(z.int()) });

/** Not beside the log, where a cloned repository could put words in the box. */
const pathOf = (log: string): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "discuss", "drafts", digest(log));

export function readDraft(log: string): Draft | undefined {
  try {
    return draftSchema.parse(JSON.parse(readFileSync(pathOf(log), "utf8")));
  } catch {
    return undefined;
  }
}

/** Takes a draft as the page sent it. One that cannot be saved is still in the page. */
export function saveDraft(log: string, json: string): void {
  const path = pathOf(log);
  try {
    const draft = draftSchema.parse(JSON.parse(json));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    if (draft.text) writeAtomically.sync(path, JSON.stringify(draft), { mode: 0o600, fsync: false });
    else rmSync(path, { force: true });
  } catch {}
}
