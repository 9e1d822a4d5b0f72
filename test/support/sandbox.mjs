import { existsSync, mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, delimiter, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const binary = join(root, "dist", "discuss.mjs");
export const isOldest = Boolean(process.env.OLDEST_AGENTS);

/** Where a folder of test/packages has its commands. OLDEST_AGENTS=1 swaps in the oldest releases that we accept. */
export const binariesOf = (name) => join(root, "test", "packages", isOldest ? "oldest" : name, "node_modules", ".bin");

const systemTools = ["git", "sh", "bash", "env", "ps", "cat", "ls", "uname", "which", "dirname", "sed", "tar"];
const folders = (process.env.PATH ?? "").split(delimiter);
const toolPaths = systemTools.flatMap((tool) => folders.map((folder) => join(folder, tool)).find(existsSync) ?? []);

/**
 * A temporary folder with its own HOME, and an environment that holds nothing of this machine's: its PATH has node,
 * a few system tools, and only the agents of the named `packages` (folders of test/packages).
 */
export function sandbox({ packages = [], env = {}, under = tmpdir() } = {}) {
  const dir = realpathSync(mkdtempSync(join(under, "discuss-")));
  const [home, bin, tmp] = ["home", "bin", "tmp"].map((name) => join(dir, name));
  for (const folder of [home, bin, tmp]) mkdirSync(folder);

  for (const path of toolPaths) symlinkSync(path, join(bin, basename(path)));
  symlinkSync(process.execPath, join(bin, "node"));
  const agents = packages.map(binariesOf);

  return {
    dir,
    home,
    bin,
    env: {
      HOME: home,
      TMPDIR: tmp,
      PATH: [bin, ...agents].join(delimiter),
      LANG: "C.UTF-8",
      BROWSER: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      ...env,
    },
    path: (...parts) => join(dir, ...parts),
    /** Writes `{ "relative/path": content }` under the sandbox. */
    write(files) {
      for (const [path, content] of Object.entries(files)) {
        mkdirSync(dirname(join(dir, path)), { recursive: true });
        writeFileSync(join(dir, path), content);
      }
    },
    remove: () => rmSync(dir, { recursive: true, force: true, maxRetries: 5 }),
  };
}
