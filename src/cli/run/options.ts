import { Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";
import { facilitatorAgent } from "../../facilitator/model.ts";
import type { Grant } from "../../meeting/index.ts";
import { pathFrom } from "../../seats/paths.ts";
import { readSeatFile } from "../../seats/seat-file.ts";
import { defaultAgent } from "../../stand-ins/drivers.ts";
import type { Driver } from "../../stand-ins/stand-in.ts";
import { anyDriver } from "../../wiring.ts";

const MOST_ROUNDS = 1000;
const MOST_DOLLARS = 10_000;

/** How the person starts this command. `npm start` names itself, since the binary is not on PATH. */
export const RUN_AS = process.env.DISCUSS_RUN_AS ?? "discuss run";

/** The command line, as typed. */
export interface Options {
  question?: string;
  seats: string[];
  chair?: string;
  rounds?: string;
  dollars?: string;
  with?: string[];
  agent?: string;
  facilitator?: string;
  model?: string;
  meeting?: string;
  answer?: string;
  json?: boolean;
}

export function typedGrant({ rounds, dollars }: Pick<Options, "rounds" | "dollars">): Partial<Grant> {
  if (rounds !== undefined && !(/^\d+$/.test(rounds) && Number(rounds) >= 1 && Number(rounds) <= MOST_ROUNDS)) {
    throw new Refusal(`--rounds takes a whole number from 1 to ${MOST_ROUNDS}, not "${oneLine(rounds)}".`);
  }
  const amount = Number(/^\$?(\d*\.?\d+)$/.exec(dollars ?? "")?.[1]);
  if (dollars !== undefined && !(amount > 0 && amount <= MOST_DOLLARS)) {
    throw new Refusal(
      `--dollars takes an amount above 0 and up to ${MOST_DOLLARS}, such as 2.50, not "${oneLine(dollars)}".`,
    );
  }
  return { rounds: Number(rounds) || undefined, dollars: amount || undefined };
}

export interface Cast {
  facilitator: { agent: string; model?: string; chair?: string };
  chairName?: string;
  /** The agent of seats that name none. */
  agent: string;
  driver: Driver;
}

/** Who runs on what. A seat's or a chair's own file comes before `--agent` and `--model`. */
export function castOf(options: Options): Cast {
  const chair = options.chair === undefined ? undefined : readSeatFile(pathFrom(process.cwd(), options.chair));
  const own = facilitatorAgent(options.facilitator ?? chair?.agent ?? options.agent);
  const agent = defaultAgent(options.agent);
  // A model's name means nothing to another agent.
  const modelFor = (other = agent) => (other === agent ? options.model : undefined);
  const chairModel = (chair?.agent ?? own) === own ? chair?.model : undefined;
  const driver = anyDriver(agent);
  return {
    facilitator: { agent: own, model: chairModel ?? modelFor(own), chair: chair?.persona },
    chairName: chair?.name,
    agent,
    driver: (role) => driver({ ...role, seat: { ...role.seat, model: role.seat.model ?? modelFor(role.seat.agent) } }),
  };
}
