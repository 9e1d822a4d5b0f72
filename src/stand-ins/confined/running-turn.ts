import { limits } from "../../base/limits.ts";
import { oneLine } from "../../base/text.ts";
import type { Usage } from "../../base/usage.ts";
import { type Turn, TurnFailure } from "../stand-in.ts";

/** One turn, as its session reports it. */
export class RunningTurn {
  /** What was said since the last activity. */
  text = "";
  usage?: Usage;
  cut?: string;
  /** Rejects once the turn has to end early. */
  readonly ended: Promise<never>;
  /** Ends the turn, and with it the session. */
  end: (error: unknown) => void = () => {};
  readonly #turn: Turn;
  #answered = false;

  constructor(turn: Turn) {
    this.#turn = turn;
    this.ended = new Promise((_, reject) => {
      this.end = reject;
    });
  }

  say(delta: string): void {
    // The model went on after a call that the agent did not show, such as one of a tool that it does not have.
    if (this.#answered && this.text) this.activity("thinking");
    this.#answered = false;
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

  /** The model has answered the turn's request number `n` in full. */
  answered(n: number): void {
    this.#answered = true;
    this.request(n);
  }

  /** The turn has gone on to its model request number `n`. */
  request(n: number): void {
    if (n <= limits.requestsPerTurn) return;
    const limit = `${limits.requestsPerTurn} model requests`;
    this.end(new TurnFailure(`The stand-in used up a turn's ${limit} without replying. Ask a narrower question.`));
  }

  usedOwnTool(name: string): void {
    const used = `The agent used a tool of its own (${oneLine(name, 80)}), so its turn was ended and its reply dropped.`;
    this.end(new TurnFailure(`${used} Turn that tool off, or give the seat another agent.`));
  }
}
