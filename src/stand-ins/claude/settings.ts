import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { jsonOf } from "../../base/json.ts";
import { claudeHome, readSettings } from "../../workspace/denied.ts";

/** The settings that choose the model, say how it answers, and reach its provider. None gives it a tool or a file. */
const PASSED_ON = [
  ...["model", "fallbackModel", "modelOverrides", "modelSettings", "effortLevel", "alwaysThinkingEnabled", "language"],
  ...["apiKeyHelper", "proxyAuthHelper", "customHeadersHelper"],
  ...["awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"],
];

/** What `--restricted` makes Claude Code ignore in the user's own settings, and a confined process still needs. */
export interface UserSettings {
  settings: Record<string, unknown>;
  /** Laid over this process's environment. */
  env: Record<string, string | undefined>;
  /** ANTHROPIC_API_KEY is set, and the user has told Claude Code not to use it. */
  declinedKey: boolean;
}

/** Claude Code asks once about a key in the environment, and notes its last 20 characters. `claude -p` never looks. */
function wasDeclined(key?: string): boolean {
  if (!key) return false;
  try {
    const text = readFileSync(join(process.env.CLAUDE_CONFIG_DIR || homedir(), ".claude.json"), "utf8");
    const state = jsonOf<{ customApiKeyResponses?: { rejected?: string[] } }>(text.trim());
    return state?.customApiKeyResponses?.rejected?.includes(key.trim().slice(-20)) ?? false;
  } catch {
    return false;
  }
}

export function userSettings(): UserSettings {
  const file = readSettings(claudeHome("settings.json"));
  const settings = Object.fromEntries(PASSED_ON.map((name) => [name, file[name] ?? undefined]));
  const env = Object.fromEntries(Object.entries(file.env ?? {}).map(([name, value]) => [name, String(value)]));
  const declinedKey = wasDeclined(env.ANTHROPIC_API_KEY ?? process.env.ANTHROPIC_API_KEY);
  return { settings, env: declinedKey ? { ...env, ANTHROPIC_API_KEY: undefined } : env, declinedKey };
}
