import { writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { installCommand } from "../command.ts";
import { cannotConfine } from "../confined/agent.ts";
import { agentFolder, SERVER, TOOLS } from "../confined/inputs.ts";
import { userModels } from "./opencode-config.ts";
import { follow, planServer } from "./opencode-server.ts";
import { optionOf, type Profile } from "./profile.ts";

const AGENT = "stand-in";
const nameOf = (tool: string) => `${SERVER}_${tool}`;
const permission = { "*": "deny", ...Object.fromEntries(TOOLS.map((tool) => [nameOf(tool), "allow"])) };

/** Without these it fetches its plugin library from npm into the folder. */
const NOTHING_TO_INSTALL = {
  "node_modules/.keep": "",
  "package-lock.json": JSON.stringify({ packages: { "": { dependencies: { "@opencode-ai/plugin": "*" } } } }),
};

export const opencode: Profile = {
  title: "OpenCode",
  command: "opencode",
  login: "Run `opencode auth login`.",
  release: { oldest: "1.18.33", install: installCommand("opencode") },
  confined: true,
  requestsShownBy: "server",
  firstStartsAlone: true,

  identify({ title, rawInput: input }) {
    const tool = TOOLS.find((each) => nameOf(each) === title);
    return tool ? { tool, input } : undefined;
  },

  async prepare(inputs) {
    const { scratch } = inputs;
    // Despite `--pure`, it runs the plugins and tools in the user's config folders, and those above its working
    // folder unless that is its config folder. So this folder is both, and only the models' settings are carried over.
    const cwd = agentFolder("opencode", NOTHING_TO_INSTALL);
    const { model: usual, ...providers } = userModels();
    const model = inputs.model ?? usual;
    // In a file, because `{file:…}` and `{env:…}` are expanded anywhere in the config's own text.
    const system = join(scratch, "system.md");
    writeFileSync(system, inputs.system);
    if (model && /[{}]/.test(model)) throw unavailable(model);
    const config = {
      ...providers,
      model,
      share: "disabled",
      autoupdate: false,
      snapshot: false,
      lsp: false,
      formatter: false,
      compaction: { auto: false, prune: false },
      permission,
      default_agent: AGENT,
      agent: { title: { disable: true }, [AGENT]: { mode: "primary", prompt: `{file:${system}}`, permission } },
    };
    const server = await planServer();
    const inherited = Object.keys(process.env).filter((name) =>
      /^OPENCODE_(CONFIG|PERMISSION|EXPERIMENTAL)/.test(name),
    );
    return {
      cwd,
      payer: { text: "billed by that provider" },
      args: ["acp", "--pure", ...server.args],
      env: {
        ...Object.fromEntries(inherited.map((name) => [name, undefined])),
        ...server.env,
        XDG_CONFIG_HOME: dirname(cwd),
        // The home in which it looks for .opencode, skills and CLAUDE.md. Its logins are kept elsewhere.
        OPENCODE_TEST_HOME: scratch,
        OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
        OPENCODE_DISABLE_PROJECT_CONFIG: "1",
        OPENCODE_DISABLE_MODELS_FETCH: "1",
        OPENCODE_DISABLE_AUTOUPDATE: "1",
      },
      async verify(session) {
        const paths = await server.get<{ home: string; config: string }>("/path");
        if (optionOf(session, "mode")?.current !== AGENT || paths.home !== scratch || paths.config !== cwd) {
          throw cannotConfine(opencode, "it did not take the settings that it was given");
        }
        const tools = (await server.get<Record<string, { status: string; error?: string }>>("/mcp"))[SERVER];
        if (inputs.server && tools?.status !== "connected") {
          throw new Error(`it could not reach the workspace's tools (${tools?.error ?? "no reason given"})`);
        }
        // Left to itself it falls back on a free hosted model, which would be sent the code with no login.
        const { current = "", values = [] } = optionOf(session, "model") ?? {};
        if (model && !(current === model && values.includes(model))) throw unavailable(model);
        if (!model && (current.startsWith("opencode/") || !values.includes(current))) {
          throw new Refusal(`OpenCode has no model chosen. ${opencode.login} Then set "model" in its config.`);
        }
      },
      follow: (sessionId, running, prompt) => follow(server, sessionId, running, prompt),
    };
  },
};

const unavailable = (model: string) =>
  new Refusal(
    `OpenCode cannot use the model ${oneLine(model)}. Name one from \`opencode models\`, or log in to its provider ` +
      "with `opencode auth login`. A provider that needs a plugin cannot serve a stand-in.",
  );
