// Tells a stand-in which ignored folders exist, so that it does not take "no matches" for "nothing there".
import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { oneLine } from "../base/text.ts";
import { deniedIn } from "./denied.ts";
import { ignoresIn } from "./ignored.ts";
import type { Workspace } from "./workspace.ts";

const MAX_VISITED = 300;
const MAX_NAMED = 8;
const CACHE = /^(?:__pycache__|\.\w+_cache|\.cache|\.idea|\.vscode|\.gradle|\.turbo)$/;

function foldersIn(root: string, path: string): string[] {
  try {
    const entries = readdirSync(join(root, path), { withFileTypes: true });
    return entries
      .filter((entry) => entry.isDirectory() && !CACHE.test(entry.name))
      .map(({ name }) => posix.join(path, name));
  } catch {
    return [];
  }
}

function sentence(label: string, folders: string[]): string[] {
  const names = folders.slice(0, MAX_NAMED).map((path) => oneLine(`${path}/`, 80));
  if (folders.length > MAX_NAMED) names.push(`${folders.length - MAX_NAMED} more`);
  return names.length > 0 ? [`${label}: ${names.join(", ")}.`] : [];
}

/** The ignored folders nearest to `from`, in a line for each kind. */
export function ignoredFolderNotes(workspace: Workspace, from = ""): string[] {
  const { root } = workspace;
  const isDenied = deniedIn(workspace);
  const { statusOf, opensMore } = ignoresIn(workspace);
  if (statusOf(from) !== "plain") return [];
  const visibleIn = (path: string) => foldersIn(root, path).filter((folder) => !isDenied(folder));
  const isClone = (path: string) => existsSync(join(root, path, ".git"));

  const found = { plain: [from], opened: [] as string[], ignored: [] as string[] };
  for (const [visited, folder] of found.plain.entries()) {
    if (visited === MAX_VISITED) break;
    for (const path of visibleIn(folder)) found[statusOf(path)].push(path);
  }
  const clones = found.ignored.flatMap((path) => (isClone(path) ? [path] : visibleIn(path).filter(isClone)));
  const skipped = opensMore ? found.opened.filter((path) => path.endsWith("node_modules")) : found.opened;
  return [
    ...sentence("Searched only when given as path", skipped),
    ...sentence(
      "Ignored by git, so hidden from you",
      found.ignored.filter((path) => !isClone(path)),
    ),
    ...sentence("Separate repositories, hidden from you (ask for a seat for one that matters)", clones),
  ];
}
