import { homedir } from "node:os";
import { join } from "node:path";
import { SENSITIVE } from "./environment.ts";
import { facilitator, type Host, manifest, serverOf, template } from "./host.ts";

const geminiHome = (...parts: string[]) => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini", ...parts);

/**
 * An extension, and no entry in settings.json: `gemini mcp add` saves that file with every `$VARIABLE` replaced by
 * its value, which would put the user's keys in it.
 */
export const gemini: Host = {
  name: "gemini",
  title: "Gemini CLI",
  entry: "/discuss",
  note: "It starts the server only in a folder that you have trusted.",

  files(program) {
    const env = Object.fromEntries(SENSITIVE.map((name) => [name, `$${name}`]));
    const folder = geminiHome("extensions", "discuss");
    const prompt = JSON.stringify(facilitator("{{args}}"));
    return {
      [join(folder, "commands", "discuss.toml")]: template("gemini/command.toml", prompt),
      [join(folder, "gemini-extension.json")]: manifest({ mcpServers: { discuss: { ...serverOf(program), env } } }),
      // An extension may not allow its own tools.
      [geminiHome("policies", "discuss.toml")]: template("gemini/policy.toml"),
    };
  },
};
