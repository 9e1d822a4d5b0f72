import { basename, dirname, resolve } from "node:path";
import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { isSecret } from "../workspace/secrets.ts";
import { splitFrontMatter } from "./front-matter.ts";
import { tidyName } from "./naming.ts";
import { isMarkdown, shown } from "./paths.ts";
import { readText, tooLarge } from "./read-text.ts";
import { BUILT_IN_AGENTS, checkSettings, withoutBlanks } from "./settings.ts";

export interface SeatFile {
  /** May be a reserved one: a chair can be called Facilitator, though a seat cannot. */
  name: string;
  description?: string;
  /** As written. */
  workspace?: string;
  agent?: string;
  model?: string;
  /** A `model` in another tool's words, such as "GPT-5" or "Claude Sonnet 4", which no agent takes as an id. */
  foreignModel?: string;
  /** An `agent` that names one of a host's subagents or modes, and none of our agents. */
  foreignAgent?: string;
  peer?: string;
  persona: string;
}

/** A skill, command, prompt or agent file, which was written for a coding agent and not for us. */
export const isAgentFile = (path: string): boolean =>
  /(^|[/\\])skill\.md$|\.(agent|chatmode|prompt)\.md$|[/\\](agents?|commands?|skills?)[/\\][^/\\]+$/i.test(path);

const isOurAgent = (name: string): boolean =>
  BUILT_IN_AGENTS.includes(name) || Object.hasOwn(userConfig().agents ?? {}, name);

export function parseSeatFile(text: string, fallbackName: string, source = fallbackName): SeatFile {
  if (Buffer.byteLength(text) > limits.personaBytes) throw tooLarge(source, limits.personaBytes);
  const { field, body } = splitFrontMatter(text, shown(source));
  const setting = (key: string) => field(key)?.replace(/^(inherit|default|~)$/i, "") || undefined;

  const model = setting("model");
  const foreign = model !== undefined && /^(\[|- |GPT-|\w.*\s)/s.test(model.slice(0, 200));
  // In a skill that forks, `agent` always names one of the host's subagents.
  const agent = field("context") === "fork" ? undefined : setting("agent");
  const isForeignAgent = agent !== undefined && isAgentFile(source) && !isOurAgent(agent);
  const description = field("description");
  const file = withoutBlanks({
    name: tidyName(field("name") ?? "") || tidyName(fallbackName),
    description: description && oneLine(description, 1024),
    workspace: field("workspace"),
    agent: isForeignAgent ? undefined : agent,
    foreignAgent: isForeignAgent ? oneLine(agent, 60) : undefined,
    model: foreign ? undefined : model,
    foreignModel: foreign ? oneLine(model, 60) : undefined,
    peer: field("peer"),
    persona: body,
  });
  checkSettings(file, shown(source));
  return file;
}

export function readSeatFile(path: string): SeatFile {
  const [given, real] = [resolve(path), realOrSame(path)];
  const subject = given === real ? shown(given) : `${shown(given)} leads to ${shown(real)}, which`;
  // `.discuss/` is secret for its logs. The seat files in it are there to be read.
  if (isSecret(real.replace(/\.discuss[\\/]seats[\\/]/, ""))) {
    throw new Refusal(`${subject} is among the secret files, and is never read. Keep the persona in .discuss/seats/.`);
  }
  if (!isMarkdown(real)) throw new Refusal(`${subject} is not a markdown file. A seat file's name ends in .md.`);

  const stem = basename(given).replace(/(\.(agent|chatmode))?\.\w+$/i, "");
  const fallbackName = /^skill$/i.test(stem) ? basename(dirname(given)) : stem;
  const text = readText(real, limits.personaBytes);
  // A save that failed or is under way must not cost a turn with no persona, on the default model.
  if (!text.trim()) throw new Refusal(`${subject} is empty. Write the persona in it.`);
  return parseSeatFile(text, fallbackName, given);
}
