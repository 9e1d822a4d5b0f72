import { userConfig } from "../base/config.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { hasApiAccess } from "./api/access.ts";
import { isInstalled } from "./command.ts";
import type { Driver } from "./stand-in.ts";

const COMMANDS = ["claude", "codex", "gemini", "opencode"];

/** The agent of a seat that names none: the host's own, else the first one installed, else the API. */
export function defaultAgent(hostAgent?: string): string {
  const agent = hostAgent ?? COMMANDS.find(isInstalled) ?? (hasApiAccess() ? "api" : undefined);
  if (agent) return agent;
  throw new Refusal(
    "No agent is installed: there is no `claude`, `codex`, `gemini` or `opencode` on PATH. Install one (`npm install -g @anthropic-ai/claude-code`), or set ANTHROPIC_API_KEY.",
  );
}

/** Each driver is loaded when a seat first needs it. */
async function load(agent: string): Promise<Driver> {
  if (agent === "claude") return (await import("./claude/driver.ts")).claude;
  if (agent === "api") return (await import("./api/driver.ts")).api;
  if (agent === "codex") return (await import("./codex/driver.ts")).codex;
  const configured = Object.keys(userConfig().agents ?? {});
  if ([...COMMANDS, ...configured].includes(agent)) return (await import("./acp/driver.ts")).acp(agent);
  const known = [...COMMANDS, "api", ...configured].join(", ");
  throw new Refusal(`There is no agent "${oneLine(agent)}". Name one of: ${known}.`);
}

/** The driver that starts a seat on this machine, with the agent that it calls for. */
export const localDriver =
  (hostAgent?: string): Driver =>
  async (role) => {
    const driver = await load(role.seat.agent ?? defaultAgent(hostAgent));
    return driver(role);
  };
