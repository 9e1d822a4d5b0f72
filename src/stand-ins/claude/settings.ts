import { claudeHome, denyRules, readSettings } from "../../workspace/denied.ts";

/** Commands that produce or renew the user's credentials. */
const HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

/** What `--restricted` makes Claude Code ignore in the user's own settings, and a confined process still needs. */
export interface UserSettings {
  model?: string;
  env: Record<string, string>;
  helpers: Record<string, string>;
  deny: string[];
}

export function userSettings(): UserSettings {
  const file = readSettings(claudeHome("settings.json"));
  const helpers = HELPERS.flatMap((name) => (typeof file[name] === "string" ? [[name, file[name]]] : []));
  return {
    model: typeof file.model === "string" ? file.model : undefined,
    env: Object.fromEntries(Object.entries(file.env ?? {}).map(([name, value]) => [name, String(value)])),
    helpers: Object.fromEntries(helpers),
    deny: denyRules(file),
  };
}
