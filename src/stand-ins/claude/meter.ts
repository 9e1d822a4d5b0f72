import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import { sumUsage, type Usage } from "../../base/usage.ts";
import { usageOf } from "../api/prices.ts";
import type { StreamEvent } from "./wire.ts";

/** Claude Code says that a stream broke only after the calls in it have returned, so they cannot wait for ever. */
const STALLED_MS = 3000;

/** Reads each request's usage off the stream, and tells it once: when the request is complete, or has broken off. */
export class Meter {
  total?: Usage;
  /** Resolves once the latest request has been told, or its stream has stalled. */
  told = Promise.resolve();
  readonly #onUsage?: (usage: Usage) => void;
  #request?: { message: BetaMessage; stalled: NodeJS.Timeout; resolve(): void };

  constructor(onUsage?: (usage: Usage) => void) {
    this.#onUsage = onUsage;
  }

  begin(message: BetaMessage): void {
    this.end();
    this.told = new Promise((resolve) => {
      this.#request = { message, stalled: setTimeout(resolve, STALLED_MS), resolve };
    });
  }

  follow({ type, usage = {} }: StreamEvent): void {
    if (!this.#request) return;
    const { message, stalled } = this.#request;
    stalled.refresh();
    if (type !== "message_delta") return;
    const counts = Object.entries(usage).filter(([, count]) => count !== null);
    message.usage = { ...message.usage, ...Object.fromEntries(counts) };
    this.end();
  }

  end(): void {
    if (!this.#request) return;
    const { message, stalled, resolve } = this.#request;
    this.#request = undefined;
    clearTimeout(stalled);
    const usage = usageOf(message);
    this.total = sumUsage(this.total, usage);
    this.#onUsage?.(usage);
    resolve();
  }
}
