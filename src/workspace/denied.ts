// What the person has told Claude Code not to read is hidden from every stand-in, the diff and the evidence check.
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { configPath } from "../base/config.ts";
import { contains, realOrSame } from "../base/paths.ts";
import { statePath } from "../base/state.ts";
import { denyTest } from "./deny-rule.ts";
import { repositoryOf } from "./git.ts";
import { ignoresIn } from "./ignored.ts";
import { comparable, foldersDown } from "./paths.ts";
import { isSecret } from "./secrets.ts";
import { readSmallFile } from "./text.ts";
import { asWorkspace, topOf, type Workspace } from "./workspace.ts";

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
    return parse(readSmallFile(path)) ?? {};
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
      // One slash means "from this settings file's project", as a dot does.
      .map((rule) => rule.replace(/^(\w+)\(\/(?!\/)/, "$1(./"))
  );
}

/** All that is taken from a project's own settings, since it can only narrow what a stand-in sees. */
const workspaceDenyRules = (folder: string): string[] =>
  ["settings.json", "settings.local.json"].flatMap((name) => denyRules(readSettings(join(folder, ".claude", name))));

const withParents = (folder: string): string[] => foldersDown(repositoryOf(folder) ?? folder, folder);

/** They hold signing keys, logins and a copy of every log. */
const ourFolders = (): string[] => [configPath(), statePath()].map(realOrSame);

const holdsOurFolders = (roots: string[]): boolean =>
  ourFolders().some((ours) => roots.some((root) => contains(root, ours) || contains(ours, root)));

/** Seat files are left open, since a seat's workspace may be the folder of its own file. */
function ourFilesTest(): (path: string) => boolean {
  const under = (folders: string[]) => {
    const starts = folders.map((folder) => `${comparable(realOrSame(folder))}/`);
    return (path: string) => starts.some((start) => `${path}/`.startsWith(start));
  };
  const isOurs = under(ourFolders());
  const isSeatFile = under([configPath("seats"), configPath("pods", "personas")]);
  return (path) => isOurs(path) && !isSeatFile(path);
}

/** Whether a path from the workspace's root, which may lead up into its repository, is secret or denied. */
export function deniedIn(workspace: Workspace): (path: string) => boolean {
  const { root, checkout, calledFrom } = workspace;
  const roots = [...new Set([root, checkout ?? root].flatMap((folder) => [folder, realOrSame(folder)]))];
  const projects = new Set([
    ...(checkout ? foldersDown(topOf(workspace), root) : []),
    ...[...roots, ...(calledFrom ? [calledFrom, realOrSame(calledFrom)] : [])].flatMap(withParents),
  ]);
  const own = denyRules(readSettings(claudeHome("settings.json")));
  const anchors = [...projects].map((project) => ({ project, rules: [...own, ...workspaceDenyRules(project)] }));
  const tests = anchors.flatMap(({ project, rules }) =>
    rules.map((rule) => denyTest(rule, { project, home: homedir(), roots, realPath: realOrSame })),
  );
  if (holdsOurFolders([...roots, topOf(workspace)])) tests.push(ourFilesTest());
  if (tests.length === 0) return isSecret;
  return (path) => {
    const absolutes = roots.map((folder) => comparable(resolve(folder, path)));
    return isSecret(path) || tests.some((test) => absolutes.some(test));
  };
}

/** Whether a path from the workspace's root is secret, denied or ignored by git. The rules are read once. */
export function hiddenIn(where: Workspace | string): (path: string) => boolean {
  const workspace = asWorkspace(where);
  const isDenied = deniedIn(workspace);
  const { statusOf } = ignoresIn(workspace);
  return (path) => isDenied(path) || statusOf(path) === "ignored";
}
