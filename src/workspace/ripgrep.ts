import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { text } from "node:stream/consumers";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { locate, type Place } from "./confine.ts";
import { hiddenIn } from "./denied.ts";
import { repositoryOf } from "./git.ts";
import { globFilter } from "./glob.ts";

const SECONDS = 20;

export interface Scope {
  root: string;
  place: Place;
  glob?: string;
  signal: AbortSignal;
}

/** Outside a repository, ripgrep would obey either no .gitignore or every one up to the top of the disk. */
function ignoreOptions(root: string, place: Place): string[] {
  if (repositoryOf(place.absolute)) return [];
  const names = place.path ? place.path.split("/") : [];
  const above = names.flatMap((_, depth) =>
    [".gitignore", ".ignore"].flatMap((file) => locate(root, [...names.slice(0, depth), file].join("/")) ?? []),
  );
  return ["--no-require-git", "--no-ignore-parent", ...above.map(({ absolute }) => `--ignore-file=${absolute}`)];
}

/**
 * Runs ripgrep over a place, and hands `take` each line that is about a file the stand-in may see, until it returns
 * false. Ripgrep follows no link and opens no special file on its walk.
 */
export async function ripgrep(scope: Scope, args: string[], take: (path: string, rest: string) => boolean) {
  const [{ rgPath }, filter] = await Promise.all([import("@vscode/ripgrep"), globFilter(scope.glob, scope.place.path)]);
  const { signal } = scope;
  const base = scope.place.path === "" && filter.base ? locate(scope.root, filter.base) : undefined;
  const place = base?.folder ? base : scope.place;
  const cwd = realpathSync.native(scope.root);
  const isHidden = hiddenIn(cwd);
  const options = [
    ...["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--path-separator=/", "--glob=!.git"],
    // A line break in a name would let the rest of it pass for another file's.
    "--glob=!*\n*",
    ...ignoreOptions(cwd, place),
  ];
  signal.throwIfAborted();
  const child = spawn(rgPath, [...options, ...filter.args, ...args, "--", `./${place.path}`], {
    cwd,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });

  const ended = new Promise((done) => child.on("close", done).on("error", done));
  const errors = text(child.stderr).catch(() => "");
  const timer = setTimeout(() => child.kill(), SECONDS * 1000);
  try {
    let partial = "";
    for await (const chunk of child.stdout.setEncoding("utf8")) {
      const lines = (partial + chunk).split("\n");
      partial = lines.pop() ?? "";
      const hits = lines.map((line) => {
        const [name = "", rest = ""] = line.split("\0", 2);
        return { path: name.replace(/^\.\//, ""), rest };
      });
      for (const { path, rest } of filter.keep(hits.filter(({ path }) => !isHidden(path))))
        if (!take(path, rest)) return;
    }
    const end = await ended;
    if (end instanceof Error) throw end;
    if (end === null) throw new Refusal(`Stopped after ${SECONDS} seconds. Give a narrower path or a simpler pattern.`);
    const [complaint] = (await errors).split("\n\n");
    if (complaint) throw new Refusal(`${oneLine(complaint, 400)}. Give a simple one-line regex, with ( [ { escaped.`);
  } finally {
    clearTimeout(timer);
    child.kill();
  }
}
