import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const modules = fileURLToPath(new URL("../packages/solid/node_modules", import.meta.url));
const loopback = fileURLToPath(new URL("loopback.cjs", import.meta.url));

async function call(url, body, headers) {
  const response = await fetch(url, {
    method: body ? "POST" : "GET",
    headers: { accept: "application/json", ...(body && { "content-type": "application/json" }), ...headers },
    body: body && JSON.stringify(body),
  });
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${await response.text()}`);
  return response.json();
}

const kinds = {
  css: {
    args: (port, data) => [
      join(modules, "@solid/community-server/bin/server.js"),
      ...["--port", port, "--config", "@css:config/file.json", "--rootFilePath", data, "--loggingLevel", "error"],
    ],
    async signUp(url, { name, email, password }) {
      const { authorization } = await call(`${url}.account/account/`, {});
      const session = { authorization: `CSS-Account-Token ${authorization}` };
      const { controls } = await call(`${url}.account/`, undefined, session);
      await call(controls.password.create, { email, password }, session);
      const { webId } = await call(controls.account.pod, { name }, session);
      return async () => {
        const { id, secret } = await call(controls.account.clientCredentials, { name: "owner", webId }, session);
        const response = await fetch(`${url}.oidc/token`, {
          method: "POST",
          headers: { authorization: `Basic ${btoa(`${id}:${secret}`)}` },
          body: new URLSearchParams({ grant_type: "client_credentials", scope: "webid" }),
        });
        return (await response.json()).access_token;
      };
    },
  },
  jss: {
    args: (port, data) => [
      join(modules, "javascript-solid-server/bin/jss.js"),
      ...["start", "--port", port, "--host", "localhost", "--root", data, "--idp", "--quiet"],
    ],
    async signUp(url, { name, email, password }) {
      await call(`${url}.pods`, { name, email, password });
      // A login fails while another is rewriting the same account's file.
      const logIn = (tries) =>
        call(`${url}idp/credentials`, { email, password }).catch((error) =>
          tries ? sleep(100).then(() => logIn(tries - 1)) : Promise.reject(error),
        );
      return async () => (await logIn(10)).access_token;
    },
  },
};

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/**
 * Starts Community Solid Server ("css") or javascript-solid-server ("jss") on loopback, with its data in a temporary
 * folder. `stop` and `start` take it down and bring it back; `close` ends it for good.
 */
export async function startSolid(kind) {
  const data = mkdtempSync(join(tmpdir(), "discuss-solid-"));
  const port = await freePort();
  const url = `http://localhost:${port}/`;
  const isRunning = (child) => child && child.exitCode === null && child.signalCode === null;
  let child;
  let signUps = Promise.resolve();

  const server = {
    url,
    async start() {
      const args = ["--require", loopback, ...kinds[kind].args(String(port), data)];
      // Detached from the terminal's Ctrl-C, so that it is there for the last messages.
      const options = { cwd: data, env: { HOME: data }, stdio: ["ignore", "ignore", "pipe", "ipc"], detached: true };
      child = spawn(process.execPath, args, options);
      let errors = "";
      child.stderr.on("data", (chunk) => {
        errors = (errors + chunk).slice(-4000);
      });
      while (!(await fetch(url, { method: "HEAD" }).catch(() => false))) {
        if (!isRunning(child)) throw new Error(`The Solid server did not start:\n${errors}`);
        await sleep(100);
      }
    },
    async stop() {
      if (isRunning(child) && child.kill("SIGKILL")) await once(child, "exit");
    },
    async close() {
      await server.stop();
      rmSync(data, { recursive: true, force: true, maxRetries: 5 });
    },
    /** Signs a user up, as they would on the server's own page. `fetch` is logged in as them. */
    async pod(name) {
      const login = { name, email: `${name}@example.org`, password: randomBytes(12).toString("hex") };
      // Two at once corrupt javascript-solid-server's index of accounts.
      signUps = signUps.then(() => kinds[kind].signUp(url, login));
      const newToken = await signUps;
      let token;
      const pod = {
        ...login,
        url: `${url}${name}/`,
        inbox: `${url}${name}/discuss-inbox/`,
        token: () => (token ??= newToken()),
        fetch: async (path, init = {}) =>
          fetch(new URL(path, pod.url), {
            ...init,
            headers: { ...init.headers, authorization: `Bearer ${await pod.token()}` },
          }),
        async put(path, body, type = "text/markdown") {
          const response = await pod.fetch(path, { method: "PUT", headers: { "content-type": type }, body });
          if (!response.ok) throw new Error(`${path} was not written: ${response.status} ${await response.text()}`);
          return new URL(path, pod.url).href;
        },
      };
      return pod;
    },
  };
  await server.start();
  return server;
}

const LD = { headers: { accept: "application/ld+json" } };

/** The addresses of the documents in a pod's inbox. */
export async function listInbox(pod) {
  const listing = await (await pod.fetch(pod.inbox, LD)).text();
  return [...new Set(listing.match(/(?<=")http[^"]+/g))].filter(
    (url) => url.startsWith(pod.inbox) && /^[^.]/.test(url.slice(pod.inbox.length)),
  );
}

/** An inbox's messages, sorted by date, as any Solid app would read them. */
export async function readInbox(pod) {
  const messages = [];
  for (const url of await listInbox(pod)) messages.push(await (await pod.fetch(url, LD)).json());
  return messages.sort(byDate);
}

const byDate = (a, b) => String(a["schema:datePublished"]).localeCompare(b["schema:datePublished"]);

/** The numbered entries in those messages, sorted by date, as `[author, text]`. */
export const conversationIn = (messages) =>
  messages
    .flatMap((message) => message["schema:hasPart"] ?? message)
    .filter((entry) => entry["schema:position"])
    .sort(byDate)
    .map((entry) => [entry["schema:author"], entry["schema:text"]]);
