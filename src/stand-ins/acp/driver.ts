import { type Agent, check } from "../confined/agent.ts";
import { confinedStandIn } from "../confined/driver.ts";
import { startAgent } from "../process.ts";
import type { Driver } from "../stand-in.ts";
import { configured } from "./configured.ts";
import { gemini } from "./gemini.ts";
import { opencode } from "./opencode.ts";
import { openSession } from "./session.ts";

const profiles = new Map(Object.entries({ gemini, opencode }));

function agentNamed(name: string): Agent {
  const profile = profiles.get(name) ?? configured(name);
  const agent: Agent = {
    ...profile,
    async start(inputs) {
      const invocation = await profile.prepare(inputs);
      const child = startAgent({ command: profile.command, ...invocation });
      return { child, opened: openSession({ agent, profile, invocation, child }, inputs), clear: invocation.clear };
    },
  };
  return agent;
}

/** The driver for "gemini", "opencode", or an agent named in the user's config. */
export const acp =
  (agent: string): Driver =>
  async (role) =>
    confinedStandIn(agentNamed(agent), role);

export const checkAcp = async (agent: string) => check(agentNamed(agent));
