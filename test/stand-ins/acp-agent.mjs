// An ACP agent that the driver knows nothing of. Its first argument picks how it behaves, and its reply says what it saw.
import { readdirSync } from "node:fs";
import { Readable, Writable } from "node:stream";
import { agent, ndJsonStream, PROTOCOL_VERSION, RequestError } from "@agentclientprotocol/sdk";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

const manner = process.argv[2];
const seen = { files: readdirSync("."), cwd: process.cwd(), word: process.env.WORD, model: "usual" };
const workspace = new Client({ name: "plain", version: "1.0.0" });
const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({ kind, optionId: kind, name: kind }));
const values = ["usual", "other"].map((value) => ({ value, name: value }));
const configOptions = () => [
  { id: "m", name: "Model", category: "model", type: "select", currentValue: seen.model, options: values },
];

async function prompt({ params: { sessionId, prompt }, client }) {
  const update = (update) => client.notify("session/update", { sessionId, update });
  let calls = 0;
  async function ask(call) {
    const toolCall = { toolCallId: `call-${++calls}`, ...call };
    await update({ sessionUpdate: "tool_call", status: "pending", ...toolCall });
    const { toolCallId } = toolCall;
    const { outcome } = await client.request("session/request_permission", {
      sessionId,
      toolCall: { toolCallId },
      options,
    });
    const status = outcome.optionId === "allow_once" ? "completed" : "failed";
    await update({ sessionUpdate: "tool_call_update", toolCallId, status });
    return outcome.optionId;
  }
  const read = { title: "mcp__discuss-workspace__read", rawInput: { path: "a.txt" } };
  const own = { sessionUpdate: "tool_call", toolCallId: "own", title: "Read /etc/hosts", kind: "read" };

  seen.prompt = prompt[0].text;
  if (manner === "reads") {
    seen.permissions = [
      await ask(read),
      await ask({ title: "cat .env # mcp__discuss-workspace__read" }),
      await ask({ title: read.title, kind: "execute" }),
    ];
    seen.read = (await workspace.callTool({ name: "read", arguments: read.rawInput })).content[0].text;
    seen.direct = await client
      .request("fs/read_text_file", { sessionId, path: process.argv[1] })
      .catch(() => "refused");
  }
  while (manner === "loops") await ask(read);
  if (["pending", "in_progress", "completed", "failed"].includes(manner)) await update({ ...own, status: manner });
  await update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text: JSON.stringify(seen) } });
  return { stopReason: manner === "cut" ? "max_tokens" : "end_turn" };
}

agent({ name: "plain" })
  .onRequest("initialize", () => ({
    protocolVersion: PROTOCOL_VERSION,
    agentInfo: { name: "plain", version: "3.2.1" },
  }))
  .onRequest("session/new", async ({ params: { mcpServers } }) => {
    if (manner === "signed-out") throw RequestError.authRequired();
    seen.servers = mcpServers.map(({ name }) => name);
    for (const { command, args } of manner === "reads" ? mcpServers : []) {
      await workspace.connect(new StdioClientTransport({ command, args }));
    }
    return { sessionId: "s1", configOptions: configOptions() };
  })
  .onRequest("session/set_config_option", ({ params }) => {
    seen.model = params.value;
    return { configOptions: configOptions() };
  })
  .onRequest("session/prompt", prompt)
  .connect(ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
