import { messageOf } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { causeOf } from "../failure.ts";
import { type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../stand-in.ts";
import { type Agent, open, whileAlive } from "./agent.ts";
import { inputsOf } from "./inputs.ts";
import { RunningTurn } from "./running-turn.ts";

/**
 * A stand-in whose session lasts as long as its process. Ending the process is the one way to stop an agent that is
 * sure to work, so every failure and rest does so, and the next session is given the log.
 */
export async function confinedStandIn(agent: Agent, role: Role): Promise<StandIn> {
  // The handshake is waited for: only it shows that the agent is logged in and confined.
  const { child, session } = await open(agent, inputsOf(role));
  let alive = true;
  let current: RunningTurn | undefined;
  child.ended.then(() => {
    alive = false;
  });

  function close(): Promise<void> {
    alive = false;
    current?.end(new TurnFailure("The turn was stopped."));
    return child.stop();
  }

  async function turn(turn: Turn): Promise<Reply> {
    if (turn.signal.aborted) throw new TurnFailure("The turn was stopped.");
    if (!alive) throw new TurnFailure(`${agent.title}'s session has ended.`, { session: "lost" });
    const running = new RunningTurn(turn);
    current = running;
    turn.signal.addEventListener("abort", close);
    try {
      await Promise.race([running.ended, whileAlive(child, session.prompt(turn.text, running))]);
      if (!running.text.trim()) throw new Error(running.cut ?? "its reply was empty");
      return { text: running.text, usage: running.usage, cut: running.cut };
    } catch (error) {
      close();
      throw failureOf(agent, error, running);
    } finally {
      current = undefined;
      turn.signal.removeEventListener("abort", close);
    }
  }

  return { turn, rest: close, close };
}

function failureOf({ title, login }: Agent, error: unknown, { usage }: RunningTurn): TurnFailure {
  if (error instanceof TurnFailure) return new TurnFailure(error.message, { usage });
  const said = oneLine(messageOf(error), 400).replace(/\.$/, "");
  const cause = causeOf(said);
  if (cause === "overflow") return new TurnFailure(`${title}'s context is full: ${said}.`, { usage, session: "lost" });
  const step = cause === "login" ? `Its key or login was refused. ${login}` : "Ask again, or go on without this seat.";
  return new TurnFailure(`${title} failed: ${said}. ${step}`, { usage });
}
