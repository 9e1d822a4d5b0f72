// What the person has told Claude Code not to read is hidden from every stand-in, the diff and the evidence check.
import { readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { parse } from "jsonc-parser";
import picomatch from "picomatch";
import { isSecret } from "./secrets.ts";

const MAX_BYTES = 1024 * 1024;

export interface SettingsFile {
  [key: string]: unknown;
  env?: Record<string, unknown>;
  permissions?: { deny?: unknown; ask?: unknown };
}

export const claudeHome = (...parts: string[]): string =>
  join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"), ...parts);

/** Reads what it can of a damaged file, so that a stray comma does not lift a deny rule. */
export function readSettings(path: string): SettingsFile {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile() || stats.size > MAX_BYTES) return {};
    return parse(new TextDecoder().decode(readFileSync(path))) ?? {};
  } catch {
    return {};
  }
}

/** The rules that keep files from being read. Nobody is there to answer an `ask`, so it denies. */
export function denyRules({ permissions }: SettingsFile): string[] {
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

/** All that is taken from a workspace's own settings, since it can only narrow what a stand-in sees. */
export const workspaceDenyRules = (workspace: string): string[] =>
  ["settings.json", "settings.local.json"].flatMap((name) => denyRules(readSettings(join(workspace, ".claude", name))));

const slashed = (path: string): string => path.split(sep).join("/");

/** Whether a path, relative to that workspace, is a secret file or one that a deny rule names. */
export function hiddenIn(root: string): (path: string) => boolean {
  const rules = [...denyRules(readSettings(claudeHome("settings.json"))), ...workspaceDenyRules(root)];
  const tests = rules.flatMap((rule) => {
    const [, anchor = "", pattern] = /^Read\((\/\/|~\/|\.\/)?(.+?)\/*\)$/.exec(rule) ?? [];
    if (!pattern) return [];
    const outer = anchor === "//" || anchor === "~/";
    // As in a .gitignore, a bare name matches at any depth, and a folder hides what is in it.
    const glob = outer || pattern.replace(/\/\*\*$/, "").includes("/") ? pattern : `**/${pattern}`;
    const matches = picomatch([glob, `${glob}/**`], { dot: true, nocase: true, noextglob: true, nobrace: true });
    const base = slashed(resolve(anchor === "~/" ? homedir() : "/")).replace(/\/?$/, "/");
    return (path: string) => {
      const absolute = outer ? slashed(resolve(root, path)) : "";
      return outer ? absolute.startsWith(base) && matches(absolute.slice(base.length)) : matches(path);
    };
  });
  return (path) => isSecret(path) || tests.some((test) => test(path));
}
