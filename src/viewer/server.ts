import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { limits } from "../base/limits.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { Meeting } from "../meeting/index.ts";
import { obey, readCommand } from "./commands.ts";
import { drawDocument } from "./draw/document.ts";
import { Screen } from "./screen.ts";
import { pathOn, type Shelf } from "./shelf.ts";

/** Registry for the longest entry with every character escaped. */
const BODY_BYTES = 8 * limits.textBytes;

const newSecret = (): string => randomBytes(24).toString("base64url");
/** Secrets are looked up by their hash, so that the time a look-up takes says nothing about them. */
const keyOf = (secret: string): string => createHash("sha256").update(secret).digest("hex");

export interface Viewer {
  /** The address, token included, of a page that opens this shelf's logs. */
  share(shelf: Shelf): string;
  /** An address that leads to `url` once. Any user of the machine can read a browser's command line. */
  ticket(url: string): string;
}

/** Serves pages on loopback. In the `background` it does not keep the process alive, and leaves mending to it. */
export async function startViewer({ port = 0, background = false } = {}): Promise<Viewer> {
  const { page, policy } = drawDocument("discuss");
  const shelves = new Map<string, Shelf>();
  const tickets = new Map<string, string>();
  const screens = new Set<Screen>();

  async function serve(request: IncomingMessage, response: ServerResponse): Promise<unknown> {
    const { host = "", origin } = request.headers;
    const isOurs = [`127.0.0.1:${port}`, `localhost:${port}`].includes(host);
    if (!isOurs || (origin === undefined ? request.method !== "GET" : origin !== `http://${host}`)) {
      return answer(response, 403, "This page answers only to itself, on this machine.");
    }
    const { pathname, searchParams } = new URL(request.url ?? "/", `http://${host}`);
    const [, secret = "", ...rest] = pathname.split("/");
    const location = tickets.get(keyOf(secret));
    if (tickets.delete(keyOf(secret))) return response.writeHead(303, { location }).end();
    const shelf = shelves.get(keyOf(secret));
    if (!shelf) return answer(response, 403, "This address lacks its token. Run discuss view for one that works.");

    const name = searchParams.get("log") ?? undefined;
    const route = `${request.method} /${rest.join("/")}`;
    if (!rest.length) return response.writeHead(303, { location: `/${secret}/` }).end();
    if (route === "GET /") return response.writeHead(200, { "content-type": "text/html; charset=utf-8" }).end(page);
    if (route === "GET /events") return stream(response, shelf, name);
    if (route !== "POST /commands") return answer(response, 404, "There is no such page.");

    if (!(Number(request.headers["content-length"]) <= BODY_BYTES)) {
      return answer(response, 413, "What you say is over the limit of 64 KB. Shorten it.");
    }
    const command = readCommand(await json(request).catch(() => undefined));
    if (!command) return answer(response, 400, "That is not a command of this page. Reload it.");
    const path = pathOn(shelf, name ?? "");
    const shown = [...screens].find(({ meeting }) => meeting?.log.path === path)?.meeting;
    await obey(shown ?? (await Meeting.open(path)), command);
    return response.writeHead(204).end();
  }

  async function stream(response: ServerResponse, shelf: Shelf, name?: string): Promise<void> {
    const gone = new AbortController();
    response.on("close", () => gone.abort()).writeHead(200, { "content-type": "text/event-stream" });
    const send = (update: unknown) => response.write(`data: ${JSON.stringify(update)}\n\n`);
    const screen = new Screen({ shelf, name, mends: !background, send });
    screens.add(screen);
    await screen.run(gone.signal).finally(() => screens.delete(screen));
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
    share: (shelf) => issue(shelves, shelf),
    ticket: (url) => issue(tickets, url),
  };
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8" }).end(text);
}
