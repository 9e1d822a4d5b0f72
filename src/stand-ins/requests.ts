import { limits } from "../base/limits.ts";
import { type Reply, type Turn, TurnFailure } from "./stand-in.ts";

export const ANSWER_NOW = "[You have no tool calls left in this turn. Answer now with what you have.]";

/** The model requests that a turn may still make: what is left of its round's, and one once the money has run out. */
export class RequestLimit {
  readonly #round: { left: number };
  readonly #wrapUp?: AbortSignal;
  #closingRequestMade = false;

  constructor({ requests = { left: limits.requestsPerTurn }, wrapUp }: Pick<Turn, "requests" | "wrapUp">) {
    this.#round = requests;
    this.#wrapUp = wrapUp;
  }

  get left(): number {
    if (this.#closingRequestMade) return 0;
    return this.#wrapUp?.aborted ? Math.min(this.#round.left, 1) : this.#round.left;
  }

  /** A request begins. */
  count(): void {
    this.#round.left = Math.max(this.#round.left - 1, 0);
    if (this.#wrapUp?.aborted) this.#closingRequestMade = true;
  }

  /** A message or a tool's result, which tells the model to answer if the next request is its last. */
  withNotice(text: string): string {
    return this.left === 1 ? `${text}\n\n${ANSWER_NOW}` : text;
  }

  /** The reply of a model that wanted to go on after its last request. Throws where it had said nothing. */
  cutShort(text: string): Reply {
    if (!text.trim()) throw this.failure("kept");
    const limit = `it had used a round's ${limits.requestsPerTurn} model requests`;
    return { text, cut: this.#wrapUp?.aborted ? "the money allowed had run out" : limit };
  }

  /** Why a turn with no request left has no reply. */
  failure(session?: "kept"): TurnFailure {
    const message = this.#wrapUp?.aborted
      ? "The money allowed ran out before the model had answered. Ask again once more is allowed."
      : `The model had not answered after ${limits.requestsPerTurn} requests. Ask something narrower.`;
    return new TurnFailure(message, { session });
  }
}
