import { homedir } from "node:os";
import { join } from "node:path";

/** A path in the folder for what we keep between runs and the user does not edit. */
export function statePath(...parts: string[]): string {
  const platformDefault =
    (process.platform === "win32" && process.env.LOCALAPPDATA) || join(homedir(), ".local", "state");
  return join(process.env.XDG_STATE_HOME || platformDefault, "discuss", ...parts);
}
