// A small map of a workspace for a stand-in's first message, so that its first call need not be `list`.
import { Refusal } from "../base/refusal.ts";
import { count, oneLine } from "../base/text.ts";
import { locate } from "./confine.ts";
import { ignoredFolderNotes } from "./left-out.ts";
import { filesIn } from "./list.ts";
import type { Workspace } from "./workspace.ts";

const MAX_BYTES = 800;
const MAX_SECONDS = 5;
const MAX_NAMED_FILES = 14;
const MAX_NAMED_FOLDERS = 24;
/** Worth naming, and not worth opening. */
const MINOR =
  /^(?:\..*|tests?|__tests__|specs?|e2e|fixtures|testdata|vendor|third_party|assets|images|img|icons|public|static|locales?|lang|i18n|translations|migrations)$/i;
const CLUTTER =
  /^(?:\.|licen[cs]e|code.of.conduct|contributing)|[.-]lock\b|\.(?:sum|png|jpe?g|gif|svg|ico|webp|woff2?|ttf)$/i;

interface Folder {
  /** From the workspace's root. A folder that holds only one folder is joined with it. */
  path: string;
  /** The paths below it. */
  files: string[];
}

function childrenOf({ path, files }: Folder): { folders: Folder[]; names: string[] } {
  const groups = new Map<string, string[]>();
  const names: string[] = [];
  for (const file of files) {
    const name = file.slice(0, file.indexOf("/") + 1);
    if (name && !groups.has(name)) groups.set(name, []);
    if (name) groups.get(name)?.push(file.slice(name.length));
    else names.push(file);
  }
  return { names, folders: [...groups].map(([name, below]) => joined({ path: path + name, files: below })) };
}

function joined(folder: Folder): Folder {
  const name = folder.files[0]?.slice(0, folder.files[0].indexOf("/") + 1);
  if (!name || !folder.files.every((file) => file.startsWith(name))) return folder;
  return joined({ path: folder.path + name, files: folder.files.map((file) => file.slice(name.length)) });
}

const largestFirst = (a: Folder, b: Folder) => b.files.length - a.files.length;

/** One line, such as `src/: api/ 12, ui/ 40, main.ts`, and the folders that it names. */
function describe(folder: Folder): { line: string; folders: Folder[] } {
  const { folders: all, names } = childrenOf(folder);
  const largest = new Set(all.toSorted(largestFirst).slice(0, MAX_NAMED_FOLDERS));
  const folders = all.filter((each) => largest.has(each));
  const named = names.filter((name) => !CLUTTER.test(name)).slice(0, MAX_NAMED_FILES);
  const parts = [...folders.map(({ path, files }) => `${path.slice(folder.path.length)} ${files.length}`), ...named];
  const others = all.length + names.length - parts.length;
  if (others > 0) parts.push(`${others} more`);
  return { line: oneLine(`${folder.path || "./"}: ${parts.join(", ")}`, 700), folders };
}

/** Opens the largest folders first, for as long as their lines fit. */
function outline(files: string[], room: number): string[] {
  const lines: string[] = [];
  const waiting: Folder[] = [{ path: "", files }];
  let left = room;
  for (let folder = waiting.shift(); folder && left > 40; folder = waiting.sort(largestFirst).shift()) {
    const { line, folders } = describe(folder);
    const bytes = Buffer.byteLength(line) + 1;
    if (bytes > left && lines.length > 0) continue;
    left -= bytes;
    lines.push(line);
    waiting.push(...folders.filter(({ path }) => !path.split("/").some((name) => MINOR.test(name))));
  }
  return [...lines.slice(0, 1), ...lines.slice(1).sort()];
}

/** "" for a workspace that is empty, or cannot be listed in a few seconds. */
export async function repositoryMap(workspace: Workspace): Promise<string> {
  const target = locate(workspace, ".");
  if (!target) return "";
  const signal = AbortSignal.timeout(MAX_SECONDS * 1000);
  const files = await filesIn({ workspace, target, signal }).catch((error) =>
    signal.aborted || error instanceof Refusal ? [] : Promise.reject(error),
  );
  if (files.length === 0) return "";
  const title = `Your workspace has ${count(files.length, "file")}. A number is how many are in that folder.`;
  const notes = ignoredFolderNotes(workspace);
  return [title, ...outline(files, MAX_BYTES - Buffer.byteLength([title, ...notes].join("\n"))), ...notes].join("\n");
}
