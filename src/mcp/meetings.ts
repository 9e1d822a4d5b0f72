import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import type { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { RootsListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { userConfig } from "../base/config.ts";
import { Refusal } from "../base/refusal.ts";
import type { Person, Registry } from "../meeting/index.ts";
import { verbs } from "../meeting/index.ts";
import { dialogsOf } from "./dialogs.ts";
import { hostNamed } from "./hosts.ts";
import { createServer, serve } from "./serve.ts";

/** Hosts kill a server about half a second after they ask it to end. */
const LEAVING_MS = 400;

export type OpenRegistry = (host: { agent?: string; roots(): Promise<string[]>; dialogs?: Person }) => Registry;

/** `discuss mcp`: the three verbs, for one host. */
export async function serveMeetings(openRegistry: OpenRegistry): Promise<void> {
  const server = createServer("discuss");
  let registry: Registry | undefined;

  const leave = async () => {
    await Promise.race([registry?.close("its turn was interrupted when the host exited."), sleep(LEAVING_MS)]);
    process.exit(0);
  };
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, leave);
  process.stdin.on("end", leave);
  process.stdout.on("error", leave);
  // A fault in work that nobody awaits, such as opening the viewer, must not take paid turns down with it.
  process.on("unhandledRejection", (error) => console.error(error));

  await serve(server, {
    tools: verbs,
    readOnly: ["status"],
    async context(progress) {
      if (process.env.DISCUSS_STAND_IN)
        throw new Refusal("A stand-in cannot hold a meeting. Answer the facilitator instead.");
      const host = hostNamed(server.getClientVersion()?.name);
      const deadline = Date.now() + (userConfig().callSeconds ?? host.callSeconds) * 1000;
      registry ??= openRegistry({ agent: host.agent, roots: rootsOf(server), dialogs: dialogsOf(server, host) });
      return { registry, deadline, patient: host.patient, mostBytes: mostBytes(), progress };
    },
  });
}

/** The folders that the person has opened in the host: asked for once, and again when the host says they changed. */
function rootsOf(server: Server): () => Promise<string[]> {
  let roots: Promise<string[]> | undefined;
  const ask = async () => {
    const listed = server.getClientCapabilities()?.roots
      ? await server.listRoots(undefined, { timeout: 5000 })
      : undefined;
    const paths = listed?.roots.flatMap(({ uri }) => (uri.startsWith("file:") ? fileURLToPath(uri) : []));
    return paths?.length ? paths : [process.cwd()];
  };
  server.setNotificationHandler(RootsListChangedNotificationSchema, () => {
    roots = undefined;
  });
  return () => {
    // A host that fails to say has opened nothing, so the person is asked about every folder.
    roots ??= ask().catch(() => []);
    return roots;
  };
}

/** Claude Code replaces a result over this many tokens. Two bytes a token leaves room for any script, and for our own lines. */
function mostBytes(): number | undefined {
  const tokens = Number(process.env.MAX_MCP_OUTPUT_TOKENS);
  return tokens > 0 ? Math.max(2 * tokens, 500) : undefined;
}
