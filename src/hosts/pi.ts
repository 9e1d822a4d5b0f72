import { homedir } from "node:os";
import { join } from "node:path";
import { facilitator, type Host, serverOf, template } from "./host.ts";
import { jsonc } from "./settings/jsonc.ts";

const piHome = (...parts: string[]) =>
  join(process.env.PI_CODING_AGENT_DIR || join(homedir(), ".pi", "agent"), ...parts);

export const pi: Host = {
  name: "pi",
  title: "pi",
  entry: "/discuss",
  note: "It needs a version that has `pi mcp`, and another agent for the stand-ins.",
  files: () => ({ [piHome("prompts", "discuss.md")]: template("pi/prompt.md", facilitator("$ARGUMENTS")) }),
  setting: (program) => ({
    path: piHome("mcp.json"),
    format: jsonc,
    table: "mcpServers",
    // By default the tools can be reached only from scripts.
    entry: (old) => ({ exposure: "direct", ...old, ...serverOf(program) }),
  }),
};
