import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import { json } from "node:stream/consumers";
import { lineBatches } from "../../base/lines.ts";
import type { Usage } from "../../base/usage.ts";
import type { RunningTurn } from "../confined/running-turn.ts";

const RETRIES = 2;
const LONGEST_WAIT_MS = 30_000;

interface Message {
  id: string;
  role: string;
  finish?: string;
  time: { created: number };
  cost: number;
  tokens: { input: number; output: number; reasoning: number; cache: { read: number; write: number } };
}

interface Part {
  type: string;
  text?: string;
  /** Of a tool call. */
  state?: { status: string };
}

interface Event {
  type: string;
  properties: {
    info?: Message;
    part?: Part;
    status?: { type: string; attempt: number; message: string; next: number };
  };
}

type Server = Awaited<ReturnType<typeof planServer>>;

/** `opencode acp` also serves HTTP on loopback. Without a password, any local user could run commands through it. */
export async function planServer() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");

  const password = randomUUID();
  const open = (path: string) =>
    new Promise<IncomingMessage>((resolve, reject) => {
      get({ host: "127.0.0.1", port, path, auth: `discuss:${password}`, agent: false }, (response) => {
        if (response.statusCode === 200) resolve(response);
        else reject(new Error(`its server answered ${path} with status ${response.resume().statusCode}`));
      }).on("error", reject);
    });
  return {
    args: ["--hostname=127.0.0.1", `--port=${port}`],
    env: { OPENCODE_SERVER_USERNAME: "discuss", OPENCODE_SERVER_PASSWORD: password },
    open,
    get: async <T>(path: string) => (await json(await open(path))) as T,
  };
}

const usageOf = ({ tokens: { input, output, reasoning, cache }, cost }: Message): Usage => ({
  input: input + cache.read + cache.write,
  output: output + reasoning,
  cached: cache.read,
  // It gives 0 for a model whose prices it does not know.
  cost: cost || undefined,
});

/** Over ACP, OpenCode counts only a turn's last request, and tells of no retry and no cut reply. Its server does. */
export async function follow(server: Server, sessionId: string, running: RunningTurn, prompt: () => Promise<unknown>) {
  const began = Date.now();
  const [begun, counted] = [new Set<string>(), new Set<string>()];
  function note(message: Message): void {
    running.request(begun.add(message.id).size);
    const usage = usageOf(message);
    if (usage.input === 0 || counted.has(message.id)) return;
    counted.add(message.id);
    running.spent(usage);
  }

  function onEvent({ type, properties: { info, part, status } }: Event): void {
    // An earlier turn's message may be saved once more.
    if (type === "message.updated" && info?.role === "assistant" && info.time.created >= began) note(info);
    if (part?.state?.status === "pending") running.calledTool();
    running.toolReturned(part?.state);
    if (type !== "session.status" || status?.type !== "retry") return;
    running.limitEndsAt = status.next;
    if (status.attempt > RETRIES || status.next - Date.now() > LONGEST_WAIT_MS) running.end(new Error(status.message));
    else running.activity("retrying");
  }

  const events = await server.open("/event");
  async function read(): Promise<void> {
    for await (const lines of lineBatches(events)) {
      for (const line of lines) if (line.startsWith("data:")) onEvent(JSON.parse(line.slice("data:".length)));
    }
  }
  // The stream breaks when the turn or the process ends, which the turn hears of by itself.
  read().catch((error) => error instanceof SyntaxError && running.end(error));
  await prompt().finally(() => events.destroy());

  // The last events may have been on their way still.
  const saved = await server.get<{ info: Message; parts: Part[] }[]>(`/session/${sessionId}/message`);
  const messages = saved.map(({ info }) => info);
  const ofThisTurn = messages.slice(messages.findLastIndex(({ role }) => role === "user") + 1);
  for (const message of ofThisTurn) note(message);
  // Word of a retry and the text come by different roads, so only the saved reply is sure to lack a broken attempt.
  const parts = ofThisTurn.length ? (saved.at(-1)?.parts ?? []) : [];
  const attempt = parts.slice(parts.findLastIndex(({ type }) => type === "step-start") + 1);
  const text = attempt.flatMap((part) => (part.type === "text" && part.text) || []).join("");
  if (text && text !== running.text) {
    running.activity("retrying");
    running.say(text);
  }
  if (ofThisTurn.at(-1)?.finish === "length") running.cut = "it reached its output limit";
}
