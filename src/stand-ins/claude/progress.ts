import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import type { Tool } from "../../base/tool.ts";
import { describeCall } from "../../workspace/tools.ts";
import { RequestLimit } from "../requests.ts";
import type { Turn } from "../stand-in.ts";
import { resultOf, type ToolResult } from "./control.ts";
import { Meter } from "./meter.ts";
import type { Listener, StreamEvent, WireEvent } from "./wire.ts";

export interface ClaudeTurn extends Omit<Turn, "entries"> {
  /** Asked after each tool call. True ends the turn with no further request. */
  finished?(): boolean;
}

/** Claude Code makes its next request as soon as it has its results, so a turn that must end gives it none. */
const withheld = () => new Promise<never>(() => {});

/** Follows one turn on the wire: tells what the model is doing and saying, and ends the turn at its limit. */
export class Progress implements Listener {
  readonly limit: RequestLimit;
  readonly meter: Meter;
  readonly signal: AbortSignal;
  /** The start of a reply that was cut off. Claude Code has the model go on, and reports only the last part. */
  carried = "";
  /** The finished text of the latest request, after what was carried. */
  said = "";
  /** The id of the model's latest message in the transcript. */
  uuid?: string;
  /** When a subscription's limit ends, once it has been hit. */
  resetsAt?: number;
  readonly #turn: ClaudeTurn;
  readonly #stop = new AbortController();
  /** The text that has been shown since the last activity. */
  #shown = "";
  #messageId?: string;
  #callsTools = false;

  constructor(turn: ClaudeTurn) {
    this.#turn = turn;
    this.limit = new RequestLimit(turn);
    this.meter = new Meter(turn.onUsage);
    this.signal = AbortSignal.any([turn.signal, this.#stop.signal]);
  }

  /** The turn was ended from here: it had finished, or it had no request left. */
  get stopped(): boolean {
    return this.#stop.signal.aborted;
  }

  follow(line: WireEvent): void {
    if (line.type === "stream_event") this.#followStream(line.event);
    else if (line.type === "assistant") this.#followMessage(line.uuid, line.message);
    else if (line.type === "user") {
      // Either a tool's result, or Claude Code telling the model to go on from where it was cut off.
      this.carried = this.#callsTools ? "" : this.said;
      this.#stopAfterCall();
    } else if (line.type === "rate_limit_event") {
      const { status, resetsAt } = line.rate_limit_info;
      this.resetsAt = status === "rejected" && resetsAt ? resetsAt * 1000 : undefined;
    } else if (line.type === "system" && line.status === "requesting") this.#countRequest();
    else if (line.type === "system" && line.subtype === "api_retry") {
      // An attempt that the provider refused is free. One that broke off may have been paid for.
      if (!line.error_status) this.#countRequest();
      this.#report(`trying again after ${line.error_status ? `HTTP ${line.error_status}` : "a lost connection"}`);
    }
  }

  async call(tool: Tool, input: unknown): Promise<ToolResult> {
    // A call can start while its request still streams, and what that request used must be told first.
    await this.meter.told;
    if (this.#stopAtLimit()) return withheld();
    // A signal of its own, since Node warns once eleven calls listen to one.
    const signal = AbortSignal.any([this.#turn.signal]);
    const { text, isError } = await resultOf(() => tool.run(input, { signal }));
    if (this.#stopAfterCall()) return withheld();
    return { text: this.limit.withNotice(text), isError };
  }

  #countRequest(): void {
    this.meter.end();
    if (!this.#stopAtLimit()) this.limit.count();
  }

  #beginMessage(message: BetaMessage): void {
    this.meter.begin(message);
    this.#messageId = message.id;
    this.#callsTools = false;
    this.said = this.carried;
    if (this.#shown === this.carried) return;
    if (this.#shown) this.#report("thinking");
    this.#show(this.carried);
  }

  #followStream(event: StreamEvent): void {
    const { type, message, delta } = event;
    if (type === "message_start" && message) this.#beginMessage(message);
    this.meter.follow(event);
    this.#show(delta?.text);
    const stop = delta?.stop_reason;
    if (stop === "max_tokens" && !this.#callsTools) this.carried = this.said;
    if (stop === "refusal" || stop === "model_context_window_exceeded") this.carried = this.said = "";
    // After either of these, Claude Code goes on by itself.
    if (stop === "max_tokens" || stop === "tool_use") this.#stopAtLimit();
  }

  #followMessage(uuid: string, message: BetaMessage): void {
    this.uuid = uuid;
    // An error of Claude Code's own.
    if (message.model === "<synthetic>") return;
    // Where streaming fails, Claude Code asks for the message whole. One that broke off gets a prefix to its id.
    if (!this.#messageId || !message.id.endsWith(this.#messageId)) {
      this.#beginMessage(message);
      this.meter.end();
    }
    for (const block of message.content) {
      if (block.type === "text") this.said += block.text;
      if (block.type !== "tool_use") continue;
      this.#callsTools = true;
      this.#report(describeCall(block.name, block.input));
    }
  }

  #show(text?: string): void {
    if (!text) return;
    this.#shown += text;
    this.#turn.onText(text);
  }

  #report(activity: string): void {
    this.#shown = "";
    this.#turn.onActivity(activity);
  }

  /** Interrupts a turn that has no request left. Says whether it is over, for that or any other reason. */
  #stopAtLimit(): boolean {
    if (this.limit.left === 0) this.#stop.abort();
    return this.signal.aborted;
  }

  #stopAfterCall(): boolean {
    if (this.#turn.finished?.()) this.#stop.abort();
    return this.#stopAtLimit();
  }
}
