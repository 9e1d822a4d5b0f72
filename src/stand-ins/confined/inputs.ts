import { existsSync, mkdirSync, readFileSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { ownCommand } from "../../base/package.ts";
import { withInstructions } from "../../workspace/instructions.ts";
import { workspaceArguments, workspaceEnvironment } from "../../workspace/workspace.ts";
import type { Role } from "../stand-in.ts";
import { WRAP_UP_FILE } from "./wrap-up.ts";

/** The MCP server through which a confined agent sees its workspace. Agents build their tool names from it. */
export const SERVER = "discuss-workspace";
export const TOOLS = ["read", "list", "search"];

/** What a session needs to know of its role. */
export interface AgentInputs {
  system: string;
  model?: string;
  /** An empty folder for this one process. */
  scratch: string;
  /** The workspace's MCP server. A persona has none. */
  server?: { command: string; args: string[]; env: Record<string, string> };
}

export const wrapUpFileIn = (scratch: string): string => join(scratch, "wrap-up");

/** The part of a role that an agent is started with. */
export type AgentRole = Pick<Role, "workspace" | "system"> & { seat?: { model?: string } };

export function inputsOf(agent: string, { seat, workspace, system: role }: AgentRole, scratch: string): AgentInputs {
  const model = seat?.model;
  if (!workspace) return { system: role, model, scratch };
  const [command, ...args] = ownCommand("workspace", ...workspaceArguments(workspace));
  const note = `Your workspace is not the working folder. Only the ${SERVER} tools reach it, by relative paths.`;
  // An agent may pass on little of its own environment.
  const env = { [WRAP_UP_FILE]: wrapUpFileIn(scratch), ...workspaceEnvironment() };
  const system = withInstructions(`${role}\n\n${note}`, workspace, agent);
  return { system, model, scratch, server: { command, args, env } };
}

/**
 * Where an agent runs, with these files in place. Agents load plugins and settings from their working folder and its
 * parents, so it is in no workspace, and not in the temporary folder, where other users can write. The empty
 * repository ends their search upwards.
 */
export function agentFolder(name: string, files: Record<string, string> = {}): string {
  const folder = join(homedir(), ".cache", "discuss", "agents", name);
  for (const part of ["objects", "refs"]) mkdirSync(join(folder, ".git", part), { recursive: true, mode: 0o700 });
  for (const [file, text] of Object.entries({ ".git/HEAD": "ref: refs/heads/main\n", ...files })) {
    const path = join(folder, file);
    if (existsSync(path) && readFileSync(path, "utf8") === text) continue;
    // In one step, since another meeting's agent may be reading it.
    mkdirSync(dirname(path), { recursive: true });
    writeFileAtomic.sync(path, text, { mode: 0o600 });
  }
  return realpathSync(folder);
}
