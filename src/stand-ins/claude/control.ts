// Claude Code's control protocol carries MCP messages to a server inside its parent. Three methods are all it needs.
import { version } from "../../base/package.ts";
import { messageOf } from "../../base/refusal.ts";
import type { Tool } from "../../base/tool.ts";

export const SERVER = "discuss";

export interface McpMessage {
  id?: number | string;
  method?: string;
  params?: { protocolVersion?: string; name?: string; arguments?: unknown };
}

/** All the tools that a Claude Code process has. */
export interface Toolset {
  tools: Tool[];
  /** Claude Code runs one request's calls side by side only if they are declared read-only. */
  readOnly: boolean;
}

export interface ToolResult {
  text: string;
  isError: boolean;
}

export async function resultOf(run: () => Promise<string>): Promise<ToolResult> {
  try {
    return { text: await run(), isError: false };
  } catch (error) {
    return { text: messageOf(error), isError: true };
  }
}

export async function answerMcp(
  { id, method, params }: McpMessage,
  { tools, readOnly }: Toolset,
  call: (tool: Tool, input: unknown) => Promise<ToolResult>,
) {
  const reply = (result: object) => ({ jsonrpc: "2.0", id: id ?? 0, result });
  if (method === "initialize") {
    const serverInfo = { name: SERVER, version: version() };
    return reply({ protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo });
  }
  if (method === "tools/list") {
    const annotations = { readOnlyHint: readOnly };
    return reply({
      tools: tools.map(({ name, description, schema }) => ({ name, description, inputSchema: schema, annotations })),
    });
  }
  if (id === undefined || method === "ping") return reply({});
  const tool = method === "tools/call" && tools.find(({ name }) => name === params?.name);
  if (!tool) return { jsonrpc: "2.0", id, error: { code: -32601, message: "There is no such method or tool." } };
  const { text, isError } = await call(tool, params?.arguments);
  return reply({ content: [{ type: "text", text }], isError });
}
