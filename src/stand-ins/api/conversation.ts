import { setTimeout as sleep } from "node:timers/promises";
import type { BetaMessage, BetaMessageParam, BetaTool } from "@anthropic-ai/sdk/resources/beta";
import { limits } from "../../base/limits.ts";
import type { Tool } from "../../base/tool.ts";
import { sumUsage, type Usage } from "../../base/usage.ts";
import { type Reply, TurnFailure } from "../stand-in.ts";
import { connect } from "./client.ts";
import { brokeOff, explain, kept, overflow } from "./failure.ts";
import { modelId, usageOf } from "./models.ts";

const MAX_TOKENS = 16_000;
/** The SDK retries a request only until its reply begins. */
const BROKEN_STREAM_WAITS_MS = [250, 1000];
const LAST_CALL = "\n\n[That was your last tool call for this turn. Answer now with what you have.]";

export interface Setup<Context> {
  system: string;
  tools: Tool<Context>[];
  /** Handed to every tool, with the signal. */
  context: Context;
  model?: string;
}

export interface Exchange {
  signal: AbortSignal;
  onText?(delta: string): void;
  /** Told what each request used, before its tool calls run. */
  onUsage?(usage: Usage): void;
  /** Text streamed before a call or a retry was not the reply. */
  onCall?(name: string, input: unknown): void;
  onRetry?(): void;
  /** Asked after each batch of tool calls. True ends the exchange with no further request. */
  finished?(): boolean;
  maxRequests?: number;
}

/** A model, its tools, and a history that only grows, so that each request finds the one before in the cache. */
export class Conversation<Context = unknown> {
  readonly #client = connect();
  readonly #setup: Setup<Context>;
  readonly #model: string;
  #messages: BetaMessageParam[] = [];

  /** Calls no model. Throws a Refusal where there is no key. */
  constructor(setup: Setup<Context>) {
    this.#setup = setup;
    this.#model = modelId(setup.model);
  }

  /** Sends a message, and runs tools until the model answers. Rejects with a TurnFailure. */
  async say(text: string, exchange: Exchange): Promise<Reply> {
    if (exchange.signal.aborted) throw new TurnFailure("The turn was stopped before it began.");
    this.#messages.push({ role: "user", content: text.toWellFormed() });
    const spent: Usage[] = [];
    try {
      return { ...(await this.#converse(exchange, spent)), usage: sumUsage(...spent) };
    } catch (error) {
      const stopped = exchange.signal.aborted;
      const failure = stopped ? kept("The turn was stopped.") : explain(error, this.#model, this.#client.baseURL);
      throw new TurnFailure(failure.message, { ...failure.detail, usage: sumUsage(...spent) });
    }
  }

  async #converse(exchange: Exchange, spent: Usage[]): Promise<Reply> {
    const { signal, maxRequests = limits.requestsPerTurn } = exchange;
    const waits = [...BROKEN_STREAM_WAITS_MS];
    for (let left = maxRequests - 1; left >= 0; left--) {
      signal.throwIfAborted();
      const { message, broken } = await this.#request(exchange, spent, left === 1 ? LAST_CALL : "");
      if (!message) {
        if (waits.length === 0) throw brokeOff(broken);
        exchange.onRetry?.();
        await sleep(waits.shift(), undefined, { signal });
      } else if (!callsTools(message)) return this.#reply(message);
      else if (exchange.finished?.()) return { text: textOf(message) };
    }
    throw new TurnFailure(`The model had not answered after ${maxRequests} requests. Ask something narrower.`);
  }

  /** One request, and the tool calls that it asks for. Only calls with their results enter the history. */
  async #request({ signal, onText, onCall, onUsage }: Exchange, spent: Usage[], note: string) {
    const { system, tools, context } = this.#setup;
    const runner = this.#client.beta.messages.toolRunner(
      {
        model: this.#model,
        max_tokens: MAX_TOKENS,
        stream: true,
        // Threads keep the history on Anthropic's servers, and other servers have none.
        thread: false,
        max_iterations: 1,
        cache_control: { type: "ephemeral" },
        tools: tools.map((tool) => ({
          name: tool.name,
          description: tool.description,
          input_schema: tool.schema as BetaTool.InputSchema,
          parse: (input: unknown) => input,
          async run(input: unknown) {
            onCall?.(tool.name, input);
            return (await tool.run(input, { ...context, signal })).toWellFormed() + note;
          },
        })),
        system: [{ type: "text", text: system.toWellFormed(), cache_control: { type: "ephemeral" } }],
        messages: this.#messages,
      },
      { signal },
    );

    let begun = false;
    let latest: BetaMessage | undefined;
    try {
      for await (const stream of runner) {
        stream.on("connect", () => (begun = true)).on("text", (delta) => onText?.(delta));
        stream.on("streamEvent", (_, snapshot) => (latest = snapshot));
        await stream.done();
        if (latest) onUsage?.(usageOf(latest));
      }
      const message = await runner.done();
      if (!message.stop_reason) throw new Error("the stream ended early");
      if (callsTools(message)) this.#messages = [...runner.params.messages];
      return { message };
    } catch (error) {
      if (!begun || signal.aborted) throw error;
      return { broken: error };
    } finally {
      // A reply that broke off is paid for too.
      if (latest) spent.push(usageOf(latest));
    }
  }

  #reply(message: BetaMessage): Reply {
    const { stop_reason: stop, content } = message;
    const text = textOf(message);
    if (stop === "model_context_window_exceeded") throw overflow();
    if (stop === "refusal") throw new TurnFailure("The model refused to answer. Reword the ask, or use another model.");
    const whole = stop === "end_turn" || stop === "stop_sequence";
    const cut =
      stop === "max_tokens" ? "the model reached its output limit (max_tokens)" : `the model stopped (${stop})`;
    if (!text.trim()) throw kept(`There was no reply${whole ? " from the model" : `: ${cut}`}. Ask again.`);
    // The API would reject half a tool call or half a thought in every later request.
    const sound = whole && !content.some((block) => block.type === "tool_use");
    this.#messages.push({ role: "assistant", content: sound ? content : text });
    return whole ? { text } : { text, cut };
  }
}

const callsTools = ({ stop_reason, content }: BetaMessage) =>
  stop_reason === "tool_use" && content.some((block) => block.type === "tool_use");

const textOf = ({ content }: BetaMessage) => content.map((block) => (block.type === "text" ? block.text : "")).join("");
