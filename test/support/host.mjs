import { readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ElicitRequestSchema, ListRootsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { binary } from "./sandbox.mjs";

/**
 * Starts `discuss mcp` and speaks to it as a host does. `dialog` answers elicitations; without one the host has no
 * dialogs. Each verb resolves to `{ text, isError }`.
 */
export async function startHost({
  cwd,
  env,
  name = "test-host",
  roots,
  dialog,
  command = [process.execPath, binary, "mcp"],
}) {
  const capabilities = { ...(roots && { roots: { listChanged: true } }), ...(dialog && { elicitation: {} }) };
  const client = new Client({ name, version: "1.0.0" }, { capabilities });
  const dialogs = [];
  if (roots) {
    client.setRequestHandler(ListRootsRequestSchema, () => ({
      roots: roots.map((root) => ({ uri: pathToFileURL(root).href })),
    }));
  }
  if (dialog) {
    client.setRequestHandler(ElicitRequestSchema, ({ params }, { signal }) => {
      dialogs.push(params);
      return dialog(params, signal);
    });
  }
  // The transport would otherwise pass on some of this machine's variables.
  const blanked = { USER: undefined, LOGNAME: undefined, SHELL: undefined, TERM: undefined };
  const transport = new StdioClientTransport({
    command: command[0],
    args: command.slice(1),
    cwd,
    env: { ...blanked, ...env },
  });
  await client.connect(transport);

  const host = {
    client,
    pid: transport.pid,
    dialogs,
    /** The log of the latest result that named one. */
    path: undefined,
    log: () => readFileSync(host.path, "utf8"),
    close: () => client.close(),
  };
  for (const verb of ["speak", "status", "summarize"]) {
    host[verb] = async (args = {}, options = {}) => {
      const { content, isError = false } = await client.callTool({ name: verb, arguments: args }, undefined, {
        timeout: 600_000,
        ...options,
      });
      const { text } = content[0];
      host.path = /(?:^Log: |discuss approve '?)(.+\.md)/m.exec(text)?.[1] ?? host.path;
      return { text, isError };
    };
  }
  return host;
}
