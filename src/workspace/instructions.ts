import { firstBytes } from "../base/text.ts";
import { locate, readText } from "./confine.ts";
import type { Workspace } from "./workspace.ts";

const MAX_BYTES = 32 * 1024;

/** A line that only points at AGENTS.md: an import, a link, or a symlink that Windows checked out as text. */
const POINTER = /^(?:(?:see|read|follow) )?(?:\[[^\]\n]*\]\()?[@`]?(?:\.\.?\/)?AGENTS\.md[`)]?\.? *$/gim;

/** The workspace's CLAUDE.md, with AGENTS.md where it refers to that; else AGENTS.md; else "". */
export function readInstructions({ root }: Workspace): string {
  const read = (name: string) => (readText(locate(root, name)) ?? "").replaceAll("\r\n", "\n").trim();
  const claude = read("CLAUDE.md") || read(".claude/CLAUDE.md");
  const agents = !claude || claude.includes("AGENTS.md") ? read("AGENTS.md") : "";
  const text = agents && agents !== claude ? `${claude.replace(POINTER, "").trim()}\n\n${agents}`.trim() : claude;
  const kept = firstBytes(text, MAX_BYTES);
  return kept === text ? text : `${kept}\n[Cut at ${MAX_BYTES / 1024} KB. Read CLAUDE.md or AGENTS.md for the rest.]`;
}

/** A system prompt, followed by the workspace's own instructions where it has some. */
export function withInstructions(system: string, workspace?: Workspace): string {
  const instructions = workspace && readInstructions(workspace);
  return instructions ? `${system}\n\nYour project's own instructions:\n\n${instructions}` : system;
}
