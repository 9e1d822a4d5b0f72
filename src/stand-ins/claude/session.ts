import { messageOf } from "../../base/refusal.ts";
import type { Usage } from "../../base/usage.ts";
import type { Scratch } from "../process.ts";
import { type Reply, type StandIn, TurnFailure } from "../stand-in.ts";
import { deathOf, failureOf } from "./failure.ts";
import { type ClaudeTurn, Progress } from "./progress.ts";
import { holds } from "./transcript.ts";
import { fuller, type UsageByModel, usageBetween } from "./usage.ts";
import type { Exchange, Result, Wire } from "./wire.ts";

const STOPPED = "The turn was stopped. Ask this seat again.";
const LOST = "Its saved session could not be resumed. Ask this seat again.";

interface SessionSetup {
  /** Starts a process that goes on from that transcript, or else saves none. */
  launch(transcript?: string): Wire;
  transcript?: string;
  scratch: Scratch;
  isFork: boolean;
}

/** One conversation with Claude Code, which outlasts its process where it has a transcript. */
export class ClaudeSession implements StandIn {
  about?: StandIn["about"];
  wire: Wire;
  readonly #setup: SessionSetup;
  /** The messages that the transcript must hold for a resume to be whole. */
  readonly #history: string[] = [];
  /** The process's running totals. Unknown after a resume, which may or may not carry them over. */
  #totals?: UsageByModel = {};
  #resting = false;
  #busy = false;
  #closed = false;

  constructor(setup: SessionSetup) {
    this.#setup = setup;
    this.wire = setup.launch(setup.transcript);
  }

  async turn(turn: ClaudeTurn): Promise<Reply> {
    const progress = new Progress(turn);
    if (progress.limit.left === 0) throw progress.limit.failure();
    let usage: Usage | undefined;
    this.#busy = true;
    try {
      const exchange = await this.#ask(turn.text, progress);
      progress.meter.end();
      usage = fuller(this.#reported(exchange.result), progress.meter.total);
      return { ...(await this.#reply(exchange, progress, turn)), usage };
    } catch (error) {
      const detail = error instanceof TurnFailure ? error.detail : {};
      throw new TurnFailure(messageOf(error), { ...detail, usage });
    } finally {
      this.#busy = false;
    }
  }

  rest(): void {
    if (this.#busy) return;
    this.#resting = true;
    this.wire.agent.stop();
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.wire.agent.stop();
    await this.#setup.scratch.remove();
  }

  async #ask(text: string, progress: Progress): Promise<Exchange> {
    const send = () => this.wire.ask(progress.limit.withNotice(text), progress);
    if (this.#resting || !this.wire.alive) await this.#resume();
    const exchange = await send();
    if (exchange.began || progress.signal.aborted) return exchange;
    if (this.#history.length > 0) throw new TurnFailure(LOST, { session: "lost" });
    if (this.#setup.isFork) return exchange;
    // The transcript's format is Claude Code's own. Should it change, a seat loses only the ability to resume.
    await this.#restart();
    return send();
  }

  async #reply({ result, uuid }: Exchange, progress: Progress, turn: ClaudeTurn): Promise<Reply> {
    if (!result)
      throw progress.signal.aborted || this.#closed ? new TurnFailure(STOPPED) : deathOf(await this.wire.agent.ended);
    this.#history.push(uuid);
    if (!result.is_error) {
      if (progress.uuid) this.#history.push(progress.uuid);
      return { text: progress.carried + (result.result ?? "") };
    }
    if (this.#closed) throw new TurnFailure(STOPPED);
    if (turn.signal.aborted) throw new TurnFailure(STOPPED, { session: "kept" });
    if (progress.stopped) return turn.finished?.() ? { text: "" } : progress.limit.cutShort(progress.said);
    if (progress.carried) return { text: progress.carried, cut: "the model's output limit, or a lost connection" };
    throw failureOf(result, progress);
  }

  /** What Claude Code says that this turn alone used. */
  #reported(result?: Result): Usage | undefined {
    const before = this.#totals;
    this.#totals = result?.modelUsage;
    if (result?.model_usage_since_last_result) return usageBetween({}, result.model_usage_since_last_result);
    return before && this.#totals && usageBetween(before, this.#totals);
  }

  async #resume(): Promise<void> {
    const { transcript } = this.#setup;
    await this.wire.agent.ended;
    const isWhole = transcript ? await holds(transcript, this.#history) : this.#history.length === 0;
    if (!isWhole) throw new TurnFailure(LOST, { session: "lost" });
    await this.#restart(transcript);
  }

  async #restart(transcript?: string): Promise<void> {
    await this.wire.agent.stop();
    if (this.#closed) throw new TurnFailure(STOPPED);
    this.wire = this.#setup.launch(transcript);
    this.#totals = this.#history.length === 0 ? {} : undefined;
    this.#resting = false;
  }
}
