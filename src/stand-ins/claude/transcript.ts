import { randomUUID } from "node:crypto";
import { existsSync, writeFileSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { jsonOf } from "../../base/json.ts";
import { Refusal } from "../../base/refusal.ts";
import { claudeHome } from "../../workspace/denied.ts";

// Claude Code goes on writing to the file that `--resume` names. So each stand-in starts from a file in a folder of
// ours, where the user's `claude --continue` and session list never look, and which goes when the stand-in does.

export type TranscriptLine = Record<string, unknown>;

/** Lines that say whose account a conversation is on. A fork keeps them for Claude Code's own checks. */
const OWNERSHIP: unknown[] = ["session-owner", "api-request-route"];

const isMessage = (line: TranscriptLine): boolean => "uuid" in line && "parentUuid" in line;

/** The least that Claude Code will resume: one note, which it never sends to the model. */
export const blankTranscript = (): TranscriptLine[] => [
  {
    type: "system",
    subtype: "informational",
    level: "info",
    content: "Started by discuss.",
    uuid: randomUUID(),
    parentUuid: null,
    isSidechain: false,
    timestamp: new Date().toISOString(),
  },
];

/** The API rejects a thought that was had under another system prompt or with other tools, as all a fork's were. */
function withoutThinking(line: TranscriptLine): TranscriptLine {
  const message = line.message as { content?: string | { type?: string }[] } | undefined;
  if (!Array.isArray(message?.content)) return line;
  return {
    ...line,
    message: { ...message, content: message.content.filter(({ type }) => !type?.endsWith("thinking")) },
  };
}

/** The conversation of one of the user's sessions, without its mode, agent, worktree or other state. */
export async function conversationOf(session: string): Promise<TranscriptLine[]> {
  const projects = /^[\w-]+$/.test(session) ? await readdir(claudeHome("projects")).catch(() => []) : [];
  const path = projects.map((project) => claudeHome("projects", project, `${session}.jsonl`)).find(existsSync);
  const lines = (path ? await readFile(path, "utf8") : "")
    .split("\n")
    .map(jsonOf<TranscriptLine>)
    .filter(
      (line): line is TranscriptLine => typeof line === "object" && (isMessage(line) || OWNERSHIP.includes(line.type)),
    );
  if (lines.some(isMessage)) return lines.map(withoutThinking);
  throw new Refusal(`Claude Code has saved no conversation for session ${session}. Seat its folder instead.`);
}

/** Writes the lines as a new session, and gives the path to resume. */
export function writeTranscript(folder: string, lines: TranscriptLine[]): string {
  const sessionId = randomUUID();
  const path = join(folder, `${sessionId}.jsonl`);
  writeFileSync(path, lines.map((line) => `${JSON.stringify({ ...line, sessionId })}\n`).join(""));
  return path;
}

/** Whether these messages were saved. Claude Code resumes a transcript that has lost some without a word. */
export async function holds(path: string, uuids: string[]): Promise<boolean> {
  const text = await readFile(path, "utf8").catch(() => "");
  const saved = new Set(text.match(/(?<="uuid":")[^"]+/g));
  return uuids.every((uuid) => saved.has(uuid));
}
