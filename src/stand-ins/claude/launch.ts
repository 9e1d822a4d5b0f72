import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type AgentProcess, startAgent } from "../process.ts";
import { claudeCommand, SESSION_NAME } from "./cli.ts";
import type { UserSettings } from "./settings.ts";

const ARGS = [
  ...["-p", "--input-format", "stream-json", "--output-format", "stream-json"],
  ...["--verbose", "--include-partial-messages"],
  // No settings file, hook, skill or MCP server of the user's or the project's, and no file outside the working folder.
  ...["--restricted", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode", "dontAsk"],
  // A fork would otherwise keep the prompt and the tool list of the session that it came from.
  ...["--system-prompt-snapshot", "off"],
  ...["--name", SESSION_NAME],
];

const ENV = {
  // By default a refused key is tried for three minutes.
  CLAUDE_CODE_MAX_RETRIES: "2",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  DISABLE_AUTOUPDATER: "1",
  ENABLE_TOOL_SEARCH: "false",
  // Set for the host, these would retry for ever, spend a turn unasked, or take the search tools away.
  CLAUDE_CODE_RETRY_WATCHDOG: undefined,
  CLAUDE_CODE_RESUME_INTERRUPTED_TURN: undefined,
  CLAUDE_CODE_SIMPLE: undefined,
};

export interface ClaudeLaunch {
  user: UserSettings;
  system: string;
  cwd: string;
  /** A private folder for the prompt and the settings, which are too long and too secret for a command line. */
  folder: string;
  /** The built-in tools that it has. */
  tools: string[];
  model?: string;
  deny?: string[];
  args?: string[];
  env?: Record<string, string>;
}

/** Starts a lean `claude` that speaks the wire, on the user's own login and model and nothing else of theirs. */
export function launchClaude(launch: ClaudeLaunch): AgentProcess {
  const { user, folder, deny = [], args = [] } = launch;
  const [system, settings] = [join(folder, "system.md"), join(folder, "settings.json")];
  writeFileSync(system, launch.system);
  writeFileSync(
    settings,
    JSON.stringify({
      ...user.helpers,
      model: user.model,
      disableAllHooks: true,
      // A message from another session would start a turn that no round pays for.
      crossSessionInbound: "refuse",
      permissions: { deny: [...user.deny, ...deny] },
    }),
  );
  return startAgent({
    ...claudeCommand(),
    args: [
      ...ARGS,
      ...["--system-prompt-file", system, "--settings", settings, `--tools=${launch.tools.join(",")}`],
      ...(launch.model ? [`--model=${launch.model}`] : []),
      ...args,
    ],
    cwd: launch.cwd,
    env: { ...user.env, ...ENV, ...launch.env },
  });
}
