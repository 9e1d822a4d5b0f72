import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

// This file runs from src/base/ under the tests, and from dist/ once built.
const root = new URL(import.meta.url.endsWith(".ts") ? "../../" : "../", import.meta.url);

/** The path of a file that ships in this package. */
export const packageFile = (path: string): string => fileURLToPath(new URL(path, root));

export const version = (): string => JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;

/** Command and arguments that start this installation of discuss, whatever is on PATH. */
export const ownCommand = (...args: string[]): [string, ...string[]] => [
  process.execPath,
  packageFile("dist/discuss.mjs"),
  ...args,
];

/**
 * A file from prompts/ with its `{{slots}}` filled. `{{#slot}}…{{/slot}}` stays only where the slot has a value,
 * and `{{^slot}}…{{/slot}}` only where it has none. Values are never read as templates.
 */
export function prompt(name: string, slots: Record<string, string | undefined>): string {
  return readFileSync(packageFile(`prompts/${name}.md`), "utf8")
    .replace(/\{\{([#^])(\w+)\}\}([\s\S]*?)\{\{\/\2\}\}/g, (_, kind, slot, text) =>
      Boolean(slots[slot]) === (kind === "#") ? text : "",
    )
    .replace(/\n{3,}/g, "\n\n")
    .replace(/\{\{(\w+)\}\}/g, (_, slot) => slots[slot] ?? "")
    .trim();
}
