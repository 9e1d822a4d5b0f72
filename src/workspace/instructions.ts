// The project instructions that a seat's own agent would load if it were started in the workspace.
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, posix, resolve } from "node:path";
import { firstBytes, oneLine } from "../base/text.ts";
import { locate, locateIn, readText } from "./confine.ts";
import { deniedIn } from "./denied.ts";
import { ignoresIn } from "./ignored.ts";
import { foldersDown, relativeTo } from "./paths.ts";
import { isBinary } from "./text.ts";
import { topOf, type Workspace } from "./workspace.ts";

const MAX_BYTES = 32 * 1024;
const MAX_FILES = 200;
const MAX_IMPORT_DEPTH = 5;

const RULES = ".claude/rules";
const CLAUDE = ["CLAUDE.md", ".claude/CLAUDE.md"];
/** In each folder, an agent takes the first group that has a file. The later ones are other agents', and better than none. */
const MAIN_FILES: Record<string, string[][]> = {
  claude: [CLAUDE, ["AGENTS.md"]],
  codex: [["AGENTS.override.md"], ["AGENTS.md"], CLAUDE],
  gemini: [["GEMINI.md"], ["AGENTS.md"], CLAUDE],
  opencode: [["AGENTS.md"], CLAUDE],
};
/** These are often ignored by git, and are loaded all the same. */
const INSTRUCTION_FILE = /(?:^|\/)(?:(?:CLAUDE|AGENTS|GEMINI)(?:\.local|\.override)?|\.claude\/rules\/.+)\.md$/i;

/** A line that only points at AGENTS.md: an import, a link, or a symlink that Windows checked out as text. */
const POINTER = /^(?:(?:see|read|follow) )?(?:\[[^\]\n]*\]\()?[@`]?(?:\.\/)?AGENTS\.md[`)]?\.? *$/gim;

interface Part {
  /** From the workspace's root, so it may start with "../". */
  path: string;
  absolute: string;
  text: string;
}

/** The paths after an `@`, outside code. */
function importsOf(text: string): string[] {
  const prose = text.replace(/^ *(```|~~~).*?(?:^ *\1|$(?!\n))|`[^`\n]*`/gms, "");
  const names = [...prose.matchAll(/(?<!\S)@((?:\\ |[^\s#])+)/g)].map(([, name = ""]) => name.replaceAll("\\ ", " "));
  return [...new Set(names.map((name) => name.replace(/[.,;:!?)]$/, "")))].slice(0, MAX_FILES);
}

/** Links to folders are not followed, so this stays in the repository and ends. */
function markdownFilesIn(folder: string): string[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) return markdownFilesIn(path);
      return path.endsWith(".md") ? [path] : [];
    });
  } catch {
    return [];
  }
}

/** Opens files of the workspace's repository, and none that is hidden. */
function repositoryReader(workspace: Workspace) {
  const { root } = workspace;
  const isDenied = deniedIn(workspace);
  const { statusOf, inRepository } = ignoresIn(workspace);
  // A home folder that is kept in git is not a project.
  const top = inRepository && topOf(workspace) !== homedir() ? topOf(workspace) : root;
  const fromRoot = (path: string) => relativeTo(root, join(top, path));

  function open(absolute: string, { imported = false } = {}): Part | undefined {
    const isIgnored = (path: string) =>
      statusOf(fromRoot(path)) === "ignored" && (imported || !INSTRUCTION_FILE.test(path));
    const file = locateIn(top, absolute, (path) => isDenied(fromRoot(path)) || isIgnored(path));
    const text = readText(file)?.replaceAll("\r\n", "\n").trim();
    return file && text && !isBinary(text) ? { path: fromRoot(file.path), absolute: file.absolute, text } : undefined;
  }
  function rulesOf(folder: string): string[] {
    const rules = locateIn(top, join(folder, RULES), (path) => isDenied(fromRoot(path)));
    return rules ? markdownFilesIn(rules.absolute).sort().slice(0, MAX_FILES) : [];
  }
  return { folders: foldersDown(top, root).reverse(), open, rulesOf };
}

/** The workspace's own come first, so that a cut takes its parents'. */
function instructionParts(workspace: Workspace, agent: string): Part[] {
  const { folders, open, rulesOf } = repositoryReader(workspace);
  const isClaude = agent === "claude" || !Object.hasOwn(MAIN_FILES, agent);
  const parts = new Map<string, Part>();

  function add(part: Part | undefined, depth = 0): void {
    if (!part || parts.has(part.absolute) || parts.size >= MAX_FILES) return;
    parts.set(part.absolute, part);
    const hasImports = depth < MAX_IMPORT_DEPTH && (isClaude || depth > 0 || !/AGENTS[.\w]*$/.test(part.path));
    for (const name of hasImports ? importsOf(part.text) : []) {
      add(open(resolve(dirname(part.absolute), name), { imported: true }), depth + 1);
    }
  }

  for (const folder of folders) {
    const groups = (MAIN_FILES[isClaude ? "claude" : agent] ?? []).map((names) =>
      names.flatMap((name) => open(join(folder, name)) ?? []),
    );
    for (const part of groups.find((group) => group.length > 0) ?? []) {
      const mentionsAgents = !/AGENTS[.\w]*$/.test(part.path) && part.text.includes("AGENTS.md");
      const agents = mentionsAgents ? open(join(folder, "AGENTS.md")) : undefined;
      add(part);
      add(agents);
      if (agents) part.text = part.text.replace(POINTER, "").trim();
    }
    if (!isClaude) continue;
    add(open(join(folder, "CLAUDE.local.md")));
    for (const rule of rulesOf(folder)) add(pointerIfScoped(open(rule)));
  }
  return [...parts.values()].filter(({ text }) => text);
}

/** A rule for certain paths is loaded only once one of them is read. The stand-in is told where to find it. */
function pointerIfScoped(rule: Part | undefined): Part | undefined {
  const header = /^---\n(.*?)\n---/s.exec(rule?.text ?? "")?.[1] ?? "";
  const paths = /^paths:(.*(?:\n[ -].*)*)/m.exec(header)?.[1];
  if (!rule || !paths || rule.path.startsWith("../")) return rule;
  return { ...rule, text: `Read this file for the rules on ${oneLine(paths.replace(/^\s*- /gm, " "))}` };
}

/** Each file's text, under its name unless it is at the workspace's root. "" where there are none. */
export function readInstructions(workspace: Workspace, agent = "claude"): string {
  const kept: string[] = [];
  const cut: string[] = [];
  const seen = new Set<string>();
  let room = MAX_BYTES;
  for (const { path, text } of instructionParts(workspace, agent)) {
    if (seen.has(text)) continue;
    seen.add(text);
    const isMain = posix.dirname(path) === "." && INSTRUCTION_FILE.test(path);
    const whole = isMain ? text : `From ${oneLine(path)}:\n${text}`;
    const fits = cut.length === 0 ? firstBytes(whole, Math.max(room, 0)) : "";
    room -= Buffer.byteLength(fits) + 2;
    if (fits) kept.push(fits);
    if (fits !== whole) cut.push(path);
  }
  if (cut.length === 0) return kept.join("\n\n");
  const readable = cut.filter((path) => locate(workspace, path));
  const rest = readable.length > 0 ? ` For the rest, read ${oneLine(readable.join(", "), 400)}.` : "";
  return `${kept.join("\n\n")}\n[Cut at ${MAX_BYTES / 1024} KB.${rest}]`;
}

/** A system prompt, followed by the workspace's own instructions where it has some. Other agents get Claude Code's. */
export function withInstructions(system: string, workspace?: Workspace, agent?: string): string {
  const instructions = workspace && readInstructions(workspace, agent);
  return instructions ? `${system}\n\nYour project's own instructions:\n\n${instructions}` : system;
}
