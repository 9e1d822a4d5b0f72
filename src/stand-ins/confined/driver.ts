import { rmSync, writeFileSync } from "node:fs";
import { messageOf } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { causeOf, limitEnds } from "../failure.ts";
import { type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../stand-in.ts";
import { type Agent, open, whileAlive } from "./agent.ts";
import { RunningTurn } from "./running-turn.ts";

/**
 * A stand-in whose session lasts as long as its process. Ending the process is the one way to stop an agent that is
 * sure to work, so every failure and rest does so, and the next session is given the log.
 */
export async function confinedStandIn(agent: Agent, role: Role): Promise<StandIn> {
  // The handshake is waited for: only it shows that the agent is logged in and confined.
  const { child, session, wrapUpFile } = await open(agent, role);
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
    rmSync(wrapUpFile, { force: true });
    const running = new RunningTurn(turn, () => alive && writeFileSync(wrapUpFile, ""));
    if (running.limit.left === 0) throw running.limit.failure();
    const text = running.limit.withNotice(turn.text);
    const wrapUp = () => running.wrapUp();
    current = running;
    turn.wrapUp?.addEventListener("abort", wrapUp);
    turn.signal.addEventListener("abort", close);
    try {
      running.request(1);
      await Promise.race([running.ended, whileAlive(child, session.prompt(text, running))]);
      if (!running.text.trim()) throw new Error(running.cut ?? "its reply was empty");
      return { text: running.text, usage: running.usage, cut: running.cut };
    } catch (error) {
      close();
      throw failureOf(agent, error, running);
    } finally {
      current = undefined;
      turn.wrapUp?.removeEventListener("abort", wrapUp);
      turn.signal.removeEventListener("abort", close);
    }
  }

  return { about: session.about, turn, rest: close, close };
}

function failureOf({ title, login }: Agent, error: unknown, running: RunningTurn): TurnFailure {
  const { usage, hasOutput, limitEndsAt = Number.NaN } = running;
  if (error instanceof TurnFailure) return new TurnFailure(error.message, { usage });
  const said = oneLine(messageOf(error), 400).replace(/\.$/, "");
  const cause = causeOf(said);
  if (cause === "overflow") return new TurnFailure(`${title}'s context is full: ${said}.`, { usage, session: "lost" });
  if (cause === "limit" || cause === "cap") {
    const refusedUntil = usage || hasOutput ? undefined : limitEnds(said, limitEndsAt - Date.now());
    const step = cause === "cap" ? "Raise the account's spending limit" : "Wait until the limit has passed";
    return new TurnFailure(`${title} was refused: ${said}. ${step}, or go on without this seat.`, {
      usage,
      refusedUntil,
    });
  }
  const step = cause === "login" ? `Its key or login was refused. ${login}` : "Ask again, or go on without this seat.";
  return new TurnFailure(`${title} failed: ${said}. ${step}`, { usage });
}
