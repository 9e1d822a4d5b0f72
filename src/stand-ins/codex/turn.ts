import { describeCall } from "../../workspace/tools.ts";
import { SERVER } from "../confined/inputs.ts";
import type { RunningTurn } from "../confined/running-turn.ts";
import { causeOf } from "../failure.ts";
import type { Rpc } from "./rpc.ts";

type Item = { type: string; text?: string; server?: string; tool?: string; arguments?: unknown };
type Tokens = { inputTokens: number; cachedInputTokens: number; outputTokens: number };
type Failure = { message: string; additionalDetails?: string };
type Window = { usedPercent: number; resetsAt: number | null };
type RateLimits = { primary: Window | null; secondary: Window | null };
type Notification =
  | { method: "item/agentMessage/delta"; params: { delta: string } }
  | { method: "item/started" | "item/completed"; params: { item: Item } }
  | { method: "thread/tokenUsage/updated"; params: { tokenUsage: { last: Tokens; total: Tokens } } }
  | { method: "account/rateLimits/updated"; params: { rateLimits: RateLimits } }
  | { method: "error"; params: { error: Failure; willRetry: boolean } }
  | { method: "turn/completed"; params: { turn: { status: string; error?: Failure } } };

/** None of these should be on offer. One that shows up means that Codex has changed. */
const OWN_TOOLS = ["commandExecution", "fileChange", "imageView", "webSearch", "collabAgentToolCall", "hookPrompt"];
/** Codex's built-in calls for MCP resources, of which the workspace has none. */
const RESOURCE_TOOL = /^(list|read)_mcp_resource/;
/** Codex retries these too, though the answer will be the same, and a cut reply is paid for each time. */
const FINAL = /status 401|Incomplete response/;
/** Codex waits out a rate limit for as long as the provider asks, and does not say how long that is. */
const LONGEST_WAIT_MS = 20_000;

/** When the last of a subscription's used-up allowances begins afresh, in epoch ms. */
function resetOf({ primary, secondary }: RateLimits): number | undefined {
  const resets = [primary, secondary].flatMap(
    (window) => (window && window.usedPercent >= 100 && window.resetsAt) || [],
  );
  return resets.length ? Math.max(...resets) * 1000 : undefined;
}

export interface Thread {
  id: string;
  /** The running totals of input tokens seen so far. Codex repeats a count when only its rate limits have changed. */
  totals: Set<number>;
}

export function runTurn(rpc: Rpc, { id: threadId, totals }: Thread, text: string, running: RunningTurn): Promise<void> {
  let answered = 0;
  let calledTool = false;

  function started({ type, server, tool = "", arguments: input }: Item): void {
    if (OWN_TOOLS.includes(type)) running.usedOwnTool(type);
    else if (type === "agentMessage") running.paragraph();
    else if (type !== "mcpToolCall" || RESOURCE_TOOL.test(tool)) return;
    else if (server !== SERVER) running.usedOwnTool(`${server} ${tool}`);
    else {
      calledTool = true;
      running.calledTool();
      running.activity(describeCall(tool, input));
    }
  }

  function counted({ last, total }: { last: Tokens; total: Tokens }): void {
    if (totals.has(total.inputTokens)) return;
    totals.add(total.inputTokens);
    running.request(++answered);
    running.answered();
    running.spent({ input: last.inputTokens, cached: last.cachedInputTokens, output: last.outputTokens });
    // Codex reports a request once its tool calls have run, as it sends the next.
    if (calledTool) running.request(answered + 1);
    calledTool = false;
  }

  return new Promise((resolve, reject) => {
    let streamed = false;
    let giveUp: NodeJS.Timeout | undefined;
    rpc.onNotification = (notification) => {
      const { method, params } = notification as Notification;
      if (/^(item\/|turn\/|error)/.test(method)) clearTimeout(giveUp);
      if (method === "item/started") started(params.item);
      else if (method === "item/agentMessage/delta") {
        streamed = true;
        running.say(params.delta);
      } else if (method === "item/completed" && params.item.type === "agentMessage") {
        if (!streamed) running.say(params.item.text ?? "");
        streamed = false;
      } else if (method === "item/completed" && params.item.type === "mcpToolCall") running.toolReturned(params.item);
      else if (method === "account/rateLimits/updated") running.limitEndsAt = resetOf(params.rateLimits);
      else if (method === "thread/tokenUsage/updated") counted(params.tokenUsage);
      else if (method === "error" && params.willRetry) {
        const cause = params.error.additionalDetails ?? params.error.message;
        if (FINAL.test(cause)) reject(new Error(cause));
        else running.activity("retrying");
        if (causeOf(cause) === "limit") giveUp = setTimeout(reject, LONGEST_WAIT_MS, new Error(cause)).unref();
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
