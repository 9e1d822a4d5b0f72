import { jsonOf } from "../../base/json.ts";
import { runAgent } from "../process.ts";
import { claudeCommand, findClaude, SESSION_NAME } from "./cli.ts";

interface LiveSession {
  pid?: number;
  sessionId?: string;
  cwd?: string;
  name?: string;
}

/** The person's live Claude Code sessions, less our own stand-ins and the host that is calling. */
export async function openSessions(): Promise<{ id: string; cwd: string }[]> {
  if (!findClaude()) return [];
  const { stdout } = await runAgent({ ...claudeCommand(), args: ["agents", "--json"] }, 5000);
  const sessions = jsonOf<LiveSession[]>(stdout);
  if (!Array.isArray(sessions)) return [];

  // The host is known by its pid too, since /clear gives it a new session.
  const isHost = ({ pid, sessionId }: LiveSession) =>
    pid === process.ppid || sessionId === process.env.CLAUDE_CODE_SESSION_ID;
  return sessions
    .filter((session) => !isHost(session) && !session.name?.startsWith(SESSION_NAME))
    .flatMap(({ sessionId: id, cwd }) => (id && cwd ? [{ id, cwd }] : []));
}
