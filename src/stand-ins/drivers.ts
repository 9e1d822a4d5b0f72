import { userConfig } from "../base/config.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { hasApiAccess } from "./api/access.ts";
import { findClaude } from "./claude/cli.ts";
import { findCommand, installCommand } from "./command.ts";
import { requireCommand } from "./process.ts";
import type { Driver } from "./stand-in.ts";

/** The agents that are programs of their own, in the order in which one is chosen. */
export const COMMANDS = ["claude", "codex", "gemini", "opencode"] as const;

/** The path of an agent's program, or of a host's. */
export const findAgent = (name: string): string | undefined => (name === "claude" ? findClaude() : findCommand(name));

const missingCommand = (agent?: string) => COMMANDS.find((command) => command === agent && !findAgent(command));

const firstAvailable = (): string | undefined => COMMANDS.find(findAgent) ?? (hasApiAccess() ? "api" : undefined);

/** The agent that the person asked for, else the first one installed, else the API. */
export function defaultAgent(asked?: string): string {
  const missing = missingCommand(asked);
  if (missing) requireCommand({ command: missing, install: installCommand(missing) });
  const agent = asked ?? firstAvailable();
  if (agent) return agent;
  throw new Refusal(
    `No agent is installed: there is no \`claude\`, \`codex\`, \`gemini\` or \`opencode\` on PATH. Install one (\`${installCommand("claude")}\`), or set ANTHROPIC_API_KEY.`,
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

/** The driver that starts a seat on this machine, with the agent that it names, or else the host's own. */
export const localDriver =
  (hostAgent?: string): Driver =>
  async (role) => {
    // A host that is an editor's extension or a desktop app may have no program that we can start.
    const substitute = !role.seat.agent && missingCommand(hostAgent) ? firstAvailable() : undefined;
    const driver = await load(role.seat.agent ?? substitute ?? defaultAgent(hostAgent));
    const standIn = await driver(role);
    if (substitute) {
      const used = standIn.about ? `${substitute} is used: ${standIn.about.text}` : `${substitute} is used`;
      standIn.about = { ...standIn.about, text: `${hostAgent} was not found, so ${used}` };
    }
    return standIn;
  };
