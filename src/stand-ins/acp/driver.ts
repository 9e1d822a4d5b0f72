import { type Agent, check } from "../confined/agent.ts";
import { confinedStandIn } from "../confined/driver.ts";
import { scratchFolder, startAgent } from "../process.ts";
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
      const scratch = scratchFolder();
      try {
        const invocation = await profile.prepare(inputs, scratch.path);
        const started = startAgent({ command: profile.command, ...invocation });
        const cleared = started.ended.then(scratch.remove).then(invocation.clear);
        const child = { ...started, stop: () => started.stop().then(() => cleared) };
        return { child, opened: openSession({ agent, profile, invocation, child }, inputs) };
      } catch (error) {
        await scratch.remove();
        throw error;
      }
    },
  };
  return agent;
}

let firstStart: Promise<unknown> | undefined;

/** The driver for "gemini", "opencode", or an agent named in the user's config. */
export function acp(agent: string): Driver {
  return async (role) => {
    const start = () => confinedStandIn(agentNamed(agent), role);
    if (!profiles.get(agent)?.firstStartsAlone) return start();
    if (firstStart) return firstStart.then(start);
    const first = start();
    firstStart = Promise.allSettled([first]).then(() => {
      firstStart = undefined;
    });
    return first;
  };
}

export const checkAcp = async (agent: string) => check(agentNamed(agent));
