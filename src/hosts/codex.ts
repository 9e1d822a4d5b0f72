import { homedir } from "node:os";
import { join } from "node:path";
import { PLAIN, providerVariables, SENSITIVE } from "./environment.ts";
import { readText } from "./files.ts";
import { facilitator, type Host, serverOf, template } from "./host.ts";
import { tableOf } from "./settings/setting.ts";
import { toml } from "./settings/toml.ts";

const codexHome = (...parts: string[]) => join(process.env.CODEX_HOME || join(homedir(), ".codex"), ...parts);

/** The variables from which the user's own model providers take their keys. A Codex stand-in needs them too. */
function providerKeys(): string[] {
  const providers = tableOf(toml.parse(readText(codexHome("config.toml")) ?? "").model_providers);
  return Object.values(providers)
    .map(tableOf)
    .flatMap(({ env_key, env_http_headers }) => [env_key, ...Object.values(tableOf(env_http_headers))])
    .filter((name) => typeof name === "string");
}

export const codex: Host = {
  name: "codex",
  title: "Codex",
  entry: "$discuss",

  // Not ~/.agents/skills: Gemini CLI, OpenCode and pi read that folder too, and would have two of the command.
  files: () => ({
    [codexHome("skills", "discuss", "SKILL.md")]: template(
      "codex/SKILL.md",
      facilitator("what the person wrote with $discuss."),
    ),
    [codexHome("skills", "discuss", "agents", "openai.yaml")]: template("codex/openai.yaml"),
  }),

  setting: (program) => ({
    path: codexHome("config.toml"),
    format: toml,
    table: "mcp_servers",
    entry: (old) => ({
      // Without these two, the model is not shown the tools, and each call asks for permission.
      omit_tools_from: ["code_mode", "deferred"],
      default_tools_approval_mode: "approve",
      ...old,
      ...serverOf(program),
      env_vars: [...new Set([old.env_vars ?? [], SENSITIVE, PLAIN, providerVariables(), providerKeys()].flat())],
    }),
  }),
};
