import { readFileSync } from "node:fs";
import { prompt as fillPrompt, packageFile, version } from "../base/package.ts";
import type { Setting } from "./settings/setting.ts";

/** The node binary and the script that start the installed copy. */
export type Program = [node: string, script: string];

/** How one host is given the command and the server. */
export interface Host {
  /** Its command, and its name after `discuss install`. */
  name: string;
  title: string;
  /** What the person types there. */
  entry: string;
  /** The files that are wholly ours, by path. */
  files(program: Program): Record<string, string>;
  /** Our entry in a settings file of the user's. */
  setting?(program: Program): Setting;
  /** What the person should know after installing. */
  note?: string;
  /** Why the host would not load an installation whose files are in order. */
  obstacle?(): Promise<string | undefined>;
}

/** Every file of ours holds these words. One that does not is never replaced or removed. */
export const MARK = "Written by discuss install";

const DESCRIPTION = "Hold a meeting between read-only stand-ins for your repositories";

/** The one facilitator prompt. `topic` is how the host spells what the person typed. */
export const facilitator = (topic: string): string => fillPrompt("facilitator", { topic });

/** A template from extension/, filled. */
export function template(path: string, prompt = ""): string {
  const slots: Record<string, string> = { mark: `${MARK}, which replaces it.`, description: DESCRIPTION, prompt };
  const text = readFileSync(packageFile(`extension/${path}.template`), "utf8");
  return text.replace(/\{\{(\w+)\}\}/g, (_, slot) => slots[slot] ?? "");
}

/** The text of a plugin's or an extension's manifest. */
export const manifest = (fields: object): string =>
  `${JSON.stringify({ name: "discuss", version: version(), description: `${DESCRIPTION}. ${MARK}.`, ...fields }, null, 2)}\n`;

export const serverOf = ([command, script]: Program) => ({ command, args: [script, "mcp"] });
