import { cpSync, mkdirSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { binary, root } from "../support/sandbox.mjs";

/** Runs a program with the sandbox's environment and nothing else. */
export const runIn = (box, command: string, args: string[], options = {}) =>
  execa(command, args, { cwd: box.dir, env: box.env, extendEnv: false, reject: false, all: true, ...options });

export const discuss = (box, ...args: string[]) => runIn(box, process.execPath, [binary, ...args]);

/** The three example projects, and beside them an empty folder to call the meeting from. */
export function shop(box): string {
  cpSync(join(root, "examples", "shop"), box.path("shop"), { recursive: true });
  mkdirSync(box.path("shop", "here"));
  return box.path("shop", "here");
}

export function logIn(cwd: string): { path: string; text: string } {
  const folder = join(cwd, ".discuss", "meetings");
  const path = join(folder, readdirSync(folder).find((name) => name.endsWith(".md")) ?? "");
  return { path, text: readFileSync(path, "utf8") };
}

/** Every file and folder under one, with its content. */
export const snapshot = (folder: string): Record<string, string> =>
  Object.fromEntries(
    readdirSync(folder, { recursive: true }).map((name) => {
      const path = join(folder, String(name));
      return [name, statSync(path).isDirectory() ? "(folder)" : readFileSync(path, "latin1")];
    }),
  );

/** The tarball of the build that is there. npm would run `prepare`, and rebuild dist/ under the other tests. */
export async function pack(box): Promise<string> {
  const stage = box.path("stage");
  const { scripts, ...manifest } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  box.write({ "stage/package.json": JSON.stringify(manifest) });
  const present = readdirSync(root).filter((name) => [...manifest.files, "LICENSE", "README.md"].includes(name));
  for (const name of present) cpSync(join(root, name), join(stage, name), { recursive: true });
  const { stdout } = await execa("npm", ["pack", "--silent", "--offline", "--pack-destination", box.dir], {
    cwd: stage,
  });
  return box.path(stdout.trim());
}

/** The packed package, laid out as npm would, but with no registry: its dependency is the one installed here. */
export async function unpack(box): Promise<string> {
  mkdirSync(box.path("cache", "node_modules"), { recursive: true });
  await execa("tar", ["-xzf", await pack(box), "-C", box.path("cache")]);
  symlinkSync(join(root, "node_modules", "@vscode"), box.path("cache", "node_modules", "@vscode"));
  return box.path("cache", "package", "dist", "discuss.mjs");
}
