// What git ignores is often a developer's own settings, dumps and keys, so it is hidden. Dependencies are not.
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import ignore, { type Ignore } from "ignore";
import { userConfig } from "../base/config.ts";
import { isFolder } from "../base/paths.ts";
import { gitSync, repositoryOf } from "./git.ts";
import { relativeTo, within } from "./paths.ts";
import { readSmallFile } from "./text.ts";
import type { Workspace } from "./workspace.ts";

const DEPENDENCY_FOLDERS = new Set([
  ...["node_modules", "bower_components", "jspm_packages", "vendor", "deps", "Pods", "Carthage"],
  ...[".venv", "venv", "site-packages", "__pypackages__"],
]);

/** `opened` is ignored by git and readable all the same: a dependency, or what the user's config names. */
export type IgnoreStatus = "plain" | "opened" | "ignored";

interface Folder {
  status: IgnoreStatus;
  /** The root of its own repository, which may be a submodule. */
  top: string;
  /** The patterns that hold in it, the strongest first. */
  patterns: { from: string; list: Ignore }[];
}

const listOf = (patterns: string | string[]) => ignore({ allowRelativePaths: true }).add(patterns);

function patternsIn(from: string, files: string[]): Folder["patterns"] {
  const texts = files.map(readSmallFile).filter(Boolean);
  return texts.map((text) => ({ from, list: listOf(text.normalize()) }));
}

const excludeFiles = new Map<string, string[]>();

/** A repository's own and the user's global ignore file. Their names are kept, since asking git takes two processes. */
function excludeFilesOf(top: string): string[] {
  let files = excludeFiles.get(top);
  if (!files) {
    const usual = join(process.env.XDG_CONFIG_HOME || join(homedir(), ".config"), "git", "ignore");
    files = [
      gitSync(top, "rev-parse", "--git-path", "info/exclude") || ".git/info/exclude",
      gitSync(top, "config", "--path", "core.excludesFile") || usual,
    ].map((file) => resolve(top, file));
    excludeFiles.set(top, files);
  }
  return files;
}

/** A repository's files and their folders. Git ignores none of these, whatever a pattern says. */
function trackedIn(top: string): Set<string> {
  const tracked = new Set<string>();
  const files = existsSync(join(top, ".git")) ? gitSync(top, "ls-files", "-z") : undefined;
  for (const file of files?.normalize().split("\0") ?? []) {
    for (let path = file; path && !tracked.has(path); path = path.slice(0, Math.max(0, path.lastIndexOf("/")))) {
      tracked.add(path);
    }
  }
  return tracked;
}

/** Whether the strongest pattern that matches this path, if there is one, ignores it. */
function isNamed({ patterns }: Folder, absolute: string, slash: string): boolean {
  const verdicts = patterns.map(({ from, list }) => list.test(relativeTo(from, absolute).normalize() + slash));
  return verdicts.find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}

/** Gives the status of absolute paths under `start`, reading each ignore file once. */
function statusUnder(start: string, opens: string[]): (absolute: string, isFile?: boolean) => IgnoreStatus {
  const folders = new Map<string, Folder>();
  const tracked = new Map<string, Set<string>>();
  const opened = listOf(opens);

  function isTracked({ top }: Folder, absolute: string): boolean {
    if (!tracked.has(top)) tracked.set(top, trackedIn(top));
    return tracked.get(top)?.has(relativeTo(top, absolute).normalize()) ?? false;
  }

  function statusOf(absolute: string, folder: boolean): IgnoreStatus {
    const parent = folderAt(dirname(absolute));
    const slash = folder ? "/" : "";
    if (parent.status === "opened") return "opened";
    if (parent.status === "plain" && (!isNamed(parent, absolute, slash) || isTracked(parent, absolute))) return "plain";
    if (opened.ignores(relativeTo(parent.top, absolute) + slash)) return "opened";
    // Patterns name either the folder, or what is in it, such as vendor/bundle.
    const names = [basename(absolute), basename(dirname(absolute))];
    const isDependency = folder && parent.status === "plain" && names.some((name) => DEPENDENCY_FOLDERS.has(name));
    return isDependency ? "opened" : "ignored";
  }

  function folderAt(absolute: string): Folder {
    const known = folders.get(absolute);
    if (known) return known;
    const parent = absolute === start ? undefined : folderAt(dirname(absolute));
    const status = parent ? statusOf(absolute, true) : "plain";
    const folder: Folder = { status, top: parent?.top ?? start, patterns: [] };
    if (status === "plain" && existsSync(join(absolute, ".git"))) {
      folder.top = absolute;
      folder.patterns = patternsIn(absolute, [join(absolute, ".gitignore"), ...excludeFilesOf(absolute)]);
    } else if (parent && isNamed(parent, absolute, "/")) {
      // It can be plain for the sake of tracked files, and all else in it is still ignored.
      folder.patterns = [{ from: absolute, list: listOf("*") }];
    } else {
      folder.patterns = [...patternsIn(absolute, [join(absolute, ".gitignore")]), ...(parent?.patterns ?? [])];
    }
    folders.set(absolute, folder);
    return folder;
  }

  return (absolute, isFile) => {
    if (!within(start, absolute)) return "plain";
    return !isFile && isFolder(absolute) ? folderAt(absolute).status : statusOf(absolute, false);
  };
}

export interface Ignores {
  /** Takes a path from the workspace's root. Saying that it is a file saves looking. */
  statusOf(path: string, isFile?: boolean): IgnoreStatus;
  /** Whether the ignore files of a repository around the workspace hold in it. */
  inRepository: boolean;
  /** Whether the user's config opens any ignored files. */
  opensMore: boolean;
}

/** An export of a commit goes by its checkout: a file that has since been ignored is hidden in older versions too. */
export function ignoresIn({ root, checkout = root }: Workspace): Ignores {
  const opens = userConfig().readIgnored ?? [];
  const folder = resolve(checkout);
  const top = repositoryOf(folder);
  const fromTop = top ? statusUnder(top, opens) : undefined;
  // A person may seat a folder that the repository around it ignores. It then stands alone.
  const inRepository = fromTop?.(folder) === "plain";
  const status = fromTop && inRepository ? fromTop : statusUnder(folder, opens);
  return {
    statusOf: (path, isFile) => status(resolve(folder, path), isFile),
    inRepository,
    opensMore: opens.length > 0,
  };
}
