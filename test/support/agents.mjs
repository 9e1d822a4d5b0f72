import { stringify } from "smol-toml";
import { chat } from "../../scripted-model/chat.mjs";
import { gemini } from "../../scripted-model/gemini.mjs";
import { responses } from "../../scripted-model/responses.mjs";

/** For `startModel(script, { wires })`. */
export const wires = [responses, gemini, chat];

/** The agent behind a request, by `request.wire`. */
export const agentOf = { anthropic: "claude", responses: "codex", gemini: "gemini", chat: "opencode" };

/** What a script calls an MCP server's tool, for each agent. */
export const toolName = {
  codex: (server, tool) => `mcp__${server}__${tool}`,
  gemini: (server, tool) => `mcp_${server}_${tool}`,
  opencode: (server, tool) => `${server}_${tool}`,
};

const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

const setups = {
  codex: (url, settings) => ({
    env: { SCRIPTED_KEY: "dummy" },
    files: {
      "home/.codex/config.toml": `${stringify({
        model_provider: "scripted",
        check_for_update_on_startup: false,
        analytics: { enabled: false },
        // With these on, Codex fetches its catalogues.
        features: { plugins: false, apps: false },
        model_providers: {
          scripted: { name: "scripted", base_url: `${url}/v1`, env_key: "SCRIPTED_KEY", wire_api: "responses" },
        },
        ...settings,
      })}\n`,
    },
  }),
  gemini: (url, settings) => ({
    env: { GEMINI_API_KEY: "dummy", GOOGLE_GEMINI_BASE_URL: url },
    files: {
      "home/.gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" } },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        // The default, "auto", first asks another model which one to use.
        model: { name: "gemini-2.5-pro" },
        ...settings,
      }),
    },
  }),
  opencode: (url, settings) => ({
    // OpenCode installs its plugin library into every config folder, unless npm is offline.
    env: { OPENCODE_DISABLE_MODELS_FETCH: "1", OPENCODE_DISABLE_AUTOUPDATE: "1", npm_config_offline: "true" },
    files: {
      "home/.config/opencode/opencode.jsonc": json({
        $schema: "https://opencode.ai/config.json",
        model: "scripted/usual",
        enabled_providers: ["scripted"],
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "dummy" },
            models: { usual: {}, other: {} },
          },
        },
        agent: { title: { disable: true } },
        ...settings,
      }),
    },
  }),
};

/**
 * Points "codex", "gemini" or "opencode" at a scripted model as its user would: writes its config file in the
 * sandbox's HOME, with any further top-level `settings`, and adds to `box.env`. The sandbox needs
 * `packages: ["agents"]`.
 */
export function pointAt(box, agent, url, settings = {}) {
  const { files, env } = setups[agent](url, settings);
  box.write(files);
  Object.assign(box.env, env);
}
