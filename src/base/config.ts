import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { type ParseError, parse, printParseErrorCode } from "jsonc-parser";
import writeAtomically from "write-file-atomic";
import { messageOf, Refusal } from "./refusal.ts";

/** The user's own settings: the only place that may name a command, an endpoint or a limit. */
export interface Config {
  /** Further ACP agents, by the name that a seat's `agent` gives. */
  agents?: Record<string, { command: string; args?: string[]; env?: Record<string, string> }>;
  /** Shortens the ten minutes that a turn may take. */
  turnSeconds?: number;
  /** Shortens the ten minutes after which an idle stand-in exits. */
  idleSeconds?: number;
  /** How long a call may wait before it returns "still speaking", in place of the host's known limit. */
  callSeconds?: number;
  /** What one grant holds besides its nine rounds, in place of five dollars. */
  dollars?: number;
  /** Git-ignored files that stand-ins may read all the same, as patterns of a .gitignore at a repository's root. */
  readIgnored?: string[];
}

export function configPath(...parts: string[]): string {
  const platformDefault = (process.platform === "win32" && process.env.APPDATA) || join(homedir(), ".config");
  return join(process.env.XDG_CONFIG_HOME || platformDefault, "discuss", ...parts);
}

/** A JSON file in the user's config folder, which may have comments. Undefined where it is missing or empty. */
export function readConfigFile<T>(name: string): T | undefined {
  const path = configPath(name);
  if (!existsSync(path)) return undefined;
  try {
    const text = new TextDecoder().decode(readFileSync(path));
    const errors: ParseError[] = [];
    const value = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
    if (!errors[0]) return value;
    throw new Error(
      `${printParseErrorCode(errors[0].error)} in line ${text.slice(0, errors[0].offset).split("\n").length}`,
    );
  } catch (error) {
    throw new Refusal(`${path} cannot be read: ${messageOf(error)}. Mend or delete that file.`);
  }
}

/** Replaces the file in one step, readable only by the user. */
export function writeConfigFile(name: string, value: unknown): void {
  const path = configPath(name);
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeAtomically.sync(path, `${JSON.stringify(value, null, 2)}\n`, { mode: 0o600 });
  } catch (error) {
    throw new Refusal(
      `Your config folder, ${configPath()}, cannot be written (${messageOf(error)}), so nothing was saved or approved. Make it writable, or set XDG_CONFIG_HOME to a folder that is.`,
    );
  }
}

const AMOUNTS = ["turnSeconds", "idleSeconds", "callSeconds", "dollars"] as const;

export function userConfig(): Config {
  const config = readConfigFile<Config>("config.json") ?? {};
  const known: string[] = ["agents", "readIgnored", ...AMOUNTS];
  const unknown = Object.keys(config).find((key) => !known.includes(key));
  if (unknown)
    throw new Refusal(`${configPath("config.json")} has no setting "${unknown}". It takes: ${known.join(", ")}.`);
  for (const key of AMOUNTS) {
    const value = Number(config[key] ?? 1);
    if (config[key] != null) config[key] = value;
    if (value > 0 && Number.isFinite(value)) continue;
    throw new Refusal(`In ${configPath("config.json")}, ${key} must be a number above 0. Mend or delete it.`);
  }
  const { readIgnored = [] } = config;
  if (!Array.isArray(readIgnored) || readIgnored.some((pattern) => typeof pattern !== "string")) {
    throw new Refusal(
      `In ${configPath("config.json")}, readIgnored must be a list such as ["dist/"]. Mend or delete it.`,
    );
  }
  return config;
}
