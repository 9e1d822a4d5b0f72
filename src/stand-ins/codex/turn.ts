import { sumUsage, type Usage } from "../../base/usage.ts";
import { describeCall } from "../../workspace/tools.ts";
import { SERVER } from "../confined/inputs.ts";
import type { RunningTurn } from "../confined/running-turn.ts";
import type { Rpc } from "./rpc.ts";

type Item = { type: string; text?: string; server?: string; tool?: string; arguments?: unknown };
type Tokens = { inputTokens: number; cachedInputTokens: number; outputTokens: number };
type Failure = { message: string; additionalDetails?: string };
type Notification =
  | { method: "item/agentMessage/delta"; params: { delta: string } }
  | { method: "item/started" | "item/completed"; params: { item: Item } }
  | { method: "thread/tokenUsage/updated"; params: { tokenUsage: { last: Tokens; total: Tokens } } }
  | { method: "error"; params: { error: Failure; willRetry: boolean } }
  | { method: "turn/completed"; params: { turn: { status: string; error?: Failure } } };

/** None of these should be on offer. One that shows up means that Codex has changed. */
const OWN_TOOLS = ["commandExecution", "fileChange", "imageView", "webSearch", "collabAgentToolCall", "hookPrompt"];
/** Codex's built-in calls for MCP resources, of which the workspace has none. */
const RESOURCE_TOOL = /^(list|read)_mcp_resource/;
/** Codex retries these too, though the answer will be the same, and a cut reply is paid for each time. */
const FINAL = /status 401|Incomplete response/;

export function runTurn(rpc: Rpc, threadId: string, text: string, running: RunningTurn): Promise<void> {
  const usages = new Map<number, Usage>();

  function started({ type, server, tool = "", arguments: input }: Item): void {
    if (OWN_TOOLS.includes(type)) running.usedOwnTool(type);
    else if (type === "agentMessage") running.paragraph();
    else if (type !== "mcpToolCall" || RESOURCE_TOOL.test(tool)) return;
    else if (server === SERVER) running.activity(describeCall(tool, input));
    else running.usedOwnTool(`${server} ${tool}`);
  }

  function counted({ last, total }: { last: Tokens; total: Tokens }): void {
    // By the running total, because Codex repeats a count when only its rate limits have changed.
    usages.set(total.inputTokens, {
      input: last.inputTokens,
      cached: last.cachedInputTokens,
      output: last.outputTokens,
    });
    running.usage = sumUsage(...[...usages.values()]);
    running.answered(usages.size);
  }

  return new Promise((resolve, reject) => {
    let streamed = false;
    rpc.onNotification = (notification) => {
      const { method, params } = notification as Notification;
      if (method === "item/started") started(params.item);
      else if (method === "item/agentMessage/delta") {
        streamed = true;
        running.say(params.delta);
      } else if (method === "item/completed" && params.item.type === "agentMessage") {
        if (!streamed) running.say(params.item.text ?? "");
        streamed = false;
      } else if (method === "thread/tokenUsage/updated") counted(params.tokenUsage);
      else if (method === "error" && params.willRetry) {
        const cause = params.error.additionalDetails ?? params.error.message;
        if (FINAL.test(cause)) reject(new Error(cause));
        else running.activity("retrying");
      } else if (method === "turn/completed") {
        const { status, error } = params.turn;
        rpc.onNotification = undefined;
        if (status === "completed") resolve();
        else reject(new Error(error?.message ?? `its turn was ${status}`));
      }
    };
    rpc.request("turn/start", { threadId, input: [{ type: "text", text }] }).catch(reject);
  });
}
