import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FOR_EVER_MS } from "../../base/limits.ts";
import { startAgent } from "../process.ts";
import { claudeCommand, SESSION_NAME } from "./cli.ts";
import { SERVER, type Toolset } from "./control.ts";
import type { UserSettings } from "./settings.ts";
import { Wire } from "./wire.ts";

const ARGS = [
  ...["-p", "--input-format", "stream-json", "--output-format", "stream-json"],
  ...["--verbose", "--include-partial-messages"],
  // No settings file, instructions, hook, skill or MCP server of the user's or of a folder above its own.
  ...["--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands"],
  // No tool of its own. Ours reach it over its stdin and stdout.
  ...["--tools=", "--permission-mode", "dontAsk", `--allowedTools=mcp__${SERVER}`],
  // A fork would otherwise keep the prompt and the tool list of the session that it came from.
  ...["--system-prompt-snapshot", "off"],
  ...["--name", SESSION_NAME],
];

const ENV = {
  // By default a refused key is tried for three minutes.
  CLAUDE_CODE_MAX_RETRIES: "2",
  CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1",
  DISABLE_AUTOUPDATER: "1",
  // Our tools are offered at once, under their own names.
  ENABLE_TOOL_SEARCH: "false",
  CLAUDE_AGENT_SDK_MCP_NO_PREFIX: "1",
  MAX_MCP_OUTPUT_TOKENS: "50000",
  // A facilitator's call lasts as long as the person takes to answer.
  MCP_TOOL_TIMEOUT: String(FOR_EVER_MS),
  CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: "0",
  // Set for the host, these would retry for ever, spend a turn unasked, or ignore the login.
  CLAUDE_CODE_RETRY_WATCHDOG: undefined,
  CLAUDE_CODE_RESUME_INTERRUPTED_TURN: undefined,
  CLAUDE_CODE_SIMPLE: undefined,
};

export interface ClaudeLaunch extends Toolset {
  user: UserSettings;
  system: string;
  model?: string;
  /** An empty folder. In a workspace, a version manager's shim would look for `claude` under that project's Node. */
  cwd: string;
  /** A private folder for the prompt and the settings, which are too long and too secret for a command line. */
  folder: string;
  /** The transcript to go on from, and to add to. Without one, nothing is saved. */
  transcript?: string;
  /** Whether it may summarise a context that is full. */
  compacts: boolean;
}

/** Starts a lean `claude` that speaks the wire, on the user's own login and model and nothing else of theirs. */
export function launchClaude(launch: ClaudeLaunch): Wire {
  const { user, folder, model, transcript } = launch;
  function file(name: string, text: string): string {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  }
  // A message from another session would start a turn that no round pays for.
  const settings = { ...user.settings, disableAllHooks: true, crossSessionInbound: "refuse" };
  const servers = { mcpServers: { [SERVER]: { type: "sdk", name: SERVER } } };
  const agent = startAgent({
    ...claudeCommand(),
    args: [
      ...ARGS,
      ...["--system-prompt-file", file("system.md", launch.system)],
      ...["--settings", file("settings.json", JSON.stringify(settings))],
      `--mcp-config=${file("servers.json", JSON.stringify(servers))}`,
      ...(model ? [`--model=${model}`] : []),
      ...(transcript ? ["--resume", transcript] : ["--no-session-persistence"]),
    ],
    cwd: launch.cwd,
    env: { ...user.env, ...ENV, ...(!launch.compacts && { DISABLE_COMPACT: "1" }) },
  });
  return new Wire(agent, launch);
}
