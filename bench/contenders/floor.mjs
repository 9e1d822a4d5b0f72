import { startProcess } from "./lines.mjs";
import { keepingTranscript } from "./transcript.mjs";

const LEAN = [
  ...["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"],
  ...["--restricted", "--safe-mode", "--strict-mcp-config", "--disable-slash-commands", "--no-session-persistence"],
  ...["--permission-mode", "dontAsk", "--tools=Read,Grep,Glob"],
];

/** The least that a meeting on Claude Code can cost: a lean process a seat, all started at once, and no log or check. */
export function floor({ box, seats, roles }) {
  const agents = new Map();
  const start = (seat) =>
    startProcess("claude", [...LEAN, "--system-prompt", roles[seat]], { cwd: box.path("shop", seat), env: box.env });
  return {
    turn: keepingTranscript((seat, { unseen }) => {
      if (agents.size === 0) for (const each of seats) agents.set(each, start(each));
      return agents.get(seat).ask({ type: "user", message: { role: "user", content: unseen }, client_composed: true });
    }),
    close: () => Promise.all([...agents.values()].map((agent) => agent.close())),
  };
}
