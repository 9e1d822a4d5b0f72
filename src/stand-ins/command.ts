import { accessSync, constants, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** PATH less its empty and relative entries, which would find a program in whatever workspace an agent runs in. */
export const searchFolders = (path = process.env.PATH ?? ""): string[] => path.split(delimiter).filter(isAbsolute);

function canRun(path: string): boolean {
  try {
    if (!statSync(path, { throwIfNoEntry: false })?.isFile()) return false;
    accessSync(path, constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/** The absolute path of a program, given by name or by absolute path. The working folder is never searched. */
export function findCommand(command: string): string | undefined {
  const paths = isAbsolute(command) ? [command] : searchFolders().map((folder) => join(folder, command));
  if (process.platform !== "win32") return paths.find(canRun);
  const endings = (process.env.PATHEXT ?? ".com;.exe;.bat;.cmd").toLowerCase().split(";").filter(Boolean);
  const spelledOut = endings.some((ending) => command.toLowerCase().endsWith(ending));
  return paths.flatMap((path) => (spelledOut ? path : endings.map((ending) => path + ending))).find(canRun);
}

export const isInstalled = (command: string): boolean => findCommand(command) !== undefined;

// From npm 12 on, an install script runs only where it is allowed by name, and two of these are a stub without theirs.
const PACKAGES = {
  claude: "--allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code",
  codex: "@openai/codex",
  gemini: "@google/gemini-cli",
  opencode: "--allow-scripts=opencode-ai opencode-ai",
};

/** The command that installs or updates an agent, on npm 10 to 12. */
export const installCommand = (agent: keyof typeof PACKAGES): string => `npm install -g ${PACKAGES[agent]}`;
