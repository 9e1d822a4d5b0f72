import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import { jsonOf } from "../../base/json.ts";
import { lineBatches } from "../../base/lines.ts";
import type { Tool } from "../../base/tool.ts";
import type { AgentProcess } from "../process.ts";
import { answerMcp, type McpMessage, type ToolResult, type Toolset } from "./control.ts";
import type { UsageByModel } from "./usage.ts";

const INTERRUPT_MS = 2000;
const WARM_UP_MS = 15_000;

/** The last line of a turn. `subtype` says "success" for a failed request too: only `is_error` tells. */
export interface Result {
  type: "result";
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  terminal_reason?: string;
  api_error_status?: number | null;
  /** Running totals. */
  modelUsage?: UsageByModel;
  /** Missing in 2.1.288 and older. */
  model_usage_since_last_result?: UsageByModel;
}

/** An event of the Messages API, as Claude Code passes it on. */
export interface StreamEvent {
  type: string;
  message?: BetaMessage;
  usage?: Partial<BetaMessage["usage"]>;
  delta?: { text?: string; stop_reason?: string };
}

/** The lines of a turn that we read, cut down to the fields that we use. */
export type WireEvent =
  | { type: "system"; subtype: string; status?: string; error_status?: number | null }
  | { type: "assistant"; uuid: string; message: BetaMessage }
  | { type: "user" }
  | { type: "stream_event"; event: StreamEvent }
  | { type: "rate_limit_event"; rate_limit_info: { status: string; resetsAt?: number } };

type ControlRequest = { type: "control_request"; request_id: string; request: { message?: McpMessage } };
type ControlResponse = { type: "control_response"; response: { request_id: string; response?: Settings } };
type Line = WireEvent | Result | ControlRequest | ControlResponse;

/** What Claude Code has made of its settings. */
export interface Settings {
  applied?: { model?: string };
  sources?: { source: string }[];
  errors?: { path: string; message: string }[];
}

/** Follows one turn, and runs its tool calls. */
export interface Listener {
  /** Aborts to interrupt the turn. */
  signal: AbortSignal;
  follow(event: WireEvent): void;
  call(tool: Tool, input: unknown): Promise<ToolResult>;
}

export interface Exchange {
  /** The id of our message in the transcript. */
  uuid: string;
  /** Claude Code took the message up, so a model may have been called. */
  began: boolean;
  /** Missing where the process ended first. */
  result?: Result;
}

/** A conversation with one `claude -p` in stream-json, one message at a time. */
export class Wire {
  readonly agent: AgentProcess;
  alive = true;
  readonly #toolset: Toolset;
  #turn?: { listener: Listener; exchange: Exchange; end(result?: Result): void };
  #onSettings?: (settings?: Settings) => void;

  constructor(agent: AgentProcess, toolset: Toolset) {
    this.agent = agent;
    this.#toolset = toolset;
    this.#read();
  }

  /** Resolves once the process has warmed up, or with nothing if it does not. Calls no model. */
  settings(): Promise<Settings | undefined> {
    if (!this.alive) return Promise.resolve(undefined);
    this.#send({ type: "control_request", request_id: "settings", request: { subtype: "get_settings" } });
    const answered = new Promise<Settings | undefined>((resolve) => (this.#onSettings = resolve));
    return Promise.race([answered, sleep(WARM_UP_MS, undefined, { ref: false })]);
  }

  /** Sends text and resolves when its turn is over, which an abort brings about at once. Never rejects. */
  ask(text: string, listener: Listener): Promise<Exchange> {
    const { signal } = listener;
    const exchange: Exchange = { uuid: randomUUID(), began: false };
    if (!this.alive || signal.aborted) return Promise.resolve(exchange);

    return new Promise((resolve) => {
      let force: NodeJS.Timeout | undefined;
      const interrupt = () => {
        const request = { subtype: "interrupt" };
        // An interrupt spares a message that is still queued, so only ending the process keeps that from being paid.
        if (exchange.began) this.#send({ type: "control_request", request_id: exchange.uuid, request });
        force = setTimeout(this.agent.stop, exchange.began ? INTERRUPT_MS : 0);
      };
      const end = (result?: Result) => {
        this.#turn = undefined;
        signal.removeEventListener("abort", interrupt);
        clearTimeout(force);
        resolve({ ...exchange, result });
      };
      signal.addEventListener("abort", interrupt);
      this.#turn = { listener, exchange, end };
      // Without `client_composed`, "@path" attaches that file and a leading "/" is a command.
      this.#send({
        type: "user",
        uuid: exchange.uuid,
        message: { role: "user", content: text },
        client_composed: true,
      });
    });
  }

  async #read(): Promise<void> {
    try {
      for await (const lines of lineBatches(this.agent.stdout)) {
        for (const line of lines.map(jsonOf<Line>)) if (line) this.#handle(line);
      }
    } catch {
      // Nothing more can be read, so it must not go on spending.
      this.agent.stop();
    }
    await this.agent.ended;
    this.alive = false;
    this.#onSettings?.();
    this.#turn?.end();
  }

  #handle(line: Line): void {
    if (line.type === "control_request") this.#serve(line);
    else if (line.type === "result") this.#turn?.end(line);
    else if (line.type === "control_response") {
      if (line.response.request_id === "settings") this.#onSettings?.(line.response.response);
    } else if (this.#turn) {
      if (line.type === "system" && line.subtype === "init") this.#turn.exchange.began = true;
      this.#turn.listener.follow(line);
    }
  }

  async #serve({ request_id, request: { message } }: ControlRequest): Promise<void> {
    const respond = (response: object) =>
      this.#send({ type: "control_response", response: { request_id, ...response } });
    if (!message) return respond({ subtype: "error", error: "Not supported." });
    const call = async (tool: Tool, input: unknown) =>
      this.#turn?.listener.call(tool, input) ?? { text: "The turn is over.", isError: true };
    respond({ subtype: "success", response: { mcp_response: await answerMcp(message, this.#toolset, call) } });
  }

  #send(message: object): void {
    this.agent.stdin.write(`${JSON.stringify(message)}\n`);
  }
}
