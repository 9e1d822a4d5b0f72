import { oneLine } from "../../base/text.ts";
import { sumUsage, type Usage } from "../../base/usage.ts";
import { ANSWER_NOW, RequestLimit } from "../requests.ts";
import { type Turn, TurnFailure } from "../stand-in.ts";

/** One turn, as its agent reports it. Ends the turn where the agent goes beyond what it is allowed. */
export class RunningTurn {
  /** What was said since the last activity. */
  text = "";
  usage?: Usage;
  cut?: string;
  /** Whether the model has written anything, a tool call included. */
  hasOutput = false;
  /** When the provider says that its limit ends, in epoch ms. */
  limitEndsAt?: number;
  /** Rejects once the turn has to end early. */
  readonly ended: Promise<never>;
  /** Ends the turn, and with it the session. */
  end: (error: unknown) => void = () => {};
  readonly limit: RequestLimit;
  readonly #turn: Turn;
  readonly #closeTools: () => void;
  #answered = false;
  /** The number of the latest model request that is known to have begun, and of the last one allowed. */
  #request = 0;
  #lastRequest: number;

  /** `closeTools` makes the workspace's tools tell the model to answer. */
  constructor(turn: Turn, closeTools: () => void) {
    this.#turn = turn;
    this.#closeTools = closeTools;
    this.limit = new RequestLimit(turn);
    this.#lastRequest = this.limit.left;
    this.ended = new Promise((_, reject) => {
      this.end = reject;
    });
  }

  say(delta: string): void {
    // The model went on after a call that the agent did not show, such as one of a tool that it does not have.
    if (this.#answered && this.text) this.activity("thinking");
    this.#answered = false;
    this.hasOutput = true;
    this.text += delta;
    this.#turn.onText(delta);
  }

  /** A further message begins. */
  paragraph(): void {
    if (this.text && !this.#answered) this.say("\n\n");
  }

  activity(activity: string): void {
    this.text = "";
    this.#turn.onActivity(activity);
  }

  /** The turn has gone on to its model request number `n`. */
  request(n: number): void {
    for (; this.#request < n; this.#request++) this.limit.count();
    if (n > this.#lastRequest) this.end(this.limit.failure());
    else if (n >= this.#lastRequest - 1) this.#closeTools();
  }

  /** The model has answered a request in full. */
  answered(): void {
    this.#answered = true;
  }

  spent(usage: Usage): void {
    this.usage = sumUsage(this.usage, usage);
    this.#turn.onUsage?.(usage);
  }

  /** The money has run out. The agent does not wait for us, so its next request may be in flight already. */
  wrapUp(): void {
    this.#lastRequest = Math.min(this.#lastRequest, this.#request + 2);
    this.#closeTools();
  }

  /** The current request's answer calls a tool, so a further request would follow. */
  calledTool(): void {
    this.hasOutput = true;
    if (this.#request >= this.#lastRequest) this.end(this.limit.failure());
  }

  /** A tool's result, in whatever shape the agent reports it. A model that was told to answer has one request left. */
  toolReturned(result: unknown): void {
    const wasTold = JSON.stringify(result ?? "").includes(ANSWER_NOW);
    if (wasTold && this.#turn.wrapUp?.aborted) this.#lastRequest = Math.min(this.#lastRequest, this.#request + 1);
  }

  usedOwnTool(name: string): void {
    const used = `The agent used a tool of its own (${oneLine(name, 80)}), so its turn was ended and its reply dropped.`;
    this.end(new TurnFailure(`${used} Turn that tool off, or give the seat another agent.`));
  }
}
