// Results tell the person to run `discuss approve` and `discuss brief`, so a clone or npx needs a command on PATH too.
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { shellWord } from "../base/text.ts";
import { findCommand, searchFolders } from "../stand-ins/command.ts";
import { MARK, type Program } from "./host.ts";

const windows = process.platform === "win32";

/** Where a user's own commands go, without the need for an administrator. */
export function commandPaths(): [string, ...string[]] {
  const [local, name] = [join(homedir(), ".local", "bin"), windows ? "discuss.cmd" : "discuss"];
  const other = windows ? join(homedir(), "AppData", "Local", "Microsoft", "WindowsApps") : join(homedir(), "bin");
  return [join(local, name), join(other, name)];
}

export const isOnPath = (command: string): boolean =>
  searchFolders().some((folder) => resolve(folder) === dirname(command));

/** The `discuss` that the person's shell finds. npx and `npm run` put theirs on PATH only while they run. */
export const commandOnPath = (): string | undefined =>
  searchFolders()
    .filter((folder) => basename(folder) !== ".bin")
    .map((folder) => findCommand(join(folder, "discuss")))
    .find(Boolean);

export function commandText(program: Program): string {
  if (!windows) return `#!/bin/sh\n# ${MARK}\nexec ${program.map(shellWord).join(" ")} "$@"\n`;
  return `@rem ${MARK}\r\n@${program.map((word) => `"${word.replaceAll("%", "%%")}"`).join(" ")} %*\r\n`;
}

export const howToAddToPath = (command: string): string =>
  windows
    ? `Add ${dirname(command)} to your Path.`
    : `Add this line to your shell's profile: export PATH=${shellWord(dirname(command))}:"$PATH"`;
