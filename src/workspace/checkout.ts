// What a stand-in cannot see from the files: that they are old, or are only part of the project.
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { count, oneLine } from "../base/text.ts";
import { commitsBehind, git, runGit } from "./git.ts";
import type { Mainline } from "./mainline.ts";
import type { Repository, WorkingTree } from "./repository.ts";

const MAX_NAMES = 10;
const MAX_TAGS = 5;

function fewOf(names: string[]): string {
  const more = names.length > MAX_NAMES ? [`and ${names.length - MAX_NAMES} more`] : [];
  return [...names.slice(0, MAX_NAMES).map((name) => oneLine(name, 80)), ...more].join(", ");
}

/** For a repository whose working tree could not be read. */
export async function whyUnreadable({ top }: Repository): Promise<string> {
  const { code, complaint } = await runGit(top, ["rev-parse", "--git-dir"]);
  let cause = "it is too large or damaged, or its config is not safe to use";
  if (code === undefined) cause = "git is not installed";
  else if (/safe\.directory/.test(complaint)) cause = "it belongs to another user";
  else if (code !== 0) cause = "its .git is missing or damaged";
  return `Git cannot read your workspace's repository: ${cause}. So its branch and its changes are unknown, and you cannot say that any line is merged.`;
}

/** "" where it is behind nothing. */
export async function describeLag(top: string, head: string, { name, tip, upstream }: Mainline): Promise<string> {
  const tips = new Map(name ? [[name, tip]] : []);
  if (upstream) tips.set(upstream.name, upstream.commit);
  const lags: string[] = [];
  for (const [branch, commit] of tips) {
    const behind = await commitsBehind(top, head, commit);
    if (behind > 0) lags.push(`${count(behind, "commit")} behind ${oneLine(branch)}`);
  }
  return lags.length > 0 ? `It is ${lags.join(" and ")}, so what you read may have changed there.` : "";
}

async function sparseNote({ top, prefix, pinned, head, workspace, isHidden }: WorkingTree): Promise<string> {
  if (pinned || (await git(top, "config", "--type=bool", "core.sparseCheckout")) !== "true") return "";
  const folders = (await git(top, "ls-tree", "-r", "-d", "--name-only", "-z", `${head}:${prefix}`))?.split("\0") ?? [];
  const missing: string[] = [];
  for (const folder of folders) {
    const isInLast = folder.startsWith(`${missing.at(-1)}/`);
    if (!isInLast && !existsSync(join(workspace.root, folder)) && !isHidden(folder)) missing.push(folder);
  }
  const absent = missing.length > 0 ? `It lacks these folders: ${fewOf(missing)}.` : "It may lack some files.";
  return `This is a sparse checkout. ${absent} A search with no matches says nothing about those.`;
}

function isEmpty(folder: string): boolean {
  try {
    return readdirSync(folder).length === 0;
  } catch {
    return true;
  }
}

async function submoduleNote({ top, prefix, head, workspace, isHidden }: WorkingTree): Promise<string> {
  const source = ["--no-includes", `--blob=${head}:.gitmodules`];
  const listed = await git(top, "config", ...source, "-z", "--get-regexp", "^submodule\\..*\\.path$");
  const missing = (listed?.split("\0") ?? [])
    .map((record) => record.split("\n")[1] ?? "")
    .filter((path) => path.startsWith(prefix) && !path.split(/[/\\]/).includes(".."))
    .map((path) => path.slice(prefix.length))
    .filter((path) => path && !isHidden(path) && isEmpty(join(workspace.root, path)));
  return missing.length > 0
    ? `These submodules are not checked out, so you cannot see their code: ${fewOf(missing)}.`
    : "";
}

export const isShallow = async (top: string): Promise<boolean> =>
  (await git(top, "rev-parse", "--is-shallow-repository")) === "true";

async function tagNote(top: string): Promise<string> {
  const order = ["--sort=-version:refname", "--sort=-creatordate", "--count=100"];
  const listed = await git(
    top,
    "for-each-ref",
    ...order,
    "--format=%(refname:strip=2) (%(creatordate:short))",
    "refs/tags",
  );
  const releases = listed?.split("\n").filter((tag) => /^(v\d|\S*\d\.\d|release)/i.test(tag)) ?? [];
  return releases.length > 0 ? `Latest release tags: ${fewOf(releases.slice(0, MAX_TAGS))}.` : "";
}

/** A line for each thing that the checkout lacks, and one for its releases. */
export async function checkoutNotes(tree: WorkingTree): Promise<string[]> {
  const shallowNote = isShallow(tree.top).then((shallow) =>
    shallow ? "This is a shallow clone: older commits, tags and other branches may be missing." : "",
  );
  return (await Promise.all([sparseNote(tree), submoduleNote(tree), shallowNote, tagNote(tree.top)])).filter(Boolean);
}
