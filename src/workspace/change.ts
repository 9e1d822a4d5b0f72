import { firstBytes, oneLine } from "../base/text.ts";
import { locate, relativeTo } from "./confine.ts";
import { hiddenIn } from "./denied.ts";
import { defaultBranch, forkPoint, git, repositoryOf, runGit, withoutFilters } from "./git.ts";
import type { Workspace } from "./workspace.ts";

const MAX_FILES = 40;
const MAX_DIFF_BYTES = 6 * 1024;
/** A file with more changed lines than this would crowd the others out of the diff. */
const MAX_CHANGED_LINES = 200;
const LOCKFILE = /(\.lock|[-.]lock\.(json|yaml)|go\.sum)$/;

/** Git for the working files under one folder of a repository. */
interface Tree {
  top: string;
  /** "" or "packages/ui/". */
  prefix: string;
  inert: string[];
  isHidden(path: string): boolean;
}

async function readStatus({ top, prefix, inert }: Tree) {
  const options = ["--porcelain=v2", "--branch", "--no-ahead-behind", "-z", "--no-renames", "--untracked-files=all"];
  const output = await git(top, ...inert, "status", ...options, "--ignore-submodules=dirty", "--", prefix || ".");
  if (output === undefined) return undefined;
  const records = output.split("\0");
  const header = (name: string) => records.find((record) => record.startsWith(`# branch.${name} `))?.split(" ")[2];
  // The path follows a fixed number of fields, by the kind of record.
  const fields: Record<string, number> = { "1": 8, u: 10, "?": 1 };
  const uncommitted = new Map<string, string>();
  for (const [kind = "", ...rest] of records.map((record) => record.split(" "))) {
    const path =
      fields[kind] &&
      rest
        .slice(fields[kind] - 1)
        .join(" ")
        .slice(prefix.length);
    if (path) uncommitted.set(path, kind === "?" ? "untracked" : "uncommitted");
  }
  const [head, branch] = [header("oid"), header("head")];
  return {
    head: head === "(initial)" ? undefined : head,
    branch: branch === "(detached)" ? undefined : branch,
    uncommitted,
  };
}

/** How the working files differ from that commit. Unlike `git diff`, this never rewrites the index. */
async function diff({ top, prefix, inert }: Tree, base: string, format: string[], paths: string[], maxBuffer?: number) {
  const options = [
    "--no-ext-diff",
    "--no-textconv",
    "--no-renames",
    "--ignore-submodules=dirty",
    `--relative=${prefix}`,
  ];
  const args = [...inert, "diff-index", ...options, ...format, base, "--", ...paths.map((path) => prefix + path)];
  const { output, code } = await runGit(top, args);
  return { output: output.toString(), failed: code !== 0 };
}

async function changedFiles(tree: Tree, base: string) {
  const counted = await diff(tree, base, ["--numstat", "-z"], ["."]);
  // A partial clone may lack the old texts, and still knows the names.
  const { output, failed } = counted.failed ? await diff(tree, base, ["--name-only", "-z"], ["."]) : counted;
  if (failed) return undefined;
  return output
    .split("\0")
    .slice(0, -1)
    .map((record) => {
      if (counted.failed) return { path: record, size: "changed", lines: Infinity };
      const [added, removed, ...path] = record.split("\t");
      const size = added === "-" ? "binary" : `+${added} -${removed}`;
      return { path: path.join("\t"), size, lines: Number(added) + Number(removed) };
    });
}

async function patch(tree: Tree, base: string, files: { path: string; lines: number }[]): Promise<string[]> {
  const secrets = files.map(({ path }) => path).filter(tree.isHidden);
  const paths = files
    .filter(({ path, lines }) => lines <= MAX_CHANGED_LINES && !tree.isHidden(path) && !LOCKFILE.test(path))
    .slice(0, MAX_FILES)
    .map(({ path }) => path)
    // Where a file has become a folder, its name would select the secret files in that folder too.
    .filter((path) => !secrets.some((secret) => secret.startsWith(`${path}/`)));
  if (paths.length === 0) return [];
  const { output, failed } = await diff(
    tree,
    base,
    ["--unified=2", "--irreversible-delete"],
    paths,
    4 * MAX_DIFF_BYTES,
  );
  const text = output.replace(/^index .*\n(?:--- .*\n\+\+\+ .*\n)?/gm, "");
  const kept = firstBytes(text, MAX_DIFF_BYTES).replace(/[^\n]*$/, "");
  const whole = !failed && kept === text && paths.length === files.length - secrets.length;
  return ["", kept.trimEnd(), ...(whole ? [] : ["[Part of the diff. Read the files for the rest.]"])];
}

/** The workspace's branch, and its unmerged and uncommitted work. "" where git has nothing to say. Never rejects. */
export async function describeChange({ root }: Workspace): Promise<string> {
  const folder = locate(root, ".")?.absolute;
  const top = folder && repositoryOf(folder);
  if (!folder || !top) return "";
  const [inert, main] = await Promise.all([withoutFilters(top), defaultBranch(top)]);
  if (!inert) return "";
  const tree = { top, prefix: top === folder ? "" : `${relativeTo(top, folder)}/`, inert, isHidden: hiddenIn(folder) };
  const status = await readStatus(tree);
  if (!status) return "";

  const { head, branch, uncommitted } = status;
  const where = `Your workspace is ${branch ? `on branch ${oneLine(branch)}` : `at commit ${head?.slice(0, 7)}`}`;
  if (!head) return `${where}, with no commits yet.`;
  const base = main ? await forkPoint(top, head, main.commit) : head;
  const changed = base !== head || uncommitted.size > 0 ? await changedFiles(tree, base) : [];
  if (!changed) return `${where}.`;
  const sizes = new Map(changed.map(({ path, size }) => [path, size]));
  const paths = [...new Set([...sizes.keys(), ...uncommitted.keys()])].filter((path) => !tree.isHidden(path));
  if (paths.length === 0) return `${where}, with no unmerged changes.`;

  const notes = (path: string) => [sizes.get(path), uncommitted.get(path)].filter(Boolean).join(", ");
  return [
    `${where}. These changes are not ${main ? `on ${oneLine(main.name)}` : "committed"} yet:`,
    ...paths.slice(0, MAX_FILES).map((path) => `- ${oneLine(path)} (${notes(path)})`),
    ...(paths.length > MAX_FILES ? [`- and ${paths.length - MAX_FILES} more`] : []),
    ...(await patch(tree, base, changed)),
  ].join("\n");
}
