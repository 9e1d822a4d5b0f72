import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import { FOR_EVER_MS } from "../base/limits.ts";
import { usageOf as usageOfRequest } from "../stand-ins/api/models.ts";
import { deathOf, failureOf } from "../stand-ins/claude/failure.ts";
import { launchClaude } from "../stand-ins/claude/launch.ts";
import { requireLogin } from "../stand-ins/claude/login.ts";
import { userSettings } from "../stand-ins/claude/settings.ts";
import { usageOf, Wire } from "../stand-ins/claude/wire.ts";
import { scratchFolder } from "../stand-ins/process.ts";
import { TurnFailure } from "../stand-ins/stand-in.ts";
import { answerMcp, type McpMessage, SERVER } from "./control.ts";
import type { Model, ModelSetup } from "./model.ts";

const LAST_EVENT_MS = 3000;

/** The lines that matter here, beyond those that a stand-in reads. */
interface Line {
  type: string;
  request_id?: string;
  request?: { subtype: string; message?: McpMessage };
  event?: { type: string; message?: BetaMessage; usage?: Partial<BetaMessage["usage"]> };
}

/** A confined Claude Code in an empty folder, with no tool of its own. Ours reach it over its stdin and stdout. */
export async function startClaude({ system, tools, model }: ModelSetup): Promise<Model> {
  await requireLogin();
  const scratch = scratchFolder();
  const cwd = join(scratch.path, "empty");
  mkdirSync(cwd);
  const servers = { mcpServers: { [SERVER]: { type: "sdk", name: SERVER } } };
  const agent = launchClaude({
    user: userSettings(),
    system,
    cwd,
    folder: scratch.path,
    model,
    tools: [],
    args: [`--mcp-config=${JSON.stringify(servers)}`, `--allowedTools=mcp__${SERVER}`, "--no-session-persistence"],
    env: {
      CLAUDE_AGENT_SDK_MCP_NO_PREFIX: "1",
      // A call lasts as long as the person takes to answer.
      MCP_TOOL_TIMEOUT: String(FOR_EVER_MS),
      CLAUDE_CODE_SDK_MCP_TOOL_IDLE_TIMEOUT: "0",
      MAX_MCP_OUTPUT_TOKENS: "50000",
    },
  });
  const wire = new Wire(agent);
  const respond = (response: object) =>
    agent.stdin.write(`${JSON.stringify({ type: "control_response", response })}\n`);

  return {
    async say(text, { signal, onUsage, finished }) {
      const over = new AbortController();
      let request: BetaMessage | undefined;
      let streamed = Promise.resolve();
      let endStream = () => {};

      async function serve({ request_id, request: control }: Line) {
        if (!control?.message) return respond({ subtype: "error", request_id, error: "Not supported." });
        // A call can start while its request still streams. What that request used goes into the call's entry.
        await Promise.race([streamed, sleep(LAST_EVENT_MS, undefined, { ref: false })]);
        const mcp_response = await answerMcp(control.message, tools, signal);
        // With the result in hand it would make one more request.
        if (finished()) return over.abort();
        return respond({ subtype: "success", request_id, response: { mcp_response } });
      }

      function follow(line: Line) {
        const { type, message, usage } = line.event ?? {};
        if (line.type === "control_request") serve(line);
        else if (line.type === "user" && finished()) over.abort();
        else if (type === "message_start") {
          request = message;
          streamed = new Promise((resolve) => (endStream = resolve));
        } else if (type === "message_delta" && request) {
          onUsage(usageOfRequest({ ...request, usage: { ...request.usage, ...usage } }));
          endStream();
        }
      }

      const { result } = await wire.ask(text, AbortSignal.any([signal, over.signal]), (line) => follow(line as Line));
      const usage = result && usageOf(result);
      if (signal.aborted) throw new TurnFailure("The turn was stopped.", { usage });
      if (over.signal.aborted) return { text: "", usage };
      if (!result) throw deathOf(await agent.ended);
      if (result.is_error) throw failureOf(result);
      return { text: result.result ?? "", usage };
    },
    close: () => agent.stop().then(scratch.remove),
  };
}
