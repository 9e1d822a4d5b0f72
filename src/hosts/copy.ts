// Hosts start a copy of this package, so that they keep working when the npx cache, tarball or clone is gone.
import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { homedir } from "node:os";
import { join } from "node:path";
import { packageFile } from "../base/package.ts";
import { readBytes, replaceFile } from "./files.ts";
import type { Program } from "./host.ts";
import { stableNode } from "./node.ts";

export function copyPath(...parts: string[]): string {
  const usual = (process.platform === "win32" && process.env.LOCALAPPDATA) || join(homedir(), ".local", "share");
  return join(process.env.XDG_DATA_HOME || usual, "discuss", "program", ...parts);
}

export function program(): Program {
  // Windows cannot start a script in place of a program.
  const node = process.platform === "win32" ? stableNode() : nodeScriptPath();
  return [node, copyPath("dist", "discuss.mjs")];
}

export const nodeScriptPath = (): string => copyPath("node");

const ownFolder = (): string => realpathSync(packageFile("."));

type File = { from: string; to: string };

function filesUnder(from: string, to: string): File[] {
  if (!existsSync(from)) return [];
  if (!statSync(from).isDirectory()) return [{ from, to }];
  const names = readdirSync(from).filter((name) => name !== "node_modules");
  return names.flatMap((name) => filesUnder(join(from, name), join(to, name)));
}

const packageOf = (folder: string) => JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));

/** The packages that are not bundled, and theirs in turn, wherever the package manager put them. */
function dependencies(folder: string): File[] {
  const { dependencies: needed, optionalDependencies } = packageOf(folder);
  const { resolve } = createRequire(join(realpathSync(folder), "package.json"));
  return Object.keys({ ...needed, ...optionalDependencies }).flatMap((name) => {
    const found = (resolve.paths(name) ?? []).map((modules) => join(modules, name)).find(existsSync);
    return found ? [...filesUnder(found, copyPath("node_modules", name)), ...dependencies(found)] : [];
  });
}

/** What the copy lacks of this package. The script that hosts start comes last, after all that it imports. */
export function staleFiles(): File[] {
  const own = ownFolder();
  const shipped: string[] = ["package.json", "LICENSE", ...packageOf(own).files];
  const [, script] = program();
  return [...dependencies(own), ...shipped.flatMap((name) => filesUnder(join(own, name), copyPath(name)))]
    .filter(({ from, to }) => !readBytes(to)?.equals(readFileSync(from)))
    .sort((a, b) => Number(a.to === script) - Number(b.to === script));
}

/** An earlier build's files stay, because a server that is running still loads them. Returns the folders made. */
export const updateCopy = (files: File[]): string[] =>
  files.flatMap(({ from, to }) => replaceFile(to, readFileSync(from), statSync(from).mode | 0o200));
