import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

/** Runs a command in the open, and ends this script if it fails. */
export function run(command, args, options) {
  const shell = process.platform === "win32" && command === "npm";
  const { status } = spawnSync(command, args, { cwd: root, stdio: "inherit", shell, ...options });
  if (status !== 0) process.exit(status ?? 1);
}

/** Installs one of this repository's packages, unless its lockfile is already installed. */
export function install(folder, ...flags) {
  const cwd = join(root, folder);
  const installed = join(cwd, "node_modules", ".package-lock.json");
  if (existsSync(installed) && statSync(installed).mtimeMs >= statSync(join(cwd, "package-lock.json")).mtimeMs) return;
  run("npm", ["ci", "--include=dev", "--no-audit", "--no-fund", ...flags], { cwd, stdio: ["ignore", 2, 2] });
}
