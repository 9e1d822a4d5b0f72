import { randomUUID } from "node:crypto";
import { jsonOf } from "../../base/json.ts";
import { lineBatches } from "../../base/lines.ts";
import type { Usage } from "../../base/usage.ts";
import type { AgentProcess } from "../process.ts";

const INTERRUPT = { subtype: "interrupt" };
const INTERRUPT_MS = 2000;

interface ModelUsage {
  inputTokens: number;
  outputTokens: number;
  cacheReadInputTokens: number;
  cacheCreationInputTokens: number;
  costUSD: number;
}

/** The last line of a turn. `subtype` says "success" for a failed request too: only `is_error` tells. */
export interface Result {
  type: "result";
  subtype: string;
  is_error: boolean;
  result?: string;
  errors?: string[];
  terminal_reason?: string;
  api_error_status?: number | null;
  model_usage_since_last_result?: Record<string, ModelUsage>;
}

export interface Block {
  type: string;
  text?: string;
  name?: string;
  input?: Record<string, unknown>;
}

/** The lines that we read, cut down to the fields that we use. */
export type WireEvent =
  | Result
  | { type: "system"; subtype: string; error_status?: number | null }
  | { type: "assistant"; uuid: string; message: { content: Block[] } }
  | { type: "stream_event"; event: { type: string; delta?: { text?: string; stop_reason?: string } } };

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
  /** Told of each line, and then of the end. */
  private listener?: (event?: WireEvent) => void;

  constructor(agent: AgentProcess) {
    this.agent = agent;
    this.read();
  }

  private async read(): Promise<void> {
    try {
      for await (const lines of lineBatches(this.agent.stdout)) {
        for (const event of lines.map(jsonOf<WireEvent>)) if (event) this.listener?.(event);
      }
    } catch {
      // The pipe was closed by force. `ended` says why.
    }
    await this.agent.ended;
    this.alive = false;
    this.listener?.();
  }

  /** Sends text and resolves when its turn is over, which an abort brings about at once. Never rejects. */
  ask(text: string, signal: AbortSignal, onEvent: (event: WireEvent) => void): Promise<Exchange> {
    const exchange: Exchange = { uuid: randomUUID(), began: false };
    if (!this.alive || signal.aborted) return Promise.resolve(exchange);

    return new Promise((resolve) => {
      let force: NodeJS.Timeout | undefined;
      const interrupt = () => {
        // An interrupt spares a message that is still queued, so only ending the process keeps that from being paid.
        if (exchange.began) this.send({ type: "control_request", request_id: exchange.uuid, request: INTERRUPT });
        force = setTimeout(this.agent.stop, exchange.began ? INTERRUPT_MS : 0);
      };
      signal.addEventListener("abort", interrupt);
      this.listener = (event) => {
        if (event?.type === "system" && event.subtype === "init") exchange.began = true;
        if (event && event.type !== "result") return onEvent(event);
        this.listener = undefined;
        signal.removeEventListener("abort", interrupt);
        clearTimeout(force);
        resolve({ ...exchange, result: event });
      };
      // Without `client_composed`, "@path" attaches that file and a leading "/" is a command.
      this.send({ type: "user", uuid: exchange.uuid, message: { role: "user", content: text }, client_composed: true });
    });
  }

  private send(message: object): void {
    this.agent.stdin.write(`${JSON.stringify(message)}\n`);
  }
}

/** What this turn alone used. The totals in a result run on across turns, resumes and forks. */
export function usageOf(result: Result): Usage | undefined {
  const models = Object.values(result.model_usage_since_last_result ?? {});
  if (models.length === 0) return undefined;
  const sum = (field: keyof ModelUsage) => models.reduce((total, model) => total + (model[field] ?? 0), 0);
  const cached = sum("cacheReadInputTokens");
  return {
    input: sum("inputTokens") + sum("cacheCreationInputTokens") + cached,
    output: sum("outputTokens"),
    cached,
    cost: Number(sum("costUSD").toFixed(6)),
  };
}
