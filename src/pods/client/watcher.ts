import { EventEmitter, once, setMaxListeners } from "node:events";
import type { Account } from "./account.ts";
import { within } from "./http.ts";

/** With notifications, a look now and then catches any that was lost. */
const NOTIFIED_MS = 15_000;
const SLOWEST_MS = 5000;

/** Says when an inbox is worth another look: at the server's notification, or else by polling. */
export class InboxWatcher {
  readonly #account: Account;
  readonly #events = new EventEmitter().setMaxListeners(0);
  readonly #closed = new AbortController();
  #notified = false;
  #stream?: AbortController;
  #connectAt = 0;
  #woken = false;
  #activeAt = Date.now();

  constructor(account: Account) {
    this.#account = account;
    setMaxListeners(0, this.#closed.signal);
  }

  /** Aborts at the close. */
  get signal(): AbortSignal {
    return this.#closed.signal;
  }

  wake(): void {
    this.#woken = true;
    this.#events.emit("wake");
  }

  /** A look begins, and will see whatever has arrived so far. */
  reset(): void {
    this.#woken = false;
  }

  /** Polling is quick while a conversation goes on, and slows to every five seconds. */
  pollQuickly(): void {
    this.#activeAt = Date.now();
  }

  async wait(signal: AbortSignal, mostMs = NOTIFIED_MS): Promise<void> {
    const pollMs = Math.min(SLOWEST_MS, 200 + (Date.now() - this.#activeAt) / 10);
    const ms = this.#notified ? mostMs : Math.min(mostMs, pollMs);
    if (!this.#woken) await within(ms, signal, (due) => once(this.#events, "wake", { signal: due })).catch(() => {});
    signal.throwIfAborted();
  }

  /** Follows a StreamingHTTPChannel2023. What it says is never read: any byte means "look again". */
  async listen(channel: string): Promise<void> {
    if (this.#stream || this.signal.aborted || Date.now() < this.#connectAt) return;
    this.#stream = new AbortController();
    this.#connectAt = Date.now() + SLOWEST_MS;
    try {
      const { ok, body } = await this.#account.stream(channel, this.#stream.signal);
      for await (const _ of (body ?? []) as AsyncIterable<Uint8Array>) {
        if (!ok) break;
        this.#notified = true;
        this.wake();
      }
    } catch {}
    if (this.#notified) this.wake();
    this.#notified = false;
    this.#stream = undefined;
  }

  /** Polls for a minute. To notify of one post a server may read the whole inbox, which in a flood shuts out the peers. */
  stopListening(): void {
    this.#stream?.abort();
    this.#connectAt = Date.now() + 60_000;
  }

  close(): void {
    this.#closed.abort();
    this.stopListening();
  }
}
