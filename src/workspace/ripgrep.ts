import { spawn } from "node:child_process";
import { realpathSync } from "node:fs";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Place } from "./confine.ts";
import { repositoryOf } from "./git.ts";
import { isSecret } from "./secrets.ts";

const SECONDS = 20;

export interface Scope {
  root: string;
  place: Place;
  glob?: string;
  signal: AbortSignal;
}

async function globFilter({ glob, place }: Scope): Promise<{ args: string[]; matches(path: string): boolean }> {
  if (!glob) return { args: [], matches: () => true };
  // Such globs become regular expressions that backtrack, in this process.
  if ((glob.match(/\*+|[{(]/g) ?? []).length > 4 || /[()|+]/.test(glob.replace(/\\./g, "")))
    throw new Refusal("That glob is too intricate. Use up to four * or {a,b}, escape ( ) | +, or give a path.");
  const { default: picomatch } = await import("picomatch");
  const matches = picomatch(glob, { dot: true, basename: !glob.includes("/") });
  // Ripgrep's own --glob overrides the ignore files. A file type does not, and saves it reading the other files.
  const extension = /^[^!]*(\.\w+|\.\{[\w,]+\})$/.exec(glob)?.[1];
  return {
    args: extension ? [`--type-add=wanted:*${extension}`, "--type=wanted"] : [],
    matches: (path) => matches(path) || (place.path !== "" && matches(path.slice(place.path.length + 1))),
  };
}

/**
 * Runs ripgrep over a place, and hands `take` each line that is about a file the stand-in may see, until it returns
 * false. Ripgrep follows no link and opens no special file on its walk.
 */
export async function ripgrep(scope: Scope, args: string[], take: (path: string, rest: string) => boolean) {
  const [{ rgPath }, filter] = await Promise.all([import("@vscode/ripgrep"), globFilter(scope)]);
  const { place, signal } = scope;
  const cwd = realpathSync.native(scope.root);
  const outsideGit = place.path ? ["--no-require-git"] : ["--no-require-git", "--no-ignore-parent"];
  const options = [
    ...["--no-config", "--no-messages", "--no-ignore-messages", "--hidden", "--path-separator=/", "--glob=!.git"],
    // A line break in a name would let the rest of it pass for another file's.
    "--glob=!*\n*",
    ...(repositoryOf(cwd) ? [] : outsideGit),
  ];
  signal.throwIfAborted();
  const child = spawn(rgPath, [...options, ...filter.args, ...args, "--", `./${place.path}`], {
    cwd,
    signal,
    stdio: ["ignore", "pipe", "pipe"],
    windowsHide: true,
  });

  let [partial, errors, enough] = ["", "", false];
  child.stderr.setEncoding("utf8").on("data", (text) => {
    errors += text;
  });
  child.stdout.setEncoding("utf8").on("data", (text) => {
    const lines = (partial + text).split("\n");
    partial = lines.pop() ?? "";
    for (const line of enough ? [] : lines) {
      const [name = "", rest = ""] = line.split("\0", 2);
      const path = name.replace(/^\.\//, "");
      if (isSecret(path) || !filter.matches(path) || take(path, rest)) continue;
      enough = true;
      child.kill();
      break;
    }
  });
  const timer = setTimeout(() => child.kill(), SECONDS * 1000);
  const code = await new Promise((done, fail) => child.on("close", done).on("error", fail)).finally(() =>
    clearTimeout(timer),
  );
  if (enough) return;
  if (code === null) throw new Refusal(`Stopped after ${SECONDS} seconds. Give a narrower path or a simpler pattern.`);
  if (errors) throw new Refusal(`${oneLine(errors.split("\n\n")[0] ?? "", 400)}. Escape ( [ { to match them as text.`);
}
