import { mkdirSync } from "node:fs";
import { expect, onTestFinished } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { type Driver, TurnFailure } from "../../src/stand-ins/stand-in.ts";
import { sandbox } from "../support/sandbox.mjs";
import { useEnvironment } from "./support.ts";

type Call = { name: string; input: unknown };

/** What the contract needs to know of a driver. */
export interface Adapter {
  driver: Driver;
  /** The seat's `agent`. */
  agent?: string;
  /** For `sandbox`. */
  packages?: string[];
  under?: string;
  /** For `startModel`. */
  wires?: unknown[];
  /** The variables that point the agent at the model. It may also write the agent's config into the sandbox. */
  env(modelUrl: string, box): Record<string, string>;

  /** How its model spells a call. Paths are relative to the workspace, or absolute. */
  read(path: string, workspace: string): Call;
  list(folder: string, workspace: string): Call;
  search(pattern: string, path: string, workspace: string): Call;
  write(path: string, text: string, workspace: string): Call;

  /** It runs no process of its own. */
  inProcess?: boolean;
  /** After a rest its session is always lost. */
  cannotResume?: boolean;
  /** Its agent reports no tokens. */
  noUsage?: boolean;
  /** Its agent does not wait for us between requests, so its limits hold only roughly, and are tested apart. */
  runsAhead?: boolean;
  /** Its agent does not pass on a long `retry-after`, so the wait is taken to be a minute. */
  hidesRetryAfter?: boolean;
  /** Tools that its agent offers whatever it is told, and that reach no file. */
  harmlessTools?: string[];
  /** How its provider says that the context is full, if not as the Messages API does. */
  overflow?: object;
}

/** A sandbox with the workspace `ws`, and a scripted model. All of it is cleared away when the test ends. */
export async function rig(adapter: Adapter, script) {
  const box = sandbox({ packages: adapter.packages, under: adapter.under });
  const workspace = box.path("ws");
  mkdirSync(workspace);
  const model = await startModel(script, { wires: adapter.wires });
  const standIns = [];
  useEnvironment({ ...box.env, ...adapter.env(model.url, box) });
  onTestFinished(async () => {
    await Promise.all(standIns.map((standIn) => standIn.close()));
    await model.close().finally(box.remove);
    // An agent may mend such a request and send it again, which would hide the fault.
    expect(model.rejected.map(({ answer }) => answer.text)).toEqual([]);
  });

  async function start(fields = {}, system = "You stand in for the shop.") {
    const seat = { name: "Shop", workspace, agent: adapter.agent, ...fields };
    const meeting = { discuss: 1, id: "m1", topic: "Country codes", rounds: 9, seats: [seat] };
    const standIn = await adapter.driver({
      seat,
      workspace: seat.workspace && { root: seat.workspace },
      system,
      meeting,
    });
    standIns.push(standIn);

    const seen = { activities: [], streamed: "" };
    const say = (text, signal = new AbortController().signal, more = {}) =>
      standIn.turn({
        text,
        entries: [{ n: 1, at: new Date().toISOString(), from: "Facilitator", text }],
        signal,
        onActivity(activity) {
          seen.activities.push(activity);
          seen.streamed = "";
        },
        onText(delta) {
          seen.streamed += delta;
        },
        ...more,
      });
    return { standIn, say, seen };
  }
  return { box, workspace, model, start, sent: () => model.requests.map((request) => request.raw).join("\n") };
}

export async function failureOf(turn): Promise<TurnFailure> {
  const outcome = await turn.catch((error) => error);
  expect(outcome).toBeInstanceOf(TurnFailure);
  return outcome;
}

/** A script that makes these calls at the start of every turn, and then says that it is done. */
export const calling = (calls: () => Call[]) => (request) =>
  request.turnResults.length > 0 ? "Done." : { text: "Let me look.", toolCalls: calls() };
