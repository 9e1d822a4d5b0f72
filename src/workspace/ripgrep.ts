import { realpathSync } from "node:fs";
import { join } from "node:path";
import { rgPath } from "@vscode/ripgrep";
import { execa } from "execa";
import { lineBatches } from "../base/lines.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { type Located, locateIn } from "./confine.ts";
import { deniedIn } from "./denied.ts";
import { globFilter } from "./glob.ts";
import { type Ignores, ignoresIn } from "./ignored.ts";
import { foldersDown } from "./paths.ts";
import { readSmallFile } from "./text.ts";
import type { Workspace } from "./workspace.ts";

const SECONDS = 20;

/** What one call looks at. */
export interface Scope {
  workspace: Workspace;
  target: Located;
  glob?: string;
  signal: AbortSignal;
}

interface Run {
  signal: AbortSignal;
  cwd?: string;
  input?: Uint8Array;
}

/** The lines that ripgrep prints, in batches. Any end but "found" or "found nothing" is a refusal. */
export async function* ripgrep(args: string[], { signal, cwd, input }: Run): AsyncGenerator<string[]> {
  signal.throwIfAborted();
  const child = execa(rgPath, ["--no-config", "--no-messages", "--no-ignore-messages", ...args], {
    cwd,
    cancelSignal: signal,
    timeout: SECONDS * 1000,
    stdin: input ?? "ignore",
    buffer: { stdout: false },
    reject: false,
  });
  try {
    yield* lineBatches(child.stdout);
    const end = await child;
    signal.throwIfAborted();
    if (end.timedOut) throw new Refusal(`Stopped after ${SECONDS} seconds. Give a narrower path or a simpler pattern.`);
    // 2 is also its code for a file that it could not open, which is no reason to fail.
    if (end.exitCode === undefined || end.exitCode > 2) {
      const cause = end.signal ?? end.code ?? `exit code ${end.exitCode}`;
      throw new Refusal(`ripgrep failed (${cause}), so nothing is known of what matches. Try again, or use read.`);
    }
    const [complaint] = end.stderr.split("\n\n");
    if (complaint) throw new Refusal(`${oneLine(complaint, 400)}. Give a simple one-line regex, with ( [ { escaped.`);
  } finally {
    child.kill();
  }
}

/** Has ripgrep skip what is ignored. That only saves time: what it finds is checked in any case. */
function ignoreOptions({ root, checkout }: Workspace, target: Located, ignores: Ignores): string[] {
  if (checkout || ignores.statusOf(target.path) === "opened") return ["--no-ignore"];
  if (ignores.opensMore) return ["--no-ignore-vcs", "--glob=!node_modules"];
  if (ignores.inRepository) return [];
  // Outside a repository, ripgrep would obey either no .gitignore or every one up to the top of the disk.
  const above = foldersDown(root, join(root, target.path)).slice(0, -1);
  const files = above.flatMap((folder) => [join(folder, ".gitignore"), join(folder, ".ignore")]).filter(readSmallFile);
  return ["--no-require-git", "--no-ignore-parent", ...files.map((file) => `--ignore-file=${file}`)];
}

/**
 * Runs ripgrep over a scope, and gives each line that is about a file the stand-in may see: its path, and what
 * follows that. Ripgrep follows no link and opens no special file on its walk.
 */
export async function* walk(scope: Scope, args: string[]): AsyncGenerator<{ path: string; rest: string }[]> {
  const { workspace, signal } = scope;
  const filter = globFilter(scope.glob, scope.target.path);
  const isDenied = deniedIn(workspace);
  const ignores = ignoresIn(workspace);
  let last = { path: "", hidden: false };
  const isHidden = (path: string, isFile?: boolean) => {
    if (path !== last.path) last = { path, hidden: isDenied(path) || ignores.statusOf(path, isFile) === "ignored" };
    return last.hidden;
  };
  const base = scope.target.path === "" && filter.base ? locateIn(workspace.root, filter.base, isHidden) : undefined;
  const target = base?.folder ? base : scope.target;
  const options = [
    ...["--hidden", "--path-separator=/", "--glob=!.git"],
    // A line break in a name would let the rest of it pass for another file's.
    "--glob=!*\n*",
    ...ignoreOptions(workspace, target, ignores),
  ];
  const cwd = realpathSync.native(workspace.root);
  for await (const lines of ripgrep([...options, ...filter.args, ...args, "--", `./${target.path}`], { cwd, signal })) {
    const hits = lines.map((line) => {
      const [name = "", rest = ""] = line.split("\0", 2);
      return { path: name.replace(/^\.\//, ""), rest };
    });
    yield filter.keep(hits.filter(({ path }) => !isHidden(path, true)));
  }
}
