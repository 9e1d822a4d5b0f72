import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { claudeHome } from "./cli.ts";

const MAX_BYTES = 1024 * 1024;

/** Commands that produce or renew the user's credentials. */
const HELPERS = ["apiKeyHelper", "awsAuthRefresh", "awsCredentialExport", "gcpAuthRefresh"];

interface SettingsFile {
  [key: string]: unknown;
  env?: Record<string, unknown>;
  permissions?: { deny?: unknown; ask?: unknown };
}

/** What `--restricted` makes Claude Code ignore in the user's own settings, and a confined process still needs. */
export interface UserSettings {
  model?: string;
  env: Record<string, string>;
  helpers: Record<string, string>;
  deny: string[];
}

/** Reads what it can of a damaged file, so that a stray comma does not lift a deny rule. */
function readSettings(path: string): SettingsFile {
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_BYTES) return {};
    return parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch {
    return {};
  }
}

/** The rules that keep files from being read. Nobody is there to answer an `ask`, so it denies. */
function denyRules({ permissions }: SettingsFile): string[] {
  return (
    [permissions?.deny, permissions?.ask]
      .flat()
      .filter((rule): rule is string => typeof rule === "string" && /^(Read|Grep|Glob)(\(.+\))?$/.test(rule))
      // An exception could lift a rule of another file.
      .filter((rule) => !/^\w+\([\s./~]*!/.test(rule))
      // One slash means "from this settings file's project", and the rule is about to move to a file of ours.
      .map((rule) => rule.replace(/^(\w+)\(\/(?!\/)/, "$1(./"))
  );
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

/** All that is taken from a workspace's own settings, since it can only narrow what a stand-in sees. */
export const workspaceDenyRules = (workspace: string): string[] =>
  ["settings.json", "settings.local.json"].flatMap((name) => denyRules(readSettings(join(workspace, ".claude", name))));
