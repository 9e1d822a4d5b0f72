import { setTimeout as sleep } from "node:timers/promises";
import type { BetaMessage, BetaMessageParam, BetaTool } from "@anthropic-ai/sdk/resources/beta";
import { messageOf } from "../../base/refusal.ts";
import type { Tool } from "../../base/tool.ts";
import { sumUsage, type Usage } from "../../base/usage.ts";
import { RequestLimit } from "../requests.ts";
import { type Reply, type StandIn, type Turn, TurnFailure } from "../stand-in.ts";
import { variable } from "./access.ts";
import { connect } from "./client.ts";
import { brokeOff, explain, kept, overflow } from "./failure.ts";
import { describeModel, maxTokens, modelId, usableModel } from "./models.ts";
import { usageOf } from "./prices.ts";

/** The SDK retries a request only until its reply begins. */
const BROKEN_STREAM_WAITS_MS = [250, 1000];

export interface Setup<Context> {
  system: string;
  tools: Tool<Context>[];
  /** Handed to every tool, with the signal. */
  context: Context;
  model?: string;
}

export interface Exchange extends Pick<Turn, "signal" | "onUsage" | "wrapUp" | "requests"> {
  onText?(delta: string): void;
  /** Text streamed before a call or a retry was not the reply. */
  onCall?(name: string, input: unknown): void;
  onRetry?(): void;
  /** Asked after each batch of tool calls. True ends the exchange with no further request. */
  finished?(): boolean;
}

/** A model, its tools, and a history that only grows, so that each request finds the one before in the cache. */
export class Conversation<Context = unknown> {
  readonly about: StandIn["about"];
  readonly #client = connect();
  readonly #setup: Setup<Context>;
  readonly #model: string;
  #messages: BetaMessageParam[] = [];

  /** Calls no model. Throws a Refusal where there is no key. */
  constructor(setup: Setup<Context>) {
    this.#setup = setup;
    const server = variable("ANTHROPIC_BASE_URL");
    const { model, note } = usableModel(setup.model, server);
    const key = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN"].find(variable);
    this.#model = modelId(model);
    this.about = { text: describeModel({ model: this.#model, payer: key && `billed to ${key}`, server, note }) };
  }

  /** Sends a message, and runs tools until the model answers. Rejects with a TurnFailure. */
  async say(text: string, exchange: Exchange): Promise<Reply> {
    if (exchange.signal.aborted) throw new TurnFailure("The turn was stopped before it began.");
    const limit = new RequestLimit(exchange);
    if (limit.left === 0) throw limit.failure();
    this.#messages.push({ role: "user", content: limit.withNotice(text).toWellFormed() });
    let usage: Usage | undefined;
    function onUsage(used: Usage): void {
      usage = sumUsage(usage, used);
      exchange.onUsage?.(used);
    }
    try {
      const reply = await this.#converse({ ...exchange, onUsage }, limit);
      return { ...reply, usage };
    } catch (error) {
      const attempt = { model: this.#model, baseURL: this.#client.baseURL, usage };
      const failure = exchange.signal.aborted ? kept("The turn was stopped.") : explain(error, attempt);
      throw new TurnFailure(failure.message, { ...failure.detail, usage });
    }
  }

  async #converse(exchange: Exchange, limit: RequestLimit): Promise<Reply> {
    const { signal } = exchange;
    const waits = [...BROKEN_STREAM_WAITS_MS];
    for (;;) {
      signal.throwIfAborted();
      limit.count();
      const { message, broken } = await this.#request(exchange, limit);
      if (!message) {
        if (waits.length === 0 || limit.left === 0) throw brokeOff(broken);
        exchange.onRetry?.();
        await sleep(waits.shift(), undefined, { signal });
      } else if (!callsTools(message)) return this.#reply(message);
      else if (exchange.finished?.()) return { text: textOf(message) };
      else if (limit.left === 0) return limit.cutShort(textOf(message));
    }
  }

  /** Runs one call. Its result, or its refusal, tells the model if the next request is its last. */
  async #call(tool: Tool<Context>, input: unknown, { signal, onCall }: Exchange, limit: RequestLimit): Promise<string> {
    if (limit.left === 0) throw new Error("Not run: the turn was over.");
    onCall?.(tool.name, input);
    // A signal of its own, since Node warns once eleven calls listen to one.
    const context = { ...this.#setup.context, signal: AbortSignal.any([signal]) };
    try {
      return limit.withNotice(await tool.run(input, context)).toWellFormed();
    } catch (error) {
      throw new Error(limit.withNotice(messageOf(error)).toWellFormed());
    }
  }

  /** One request, and the tool calls that it asks for. Only calls with their results enter the history. */
  async #request(exchange: Exchange, limit: RequestLimit) {
    const { signal, onText, onUsage } = exchange;
    const { system, tools } = this.#setup;
    const runner = this.#client.beta.messages.toolRunner(
      {
        model: this.#model,
        max_tokens: maxTokens(this.#model),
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
          run: (input: unknown) => this.#call(tool, input, exchange, limit),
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
        // A reply that broke off is paid for too.
        await stream.done().finally(() => latest && onUsage?.(usageOf(latest)));
      }
      const message = await runner.done();
      if (!message.stop_reason) throw new Error("the stream ended early");
      if (callsTools(message)) this.#messages = [...runner.params.messages];
      return { message };
    } catch (error) {
      if (!begun || signal.aborted) throw error;
      return { broken: error };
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
