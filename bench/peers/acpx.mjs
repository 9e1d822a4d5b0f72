// Takes `{ seats }`, then `{ seat, text }` for each turn, a line each. It is a process apart because acpx needs Node 22.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";
import { createAcpRuntime, createAgentRegistry, createFileSessionStore } from "acpx/runtime";

const runtime = createAcpRuntime({
  cwd: process.cwd(),
  sessionStore: createFileSessionStore({ stateDir: process.argv[2] }),
  agentRegistry: createAgentRegistry({ overrides: { claude: ["claude-agent-acp"] } }),
  permissionMode: "approve-reads",
});
let seats;
let sessions;

function open({ name, cwd, role }) {
  const sessionOptions = { systemPrompt: { append: role } };
  return [name, runtime.ensureSession({ sessionKey: name, agent: "claude", mode: "persistent", cwd, sessionOptions })];
}

async function speak({ seat, text }) {
  sessions ??= new Map(seats.map(open));
  const turn = runtime.startTurn({ handle: await sessions.get(seat), text, mode: "prompt", requestId: randomUUID() });
  let reply = "";
  for await (const event of turn.events) if (event.type === "text_delta") reply += event.text;
  const { error } = await turn.result;
  if (error) throw new Error(error.message);
  return reply;
}

for await (const line of createInterface(process.stdin)) {
  const message = JSON.parse(line);
  seats ??= message.seats;
  console.log(JSON.stringify({ type: "result", result: message.seats ? "" : await speak(message) }));
}
await runtime.shutdown();
