// Claude Code's control protocol carries MCP messages to a server inside its parent. Three methods are all it needs.
import { version } from "../base/package.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";

export const SERVER = "discuss";

export interface McpMessage {
  id?: number | string;
  method?: string;
  params?: { protocolVersion?: string; name?: string; arguments?: unknown };
}

export async function answerMcp({ id, method, params }: McpMessage, tools: Tool[], signal: AbortSignal) {
  const reply = (result: object) => ({ jsonrpc: "2.0", id: id ?? 0, result });
  if (method === "initialize") {
    const serverInfo = { name: SERVER, version: version() };
    return reply({ protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo });
  }
  if (method === "tools/list") {
    return reply({ tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema })) });
  }
  if (id === undefined || method === "ping") return reply({});
  if (method !== "tools/call") return { jsonrpc: "2.0", id, error: { code: -32601, message: "Method not found" } };
  try {
    const tool = tools.find(({ name }) => name === params?.name);
    if (!tool) throw new Refusal("There is no such tool.");
    return reply({ content: [{ type: "text", text: await tool.run(params?.arguments, { signal }) }] });
  } catch (error) {
    return reply({ content: [{ type: "text", text: messageOf(error) }], isError: true });
  }
}
