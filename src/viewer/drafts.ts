// Unsent words are kept by the server: a restarted viewer has another port, and so none of the browser's storage.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import writeAtomically from "write-file-atomic";
import * as z from "zod/mini";
import { privateFolder } from "../meeting/index.ts";
import type { Draft } from "./protocol.ts";

export const draftSchema = z.object({ text: z.string(), answering: z.optional(z.int()) });

/** With the log's private copy, and deleted with it. Beside the log, a cloned repository could put words in the box. */
const pathOf = (log: string): string => join(privateFolder(log), "draft");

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
    if (draft.text) writeAtomically.sync(path, JSON.stringify(draft), { mode: 0o600, fsync: false });
    else rmSync(path, { force: true });
  } catch {}
}
