import { Refusal } from "../base/refusal.ts";
import { turnMs } from "../meeting/index.ts";

/** Requests in a row that may bring nothing new. The last three are for the summary. */
export const IDLE_REQUESTS = 10;
const CLOSING_REQUESTS = 3;
/** Turns that it may end meanwhile with the meeting still open. */
const REMINDERS = 2;

/** The cap on a facilitator's own spending and time, which no round pays for. */
export class FacilitatorLimits {
  readonly #progress: () => string;
  readonly #silence = new AbortController();
  #idle = { since: "", requests: 0, reminders: 0 };
  #calls = 0;
  #clock?: NodeJS.Timeout;

  /** `progress` changes whenever the meeting has moved on. */
  constructor(progress: () => string) {
    this.#progress = progress;
  }

  get #counts() {
    if (this.#idle.since !== this.#progress()) this.#idle = { since: this.#progress(), requests: 0, reminders: 0 };
    return this.#idle;
  }

  get isSpent(): boolean {
    return this.#counts.requests >= IDLE_REQUESTS;
  }

  /** Aborts when the model has taken as long as a turn may, not counting the time in its calls. */
  get silence(): AbortSignal {
    return this.#silence.signal;
  }

  countRequest(): void {
    this.#counts.requests++;
  }

  mayRemind(): boolean {
    return this.#counts.reminders++ < REMINDERS;
  }

  startClock(): void {
    clearTimeout(this.#clock);
    this.#clock = setTimeout(() => this.#calls || this.#silence.abort(), turnMs()).unref();
  }

  async allow(verb: string, call: () => Promise<string>): Promise<string> {
    if (verb !== "summarize" && this.#counts.requests > IDLE_REQUESTS - CLOSING_REQUESTS) {
      throw new Refusal("Too many calls have brought nothing new. Call summarize now; put what is open in unresolved.");
    }
    this.#calls++;
    try {
      return await call();
    } finally {
      this.#calls--;
      this.startClock();
    }
  }
}
