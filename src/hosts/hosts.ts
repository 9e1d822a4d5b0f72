import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";
import { opencode } from "./opencode.ts";
import { pi } from "./pi.ts";

export const hosts: Host[] = [claude, codex, gemini, opencode, pi];

export const hostNames = hosts.map(({ name }) => name).join(", ");

const plain = (name: string) => name.toLowerCase().replace(/[\s-]/g, "");

/** The hosts that the person named, by command or by title. */
export function hostsNamed(names: string[]): Host[] {
  const named = names.map((name) => {
    const host = hosts.find((each) => [each.name, plain(each.title)].includes(plain(name)));
    if (!host) throw new Refusal(`There is no host "${oneLine(name)}". Name some of: ${hostNames}.`);
    return host;
  });
  return [...new Set(named)];
}
