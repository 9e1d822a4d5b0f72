import { readdirSync, readlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { findCommand, installCommand } from "../command.ts";

/** The oldest Claude Code that the confinement tests are run on. */
export const OLDEST_VERSION = "2.1.286";

/** The name under which our own processes show among the live sessions. */
export const SESSION_NAME = "discuss stand-in";

const EDITORS = [
  ".vscode",
  ".vscode-server",
  ".vscode-insiders",
  ".vscode-oss",
  ".cursor",
  ".cursor-server",
  ".windsurf",
];

export const compareVersions = (a: string, b: string): number => a.localeCompare(b, "en", { numeric: true });

/** The paths in a folder whose names begin so, highest version first. */
function newestFirst(folder: string, prefix = ""): string[] {
  try {
    const names = readdirSync(folder).filter((name) => name.startsWith(prefix));
    return names.sort((a, b) => compareVersions(b, a)).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

/** The Claude Code that started this process. Only Linux tells. */
function parentProgram(): string[] {
  if (!process.env.CLAUDECODE) return [];
  try {
    const path = readlinkSync(`/proc/${process.ppid}/exe`);
    return /\/claude(\.exe|\/versions\/[^/]+)?$/.test(path) ? [path] : [];
  } catch {
    return [];
  }
}

function* placesToLook(home: string): Generator<string> {
  yield "claude";
  yield* parentProgram();
  // Where its installers put it.
  yield join(home, ".local", "bin", "claude");
  yield join(home, ".claude", "local", "claude");
  for (const editor of EDITORS) {
    for (const extension of newestFirst(join(home, editor, "extensions"), "anthropic.claude-code-")) {
      yield join(extension, "resources", "native-binary", "claude");
    }
  }
  // Claude Desktop keeps it in a version's folder, or in one below that.
  const appData = process.env.APPDATA ?? join(home, "Library", "Application Support");
  for (const version of newestFirst(join(appData, "Claude", "claude-code"))) {
    for (const folder of [version, ...newestFirst(version)]) {
      yield join(folder, "claude.app", "Contents", "MacOS", "claude");
      yield join(folder, "claude");
    }
  }
}

/** The path of Claude Code. Its editor extension and Claude Desktop each bring their own, and put none on PATH. */
export function findClaude(): string | undefined {
  for (const place of placesToLook(homedir())) {
    const path = findCommand(place);
    if (path) return path;
  }
  return undefined;
}

/** What starts Claude Code, for `startAgent` and `runAgent`. */
export const claudeCommand = () => ({
  command: findClaude() ?? "claude",
  install: installCommand("claude"),
});

/** A Claude Code command as the person would have to type it, in backticks. */
export function typed(args: string): string {
  const offPath = findCommand("claude") ? undefined : findClaude();
  return `\`${offPath ? `"${offPath}"` : "claude"} ${args}\``;
}
