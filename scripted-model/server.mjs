import { once } from "node:events";
import { createServer } from "node:http";
import { text as readText } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { anthropic } from "./anthropic.mjs";

/**
 * @typedef {{ id: string, name: string, input: any }} ToolCall
 * @typedef {{ id: string, name?: string, text: string, isError: boolean }} ToolResult
 * @typedef {{ role: string, text: string, toolCalls: ToolCall[], toolResults: ToolResult[] }} Message
 *
 * @typedef {object} Request What a script is given, the same on every wire.
 * @property {string} wire
 * @property {string} path
 * @property {object} headers
 * @property {string} model
 * @property {string} system
 * @property {Message[]} messages
 * @property {string[]} tools The names on offer.
 * @property {boolean} stream
 * @property {string} lastUserText The message that began this turn.
 * @property {ToolResult[]} toolResults The results of the model's latest calls; none at the start of a turn.
 * @property {ToolResult[]} turnResults Every result since `lastUserText`.
 * @property {string} text The system text, every message and every result, joined.
 * @property {any} body
 * @property {string} raw
 * @property {number} bytes
 * @property {AbortSignal} signal Aborts when the client hangs up before the answer is complete.
 * @property {Answer} [answer] Set once the script has answered.
 *
 * @typedef {object} Answer What a script returns. A string stands for `{ text }`.
 * @property {string} [text]
 * @property {{ name: string, input?: any, id?: string }[]} [toolCalls]
 * @property {{ input?: number, output?: number, cached?: number }} [usage] `input` includes `cached`. By default a
 *   token is four bytes.
 * @property {"end" | "tool" | "max_tokens" | "refusal"} [stop]
 * @property {number} [status] An HTTP error, with `text` as its message.
 * @property {string} [code] The error's `details.error_code`, on the Messages API.
 * @property {object} [headers]
 * @property {boolean} [cut] The connection drops half way.
 * @property {boolean} [hang] Nothing is sent until the client hangs up.
 * @property {number} [delay] Milliseconds before the first byte.
 * @property {number} [chunkDelay] Milliseconds between the events of a stream.
 *
 * @typedef {object} Wire One provider's API. It is handed answers with every default filled in, and with `chunks`,
 *   the text in pieces.
 * @property {string} name
 * @property {(path: string) => boolean} matches For a POST to this path, less its query.
 * @property {(body: any, path: string) => { model, system, messages, tools, stream }} parse A message may leave out
 *   the fields that are empty.
 * @property {(body: any) => string | undefined} [fault] Why the real API would reject the request. It is then answered
 *   with a 400, and goes to `rejected`, not to the script or `requests`.
 * @property {(answer: Answer, request: Request) => any} whole The JSON body of a plain answer.
 * @property {(answer: Answer, request: Request) => { event?: string, data: any }[]} events Server-sent events.
 * @property {(answer: Answer) => any} error The JSON body of an HTTP error.
 */

/**
 * Serves a model on loopback whose words come from `script`. A script that throws answers 400, and `close` throws its
 * error, so that a failed assertion inside a script is not lost.
 * @param {(request: Request) => string | Answer | Promise<string | Answer>} script
 * @param {{ wires?: Wire[] }} options Wires besides the Messages API.
 */
export async function startModel(script, { wires = [] } = {}) {
  const requests = [];
  const rejected = [];
  const thrown = [];

  async function serve(incoming, response) {
    const path = incoming.url.split("?")[0];
    const wire = incoming.method === "POST" && [...wires, anthropic].find((each) => each.matches(path));
    const raw = await readText(incoming);
    if (!wire) return sendJson(response, 404, { error: { message: `The scripted model does not serve ${path}.` } });

    const gone = new AbortController();
    response.on("close", () => response.writableFinished || gone.abort());
    const request = { ...describe(wire, raw, path), headers: incoming.headers, signal: gone.signal };
    const fault = wire.fault?.(request.body);
    if (fault) {
      request.answer = { status: 400, text: fault };
      rejected.push(request);
      return send(wire, request, response);
    }
    const n = requests.push(request);
    try {
      request.answer = complete(await script(request), request, n);
    } catch (error) {
      if (gone.signal.aborted) return;
      thrown.push(error);
      request.answer = { status: 400, text: `The script threw: ${error}` };
    }
    await send(wire, request, response);
  }

  const server = createServer({ noDelay: true }, (incoming, response) =>
    serve(incoming, response).catch((error) => {
      if (!response.destroyed && !incoming.errored) thrown.push(error);
      response.destroy();
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    /** @type {Request[]} */
    requests,
    /** @type {Request[]} */
    rejected,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (thrown.length > 0) throw thrown[0];
    },
  };
}

function describe(wire, raw, path) {
  const body = JSON.parse(raw);
  const parsed = wire.parse(body, path);
  const messages = parsed.messages.map((message) => ({ text: "", toolCalls: [], toolResults: [], ...message }));
  const names = new Map(messages.flatMap(({ toolCalls }) => toolCalls.map(({ id, name }) => [id, name])));
  const resultsFrom = (start) => messages.slice(Math.max(start, 0)).flatMap(({ toolResults }) => toolResults);
  for (const result of resultsFrom(0)) result.name ??= names.get(result.id);

  const asked = messages.findLastIndex(({ role, text }) => role === "user" && text);
  const answered = messages.findLastIndex(({ role }) => role === "assistant");
  const texts = messages.flatMap(({ text, toolResults }) => [...toolResults.map((result) => result.text), text]);
  return {
    ...parsed,
    wire: wire.name,
    path,
    messages,
    lastUserText: messages[asked]?.text ?? "",
    toolResults: resultsFrom(Math.max(asked, answered) + 1),
    turnResults: resultsFrom(asked + 1),
    text: [parsed.system, ...texts].filter(Boolean).join("\n"),
    body,
    raw,
    bytes: Buffer.byteLength(raw),
  };
}

function complete(given, request, n) {
  const { text = "", toolCalls = [], usage, ...rest } = typeof given === "string" ? { text: given } : given;
  const output = Math.ceil(Buffer.byteLength(text + JSON.stringify(toolCalls)) / 4);
  return {
    id: `scripted_${n}`,
    stop: toolCalls.length > 0 ? "tool" : "end",
    ...rest,
    text,
    chunks: text.match(/.{1,64}/gsu) ?? [],
    toolCalls: toolCalls.map((call, i) => ({ id: `call_${n}_${i}`, input: {}, ...call })),
    usage: { input: Math.ceil(request.bytes / 4), output, cached: 0, ...usage },
  };
}

async function send(wire, request, response) {
  const { answer, signal } = request;
  if (answer.hang) return;
  if (answer.delay) await sleep(answer.delay, undefined, { signal });
  if (answer.status) return sendJson(response, answer.status, wire.error(answer), answer.headers);
  if (!request.stream) {
    return answer.cut ? response.destroy() : sendJson(response, 200, wire.whole(answer, request), answer.headers);
  }

  const events = wire.events(answer, request).map(({ event, data }) => {
    const line = `data: ${typeof data === "string" ? data : JSON.stringify(data)}\n\n`;
    return event ? `event: ${event}\n${line}` : line;
  });
  response.writeHead(200, { "content-type": "text/event-stream", ...answer.headers });
  for (const event of answer.cut ? events.slice(0, events.length / 2) : events) {
    response.write(event);
    if (answer.chunkDelay) await sleep(answer.chunkDelay, undefined, { signal });
  }
  if (answer.cut) response.socket?.destroySoon();
  else response.end();
}

function sendJson(response, status, body, headers) {
  response.writeHead(status, { "content-type": "application/json", ...headers }).end(JSON.stringify(body));
}
