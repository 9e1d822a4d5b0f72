// A log is a file that a cloned repository can ship, so a grant counts only if this user's own key signed it.
import { createHmac, randomBytes } from "node:crypto";
import { linkSync, rmSync } from "node:fs";
import { configPath, readConfigFile, writeConfigFile } from "../base/config.ts";
import { codeOf } from "../base/refusal.ts";
import type { EventOf, Header } from "../minutes/events.ts";

const KEY_FILE = "approval-key.json";

function createKey(): void {
  const draft = `${KEY_FILE}.${process.pid}.new`;
  writeConfigFile(draft, randomBytes(32).toString("base64url"));
  try {
    // Unlike a rename, a link leaves alone a key that another process has just made.
    linkSync(configPath(draft), configPath(KEY_FILE));
  } catch (error) {
    if (codeOf(error) !== "EEXIST") throw error;
  } finally {
    rmSync(configPath(draft));
  }
}

type Signed = EventOf<"grant">["grant"];

/** It covers only the seats of the opening, so that it still holds when others join. */
function signature({ id, seats }: Header, { rounds, guests, dollars }: Omit<Signed, "signature">): string | undefined {
  const key = readConfigFile<string>(KEY_FILE);
  // A grant of format 1 has no dollars.
  const signed = [id, seats.map(({ name }) => name), rounds, guests, ...(dollars === undefined ? [] : [dollars])];
  return key && createHmac("sha256", key).update(JSON.stringify(signed)).digest("base64url").slice(0, 22);
}

export function signGrant(header: Header, total: { rounds: number; dollars: number }, guests: string[]): Signed {
  const grant = { ...total, guests };
  if (!signature(header, grant)) createKey();
  return { ...grant, signature: signature(header, grant) ?? "" };
}

export const isSigned = (header: Header, { grant }: EventOf<"grant">): boolean =>
  grant.signature === signature(header, grant);
