import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { oneLine } from "../../base/text.ts";
import { installCommand } from "../command.ts";
import { agentFolder, SERVER, TOOLS } from "../confined/inputs.ts";
import type { Invocation, Profile } from "./profile.ts";

const nameOf = (tool: string) => `mcp_${SERVER}_${tool}`;

// By tool name: under ACP, a rule for a whole MCP server lists its tools and then denies their calls.
const POLICY = `[[rule]]
toolName = "*"
decision = "deny"
priority = 900

[[rule]]
toolName = ${JSON.stringify(TOOLS.map(nameOf))}
decision = "allow"
priority = 950
`;

/** The working folder's settings, which override the user's. */
const SETTINGS = {
  hooksConfig: { enabled: false },
  mcp: { serverCommand: "" },
  tools: { core: TOOLS.map(nameOf), discoveryCommand: "", callCommand: "", sandbox: false, useRipgrep: false },
  // Any other value is merged with the user's `includeDirectories`, whose instruction files would then be sent.
  context: null,
  // Its loop check cuts off honest replies that repeat themselves, and calls a model. The driver counts requests.
  model: { disableLoopDetection: true, maxSessionTurns: -1 },
  skills: { enabled: false },
  experimental: { enableAgents: false, autoMemory: false },
  ide: { enabled: false },
  general: { maxAttempts: 3, checkpointing: { enabled: false }, enableAutoUpdate: false },
};

function payerOf(home: string): Invocation["payer"] {
  const path = join(home, ".gemini", "settings.json");
  const login = existsSync(path) ? parse(readFileSync(path, "utf8"))?.security?.auth?.selectedType : undefined;
  if (login === "oauth-personal") return { text: "on your Code Assist licence", estimate: true };
  const isKey = (login ?? "gemini-api-key") === "gemini-api-key";
  return { text: isKey ? "billed to your Gemini API key" : `billed through ${oneLine(String(login), 40)}` };
}

export const gemini: Profile = {
  title: "Gemini CLI",
  command: "gemini",
  // Google serves a sign-in only with an enterprise licence.
  login:
    "Put GEMINI_API_KEY in ~/.gemini/.env, or with a Code Assist Standard or Enterprise licence run `gemini` and sign in.",
  // Earlier releases do not report their model requests, so nothing could end a loop or watch what it spends.
  release: { oldest: "0.72.0", install: installCommand("gemini") },
  confined: true,
  requestsShownBy: "usage",

  // A call's id starts with its tool's name. Its input is only in its title: `read(path: src/a.ts, limit: 9)`.
  identify({ toolCallId, title }) {
    const tool = TOOLS.find((each) => toolCallId.startsWith(nameOf(each)));
    const fields = title?.matchAll(/[( ](path|pattern|glob): (.*?)(?=, \w+: |\)$)/g) ?? [];
    return tool ? { tool, input: Object.fromEntries([...fields].map(([, key, value]) => [key, value])) } : undefined;
  },

  prepare({ system, model, scratch }) {
    // It loads the first .env on its way up from here. If that is not to be the user's own, it is an empty one.
    const home = process.env.GEMINI_CLI_HOME || homedir();
    const hasOwnEnv = [".gemini/.env", ".env"].some((file) => existsSync(join(home, file)));
    const files = { "policy.toml": POLICY, ".gemini/settings.json": JSON.stringify(SETTINGS) };
    const cwd = agentFolder("gemini", { ...files, ...(!hasOwnEnv && { ".gemini/.env": "" }) });
    if (hasOwnEnv) rmSync(join(cwd, ".gemini/.env"), { force: true });
    writeFileSync(join(scratch, "system.md"), system);
    return {
      cwd,
      payer: payerOf(home),
      args: [
        "--acp",
        // Relative, because these are split at commas. The first is ignored where the machine has policies of its own.
        "--admin-policy=policy.toml",
        "--policy=policy.toml",
        "--approval-mode=default",
        `--allowed-mcp-server-names=${SERVER}`,
        "--extensions=none",
        ...(model ? [`--model=${model}`] : []),
      ],
      env: {
        GEMINI_SYSTEM_MD: join(scratch, "system.md"),
        // An untrusted folder has no settings and no MCP servers.
        GEMINI_CLI_TRUST_WORKSPACE: "true",
        GEMINI_CLI_NO_RELAUNCH: "true",
        GEMINI_SANDBOX: "false",
        GEMINI_CLI_IDE_WORKSPACE_PATH: undefined,
        GEMINI_WRITE_SYSTEM_MD: undefined,
        NO_BROWSER: "true",
      },
      loginPrompt: /visit the following URL|authorization code/,
    };
  },
};
