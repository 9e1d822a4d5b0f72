import { messageOf } from "../../base/refusal.ts";
import type { AgentProcess, Scratch } from "../process.ts";
import { type Reply, type StandIn, type Turn, TurnFailure } from "../stand-in.ts";
import { deathOf, failureOf } from "./failure.ts";
import { Progress } from "./progress.ts";
import { holds } from "./transcript.ts";
import { usageOf, Wire } from "./wire.ts";

const STOPPED = "The turn was stopped. Ask this seat again.";
const LOST = "Its saved session could not be resumed. Ask this seat again.";

interface Setup {
  /** Starts the seat's process, with these further arguments. */
  launch(args: string[]): AgentProcess;
  transcript: string;
  cwd: string;
  scratch: Scratch;
  isFork: boolean;
}

export class ClaudeStandIn implements StandIn {
  private readonly setup: Setup;
  private wire: Wire;
  /** The messages that the transcript must hold for a resume to be whole. */
  private readonly history: string[] = [];
  private resting = false;
  private busy = false;
  private closed = false;

  constructor(setup: Setup) {
    this.setup = setup;
    this.wire = new Wire(setup.launch(["--resume", setup.transcript]));
  }

  async turn(turn: Turn): Promise<Reply> {
    this.busy = true;
    try {
      return await this.answer(turn);
    } catch (error) {
      throw error instanceof TurnFailure ? error : new TurnFailure(messageOf(error));
    } finally {
      this.busy = false;
    }
  }

  rest(): void {
    if (this.busy) return;
    this.resting = true;
    this.wire.agent.stop();
  }

  async close(): Promise<void> {
    this.closed = true;
    await this.wire.agent.stop();
    await this.setup.scratch.remove();
  }

  private async answer(turn: Turn): Promise<Reply> {
    const { text, signal } = turn;
    const progress = new Progress(turn, this.setup.cwd);
    if (this.resting || !this.wire.alive) await this.resume();
    let exchange = await this.wire.ask(text, signal, progress.follow);

    if (!exchange.began && !signal.aborted) {
      if (this.history.length > 0) throw new TurnFailure(LOST, { session: "lost" });
      // The transcript's format is Claude Code's own. Should it change, a seat loses only the ability to resume.
      if (!this.setup.isFork) {
        await this.restart(["--no-session-persistence"]);
        exchange = await this.wire.ask(text, signal, progress.follow);
      }
    }

    const { result, uuid } = exchange;
    if (!result) throw signal.aborted || this.closed ? new TurnFailure(STOPPED) : deathOf(await this.wire.agent.ended);
    this.history.push(uuid);
    const usage = usageOf(result);
    if (this.closed && result.is_error) throw new TurnFailure(STOPPED, { usage });
    if (result.terminal_reason?.startsWith("aborted")) throw new TurnFailure(STOPPED, { usage, session: "kept" });
    if (result.is_error && !progress.carried) throw failureOf(result);
    if (result.is_error) return { text: progress.carried, usage, cut: "the model's output limit" };
    if (progress.uuid) this.history.push(progress.uuid);
    return { text: progress.carried + (result.result ?? ""), usage };
  }

  private async resume(): Promise<void> {
    const { transcript } = this.setup;
    await this.wire.agent.ended;
    if (!(await holds(transcript, this.history))) throw new TurnFailure(LOST, { session: "lost" });
    await this.restart(["--resume", transcript]);
  }

  private async restart(args: string[]): Promise<void> {
    await this.wire.agent.stop();
    if (this.closed) throw new TurnFailure(STOPPED);
    this.wire = new Wire(this.setup.launch(args));
    this.resting = false;
  }
}
