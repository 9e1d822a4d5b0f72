import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { json } from "node:stream/consumers";
import { WebSocketServer } from "ws";
import { limits } from "../base/limits.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { Meeting } from "../meeting/index.ts";
import { obey, readCommand } from "./commands.ts";
import { Connection } from "./connection.ts";
import { drawDocument } from "./draw/document.ts";
import { pathIn, type Scope } from "./scope.ts";

/** Room for the longest entry with every character escaped. */
const BODY_BYTES = 8 * limits.textBytes;

const newSecret = (): string => randomBytes(24).toString("base64url");
/** Secrets are looked up by their hash, so that the time a look-up takes says nothing about them. */
const keyOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");

export interface Viewer {
  /** The address, token included, of a page that opens this scope's logs. */
  share(scope: Scope): string;
  /** An address that leads to `url` once. Any user of the machine can read a browser's command line. */
  ticket(url: string): string;
}

/** Serves pages on loopback. In the `background` it does not keep the process alive, and leaves mending to it. */
export async function startViewer({ port = 0, background = false } = {}): Promise<Viewer> {
  const { page, policy } = drawDocument("discuss");
  const scopes = new Map<string, Scope>();
  const tickets = new Map<string, string>();
  const connections = new Set<Connection>();
  // Unlike an event stream, a socket takes none of the six connections that a browser allows itself to one server.
  const sockets = new WebSocketServer({ noServer: true, maxPayload: BODY_BYTES });

  function isFromOurPage({ headers: { host = "", origin, upgrade }, method }: IncomingMessage): boolean {
    if (![`127.0.0.1:${port}`, `localhost:${port}`].includes(host)) return false;
    return origin === undefined ? method === "GET" && !upgrade : origin === `http://${host}`;
  }

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    if (!isFromOurPage(request)) return answer(response, 403, "This page answers only to itself, on this machine.");
    const { secret, route, name } = readAddress(request);
    const location = tickets.get(keyOf(secret));
    if (tickets.delete(keyOf(secret))) return response.writeHead(303, { location }).end();
    const scope = scopes.get(keyOf(secret));
    if (!scope) return answer(response, 403, "This address lacks its token. Run discuss view for one that works.");

    if (route === "GET ") return response.writeHead(303, { location: `/${secret}/` }).end();
    if (route === "GET /") return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
    if (route !== "POST /commands") return answer(response, 404, "There is no such page.");

    if (!(Number(request.headers["content-length"]) <= BODY_BYTES)) {
      return answer(response, 413, "What you say is over the limit of 64 KB. Shorten it.");
    }
    const command = readCommand(await json(request).catch(() => undefined));
    if (!command) return answer(response, 400, "That is not a command of this page. Reload it.");
    const path = pathIn(scope, name ?? "");
    const shown = [...connections].find(({ meeting }) => meeting?.log.path === path)?.meeting;
    const text = await obey(shown ?? (await Meeting.open(path)), command);
    return text ? answer(response, 200, text) : response.writeHead(204).end();
  }

  function connect(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const { secret, route, name } = readAddress(request);
    const scope = isFromOurPage(request) && route === "GET /updates" && scopes.get(keyOf(secret));
    if (!scope) return void stream.on("error", () => {}).end("HTTP/1.1 403 Forbidden\r\nconnection: close\r\n\r\n");
    sockets.handleUpgrade(request, stream, head, async (socket) => {
      const connection = new Connection(socket, { scope, name, mends: !background });
      connections.add(connection);
      await connection.run().catch(() => socket.terminate());
      connections.delete(connection);
    });
  }

  const server = createServer({ noDelay: true }, (request, response) => {
    response
      .setHeader("content-security-policy", `${policy}; frame-ancestors 'none'`)
      .setHeader("cross-origin-resource-policy", "same-origin")
      .setHeader("cross-origin-opener-policy", "same-origin")
      .setHeader("x-content-type-options", "nosniff")
      .setHeader("cache-control", "no-store");
    serve(request, response).catch((error) =>
      response.headersSent
        ? response.destroy()
        : answer(response, error instanceof Refusal ? 409 : 500, messageOf(error)),
    );
  });
  server.on("upgrade", connect);
  if (background) server.unref().on("connection", (socket) => socket.unref());
  await once(server.listen(port, "127.0.0.1"), "listening").catch((error) => {
    throw new Refusal(`The viewer cannot listen on port ${port} (${messageOf(error)}). Try another --port, or none.`);
  });
  ({ port } = server.address() as AddressInfo);

  const issue = <T>(secrets: Map<string, T>, value: T): string => {
    const secret = newSecret();
    secrets.set(keyOf(secret), value);
    return `http://127.0.0.1:${port}/${secret}/`;
  };
  return {
    share: (scope) => issue(scopes, scope),
    ticket: (url) => issue(tickets, url),
  };
}

/** An address is `/SECRET/ROUTE?log=NAME`. */
function readAddress({ method, url = "" }: IncomingMessage) {
  const [, secret = "", route = "", query] = /^\/([^/?]*)([^?]*)(.*)/.exec(url) ?? [];
  return { secret, route: `${method} ${route}`, name: new URLSearchParams(query).get("log") ?? undefined };
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
}
