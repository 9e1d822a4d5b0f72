// The end of a meeting, kept on disk until the pod that it is for has taken it.
import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, rmSync } from "node:fs";
import { configPath, readConfigFile, writeConfigFile } from "../../base/config.ts";
import type { Account } from "./account.ts";
import { patiently, within } from "./http.ts";
import type { Letter } from "./message.ts";
import { peers } from "./peers.ts";
import { keepCopy, post } from "./post.ts";

const FOLDER = "pods/outbox";
/** Short enough for a host's limit on a call. */
const TRY_MS = 10_000;

interface Parcel {
  inbox: string;
  letters: Letter[];
}

export function keep(parcel: Parcel): string {
  const file = `${FOLDER}/${randomUUID()}.json`;
  writeConfigFile(file, parcel);
  return file;
}

export const kept = (): string[] =>
  existsSync(configPath(FOLDER))
    ? readdirSync(configPath(FOLDER)).flatMap((name) => (name.endsWith(".json") ? `${FOLDER}/${name}` : []))
    : [];

/** Sends a kept parcel and deletes it. One for a peer that has been forgotten is only deleted. */
export async function dispatch(account: Account, file: string): Promise<void> {
  const { inbox, letters = [] } = readConfigFile<Parcel>(file) ?? {};
  const peer = peers().find((each) => each.inbox === inbox);
  await within(TRY_MS, undefined, async (signal) => {
    for (const letter of letters) {
      if (peer) await patiently(() => post(account, peer, letter, signal), signal);
      else if (inbox === account.inbox) await patiently(() => keepCopy(account, letter, signal), signal);
    }
  });
  rmSync(configPath(file), { force: true });
}
