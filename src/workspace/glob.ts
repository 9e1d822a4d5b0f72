import { createContext, runInContext } from "node:vm";
import picomatch from "picomatch";
import { Refusal } from "../base/refusal.ts";

const BUDGET_MS = 2000;

interface GlobFilter {
  /** Options that save ripgrep reading files that cannot match. */
  args: string[];
  /** The plain folders that it starts with. */
  base?: string;
  keep<T extends { path: string }>(hits: T[]): T[];
}

/**
 * Ripgrep's own --glob overrides the ignore files, so globs are matched here: from the workspace or from the folder
 * asked about, and by name alone where they have no slash.
 */
export function globFilter(glob: string | undefined, folder: string): GlobFilter {
  if (!glob) return { args: [], keep: (hits) => hits };
  // Brackets in a path such as app/(shop)/page.tsx are part of its name.
  const literal = glob.replace(/(?<!\\)[()|+]/g, "\\$&");
  const matcher = picomatch(literal, { dot: true, noextglob: true, basename: !glob.includes("/") });
  const matches = (path: string) => matcher(path) || (folder !== "" && matcher(path.slice(folder.length + 1)));
  const name = /^(?:[^!]*\/)?((?:[\w.*-]|\{[\w.-]+(?:,[\w.-]+)+\})+)$/.exec(glob)?.[1];
  const context = createContext();
  let left = BUDGET_MS;

  return {
    args: name && !name.includes("**") ? [`--type-add=wanted:${name}`, "--type=wanted"] : [],
    base: /^(?:\.\/)?((?:[\w.@-]+\/)+)/.exec(glob)?.[1],
    keep(hits) {
      const started = performance.now();
      try {
        // A glob can backtrack without end, and only a script's timeout interrupts that.
        context.run = () => hits.filter(({ path }) => matches(path));
        return runInContext("run()", context, { timeout: Math.max(1, Math.ceil(left)) });
      } catch {
        throw new Refusal("That glob takes too long to match. Use a simpler one, or give a path.");
      } finally {
        left -= performance.now() - started;
      }
    },
  };
}
