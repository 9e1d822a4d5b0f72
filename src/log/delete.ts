import { existsSync, rmSync } from "node:fs";
import { messageOf, Refusal } from "../base/refusal.ts";
import { forget } from "./cards.ts";
import { locked } from "./file.ts";
import { removeLive } from "./live.ts";

/** Removes a log and all that is kept of it. The copy goes first, so that no server can put the log back. */
export async function deleteLog(path: string): Promise<void> {
  const remove = () => {
    try {
      forget(path);
      rmSync(path, { force: true });
    } catch (error) {
      throw new Refusal(`${path} was not deleted (${messageOf(error)}). Make that folder writable, and try again.`);
    }
    removeLive(path);
  };
  if (existsSync(path)) await locked(path, remove);
  else remove();
}
