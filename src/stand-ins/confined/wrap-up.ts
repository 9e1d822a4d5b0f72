// These agents cannot be spoken to in mid-turn, but their model reads what our tools return. The tools run in a
// process of their own, so a file tells them when the model has to answer.
import { existsSync } from "node:fs";
import { Refusal } from "../../base/refusal.ts";
import { ANSWER_NOW } from "../requests.ts";

/** The variable that names that file. */
export const WRAP_UP_FILE = "DISCUSS_WRAP_UP_FILE";

/** Runs before each call of the workspace's server. */
export function refuseWhileWrappingUp(): object {
  const file = process.env[WRAP_UP_FILE];
  if (file && existsSync(file)) throw new Refusal(ANSWER_NOW);
  return {};
}
