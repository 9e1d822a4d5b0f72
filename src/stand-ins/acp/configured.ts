import { mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import * as z from "zod/mini";
import { configPath, userConfig } from "../../base/config.ts";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { agentFolder, SERVER, TOOLS } from "../confined/inputs.ts";
import { watchFolder } from "../watchdog.ts";
import type { Profile } from "./profile.ts";

const entrySchema = z.object({
  command: z.string().check(z.minLength(1)),
  args: z.optional(z.array(z.string())),
  env: z.optional(z.record(z.string(), z.string())),
});

const server = SERVER.replace("-", "[-_]");
const tool = `(${TOOLS.join("|")})`;
/** The whole name must match: a shell call's title is its command, which the model writes. */
const OURS = new RegExp(`^(?:(?:mcp[_:.]+|Tool: )?${server}[_/.:]+ ?${tool}|${tool} \\(${server} MCP Server\\))$`);
const READING = ["read", "search", "other"];

function identify({ name, title, kind, rawInput: input }: ToolCallUpdate) {
  const [, after, before] = (name ?? title)?.match(OURS) ?? [];
  const tool = after ?? before;
  return tool && READING.includes(kind ?? "other") ? { tool, input } : undefined;
}

/** An agent from the user's config, of which nothing is known but that it speaks ACP. */
export function configured(name: string): Profile {
  const entry = entrySchema.safeParse(userConfig().agents?.[name]).data;
  if (!entry) {
    const example = `{ "agents": { ${JSON.stringify(oneLine(name, 60))}: { "command": "…", "args": ["…"] } } }`;
    throw new Refusal(`${configPath("config.json")} has no usable entry for that agent. Write it as ${example}.`);
  }
  return {
    title: name,
    command: entry.command,
    login: `Run \`${entry.command}\` by itself and log in.`,
    confined: false,
    identify,
    prepare() {
      // A new folder each time, since nothing stops such an agent from leaving files in it.
      const cwd = mkdtempSync(join(agentFolder("configured"), "discuss-"));
      const release = watchFolder(cwd);
      const clear = () => rm(cwd, { recursive: true, force: true, maxRetries: 5 }).then(release, () => {});
      return { args: entry.args ?? [], env: entry.env, cwd, clear };
    },
  };
}
