import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { version } from "../base/package.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";

export const createServer = (name: string): Server =>
  new Server({ name, version: version() }, { capabilities: { tools: {} } });

export interface Serving<Context> {
  tools: Tool<Context>[];
  /** Makes each call's context. `progress` is there if the host asked for it. */
  context(progress?: (message: string) => void): Context | Promise<Context>;
  /** Those that change nothing and spend nothing. */
  readOnly: string[];
}

/** Serves tools over stdio. Whatever a tool throws goes to the model as an error result. */
export async function serve<Context>(server: Server, { tools, context, readOnly }: Serving<Context>): Promise<void> {
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, schema }) => ({
      name,
      description,
      inputSchema: schema as { type: "object" },
      ...(readOnly.includes(name) && { annotations: { readOnlyHint: true } }),
    })),
  }));

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    let step = 0;
    const progress =
      progressToken === undefined
        ? undefined
        : (message: string) => {
            sendNotification({
              method: "notifications/progress",
              params: { progressToken, progress: ++step, message },
            }).catch(() => {});
          };
    try {
      const tool = tools.find(({ name }) => name === params.name);
      if (!tool) throw new Refusal(`There is no such tool. Call ${tools.map(({ name }) => name).join(", ")}.`);
      const text = await tool.run(params.arguments, { ...(await context(progress)), signal });
      return { content: [{ type: "text", text }] };
    } catch (error) {
      if (!(error instanceof Refusal)) console.error(error);
      return { content: [{ type: "text", text: messageOf(error) }], isError: true };
    }
  });
  await server.connect(new StdioServerTransport());
}
