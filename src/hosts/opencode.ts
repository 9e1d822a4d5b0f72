import { homedir } from "node:os";
import { join } from "node:path";
import { readBytes } from "./files.ts";
import { facilitator, type Host, template } from "./host.ts";
import { jsonc } from "./settings/jsonc.ts";

const configFile = (...parts: string[]) =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode", ...parts);

/** OpenCode merges these. Ours is the one that has our entry already, else the one that the user keeps. */
function settingsPath(): string {
  const kept = ["opencode.jsonc", "opencode.json"].map((name) => configFile(name)).filter((path) => readBytes(path));
  return kept.find((path) => readBytes(path)?.includes("discuss.mjs")) ?? kept[0] ?? configFile("opencode.jsonc");
}

export const opencode: Host = {
  name: "opencode",
  title: "OpenCode",
  entry: "/discuss",
  files: () => ({ [configFile("commands", "discuss.md")]: template("opencode/command.md", facilitator("$ARGUMENTS")) }),
  setting: (program) => ({
    path: settingsPath(),
    format: jsonc,
    table: "mcp",
    entry: (old) => ({ ...old, type: "local", command: [...program, "mcp"] }),
  }),
};
