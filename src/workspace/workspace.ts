import { relative, resolve } from "node:path";
import { repositoryOf } from "./git.ts";

/** The folder that one stand-in reads. */
export interface Workspace {
  /** Its real, absolute path. */
  root: string;
  /** The folder where the meeting was called, whose deny rules apply too. */
  calledFrom?: string;
  /** For a seat at a git ref, `root` is a temporary export. This is the real folder, whose deny rules apply too. */
  checkout?: string;
  /** The commit that was exported. */
  commit?: string;
}

export const asWorkspace = (where: Workspace | string): Workspace =>
  typeof where === "string" ? { root: where } : where;

/** The root of its repository, or of the export that stands for it. Outside a repository, its own root. */
export function topOf({ root, checkout = root }: Workspace): string {
  return resolve(root, relative(checkout, repositoryOf(checkout) ?? checkout));
}

/** What `discuss workspace` needs to find the user's deny rules, global ignore file, and our own folders. */
export function workspaceEnvironment(): Record<string, string> {
  const names = [
    "CLAUDE_CONFIG_DIR",
    "XDG_CONFIG_HOME",
    "XDG_STATE_HOME",
    "APPDATA",
    "LOCALAPPDATA",
    "GIT_CONFIG_GLOBAL",
  ];
  return Object.fromEntries(names.flatMap((name) => (process.env[name] ? [[name, process.env[name]]] : [])));
}

/** The arguments of `discuss workspace` that serve it. */
export const workspaceArguments = ({ root, ...rest }: Workspace): string[] => [
  root,
  ...(rest.calledFrom ? ["--called-from", rest.calledFrom] : []),
  ...(rest.checkout ? ["--checkout", rest.checkout] : []),
  ...(rest.commit ? ["--commit", rest.commit] : []),
];
