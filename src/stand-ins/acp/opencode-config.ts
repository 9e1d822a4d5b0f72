import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { Refusal } from "../../base/refusal.ts";

interface Config {
  model?: string;
  provider?: object;
  enabled_providers?: string[];
  disabled_providers?: string[];
  default_agent?: string;
  agent?: Record<string, { model?: string }>;
  /** In the file where it remembers the models last picked. */
  recent?: { providerID: string; modelID: string }[];
}

const isTable = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function merge<T>(under: T, over: T): T {
  if (!isTable(under) || !isTable(over)) return over;
  const merged = Object.entries(over).map(([key, value]) => [key, merge(under[key], value)]);
  return { ...under, ...Object.fromEntries(merged) };
}

function parseConfig(text: string, source: string): Config {
  const escaped = (path: string) => JSON.stringify(path).slice(1, -1);
  const expanded = text
    .replace(/\{env:([^}]+)\}/g, (_, name) => process.env[name] ?? "")
    // A key file is named relative to the config that names it.
    .replace(/\{file:([^}~][^}]*)\}/g, (_, path) => `{file:${escaped(resolve(dirname(source), path))}}`);
  const errors: ParseError[] = [];
  const config = parse(expanded, errors, { allowTrailingComma: true, allowEmptyContent: true }) ?? {};
  if (errors.length > 0) throw new Refusal(`OpenCode's ${source} is not valid JSON. Mend it, then ask again.`);
  return config;
}

const read = (path?: string): Config =>
  path && existsSync(path) ? parseConfig(new TextDecoder().decode(readFileSync(path)), path) : {};

/** The user's providers and usual model, from OpenCode's own files, in the order in which it reads them. */
export function userModels(): Pick<Config, "model" | "provider" | "enabled_providers" | "disabled_providers"> {
  const { env } = process;
  const global = join(env.XDG_CONFIG_HOME || join(homedir(), ".config"), "opencode");
  const filesIn = (folder?: string) => (folder ? [join(folder, "opencode.json"), join(folder, "opencode.jsonc")] : []);
  const files = [
    join(global, "config.json"),
    ...filesIn(global),
    env.OPENCODE_CONFIG,
    ...filesIn(join(homedir(), ".opencode")),
    ...filesIn(env.OPENCODE_CONFIG_DIR),
  ];
  const inline = parseConfig(env.OPENCODE_CONFIG_CONTENT ?? "", "OPENCODE_CONFIG_CONTENT");
  const config = [...files.map(read), inline].reduce(merge);

  const state = join(env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "opencode", "model.json");
  const lastPicked = () => read(state).recent?.map(({ providerID, modelID }) => `${providerID}/${modelID}`)[0];
  const model = config.agent?.[config.default_agent ?? "build"]?.model ?? config.model ?? lastPicked();
  const { provider, enabled_providers, disabled_providers } = config;
  return { model, provider, enabled_providers, disabled_providers };
}
