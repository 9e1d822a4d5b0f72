import { jsonOf } from "../../base/json.ts";
import { lineBatches } from "../../base/lines.ts";
import type { AgentProcess } from "../process.ts";

interface Message {
  id?: number | string;
  method?: string;
  params?: unknown;
  result?: unknown;
  error?: { message: string };
}

export interface Rpc {
  request<T>(method: string, params: object): Promise<T>;
  notify(method: string): void;
  onNotification?: (notification: unknown) => void;
}

/** The app server's JSON-RPC, a message to a line. Whatever it asks of us, an approval above all, is refused. */
export function connect({ stdin, stdout, stop }: AgentProcess): Rpc {
  const waiting = new Map<Message["id"], (answer: Message) => void>();
  const send = (message: object) => void stdin.write(`${JSON.stringify(message)}\n`);
  let requests = 0;

  const rpc: Rpc = {
    request: (method, params) =>
      new Promise((resolve, reject) => {
        const id = ++requests;
        waiting.set(id, ({ result, error }) => (error ? reject(new Error(error.message)) : resolve(result as never)));
        send({ id, method, params });
      }),
    notify: (method) => send({ method }),
  };

  function receive(message: Message): void {
    const { id, method } = message;
    if (!method) {
      waiting.get(id)?.(message);
      waiting.delete(id);
    } else if (id === undefined) rpc.onNotification?.(message);
    else send({ id, error: { code: -32601, message: "A stand-in has nobody to ask." } });
  }

  async function read(): Promise<void> {
    // A version manager's shim may print a line of its own.
    for await (const lines of lineBatches(stdout)) for (const line of lines) receive(jsonOf(line) ?? {});
  }
  // Whoever waits for an answer hears of the process's end.
  read().catch(stop);
  return rpc;
}
