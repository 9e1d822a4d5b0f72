import { realpathSync } from "node:fs";
import { rgPath } from "@vscode/ripgrep";
import { execa } from "execa";
import { lineBatches } from "../base/lines.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { type Located, locate } from "./confine.ts";
import { hiddenIn } from "./denied.ts";
import { repositoryOf } from "./git.ts";
import { globFilter } from "./glob.ts";

const SECONDS = 20;

export interface Scope {
  root: string;
  target: Located;
  glob?: string;
  signal: AbortSignal;
}

/** Outside a repository, ripgrep would obey either no .gitignore or every one up to the top of the disk. */
function ignoreOptions(root: string, target: Located): string[] {
  if (repositoryOf(target.absolute)) return [];
  const names = target.path ? target.path.split("/") : [];
  const above = names.flatMap((_, depth) =>
    [".gitignore", ".ignore"].flatMap((file) => locate(root, [...names.slice(0, depth), file].join("/")) ?? []),
  );
  return ["--no-require-git", "--no-ignore-parent", ...above.map(({ absolute }) => `--ignore-file=${absolute}`)];
}

/**
 * Runs ripgrep over a target, and hands `take` each line that is about a file the stand-in may see, until it returns
 * false. Ripgrep follows no link and opens no special file on its walk.
 */
export async function ripgrep(scope: Scope, args: string[], take: (path: string, rest: string) => boolean) {
  const filter = globFilter(scope.glob, scope.target.path);
  const { signal } = scope;
  const base = scope.target.path === "" && filter.base ? locate(scope.root, filter.base) : undefined;
  const target = base?.folder ? base : scope.target;
  const cwd = realpathSync.native(scope.root);
  const isHidden = hiddenIn(cwd);
  const options = [
    ...["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--path-separator=/", "--glob=!.git"],
    // A line break in a name would let the rest of it pass for another file's.
    "--glob=!*\n*",
    ...ignoreOptions(cwd, target),
  ];
  signal.throwIfAborted();
  const child = execa(rgPath, [...options, ...filter.args, ...args, "--", `./${target.path}`], {
    cwd,
    cancelSignal: signal,
    timeout: SECONDS * 1000,
    stdin: "ignore",
    buffer: { stdout: false },
    reject: false,
  });
  try {
    for await (const lines of lineBatches(child.stdout)) {
      const hits = lines.map((line) => {
        const [name = "", rest = ""] = line.split("\0", 2);
        return { path: name.replace(/^\.\//, ""), rest };
      });
      for (const { path, rest } of filter.keep(hits.filter(({ path }) => !isHidden(path))))
        if (!take(path, rest)) return;
    }
    const end = await child;
    signal.throwIfAborted();
    if (end.timedOut) throw new Refusal(`Stopped after ${SECONDS} seconds. Give a narrower path or a simpler pattern.`);
    if (end.exitCode === undefined) throw end;
    const [complaint] = end.stderr.split("\n\n");
    if (complaint) throw new Refusal(`${oneLine(complaint, 400)}. Give a simple one-line regex, with ( [ { escaped.`);
  } finally {
    child.kill();
  }
}
