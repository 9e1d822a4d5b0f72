// What would change, worked out before anything does.
import { existsSync } from "node:fs";
import { Refusal } from "../base/refusal.ts";
import { commandOnPath, commandPaths, commandText, isOnPath } from "./command.ts";
import { nodeScriptPath, program } from "./copy.ts";
import { readBytes } from "./files.ts";
import { type Host, MARK } from "./host.ts";
import { nodeScript } from "./node.ts";
import type { InstallRecord } from "./record.ts";
import { SettingsFile } from "./settings/setting.ts";

export interface Change {
  /** For the person: "write", "add mcp.discuss to". */
  action: string;
  path: string;
  /** None removes the file. */
  text?: string;
  mode?: number;
  /** For the record's `made`. */
  made?: string[];
}

export const isOurs = (path: string): boolean => readBytes(path)?.includes(MARK) ?? false;

export const filesOf = (host: Host): string[] => Object.keys(host.files(program()));

export const hasOurFiles = (host: Host): boolean => filesOf(host).some(isOurs);

function write(path: string, text: string, mode?: number): Change[] {
  const old = readBytes(path)?.toString();
  if (old && !old.includes(MARK)) {
    throw new Refusal(`${path} is not from discuss install, so it was left alone. Move it away, and run this again.`);
  }
  return old === text ? [] : [{ action: old ? "update" : "write", path, text, mode }];
}

export const removals = (paths: string[]): Change[] => paths.filter(isOurs).map((path) => ({ action: "remove", path }));

export function planInstall(host: Host): Change[] {
  const files = Object.entries(host.files(program())).flatMap(([path, text]) => write(path, text));
  const setting = host.setting?.(program());
  if (!setting) return files;
  const { path, table } = setting;
  const file = new SettingsFile(setting);
  const text = file.withEntry();
  if (text === file.text) return files;
  const made = [...(file.text === undefined ? [path] : []), ...(file.hasTable ? [] : [`${path}#${table}`])];
  const action = file.ours ? `update ${table}.discuss in` : `add ${table}.discuss to`;
  return [{ action, path, text, made }, ...files];
}

export function planUninstall(host: Host, { made }: InstallRecord): Change[] {
  const files = removals(filesOf(host));
  const setting = host.setting?.(program());
  // A file that does not name us is none of our business, even if it is damaged.
  if (!setting || !readBytes(setting.path)?.includes("discuss.mjs")) return files;
  const { path, table } = setting;
  const file = new SettingsFile(setting);
  const text = file.withoutEntry(made.includes(`${path}#${table}`));
  if (text === file.text) return files;
  const isSpent = made.includes(path) && /^[\s{}]*$/.test(text ?? "");
  return [isSpent ? { action: "remove", path } : { action: `take ${table}.discuss out of`, path, text }, ...files];
}

/** Where our `discuss` command is or would go. None where the person has one already, as after `npm install -g`. */
export function commandPath(): string | undefined {
  const paths = commandPaths();
  const ours = paths.find(isOurs);
  if (ours || commandOnPath()) return ours;
  const free = paths.filter((path) => !existsSync(path));
  return free.find(isOnPath) ?? free[0];
}

/** The scripts that start the program. */
export function planCommand(): Change[] {
  const path = commandPath();
  const node = process.platform === "win32" ? [] : write(nodeScriptPath(), nodeScript(), 0o755);
  return [...node, ...(path ? write(path, commandText(program()), 0o755) : [])];
}
