import { randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { localDriver } from "../stand-ins/drivers.ts";
import { scratchFolder } from "../stand-ins/process.ts";
import type { Role } from "../stand-ins/stand-in.ts";

const FILE = "trial.txt";
const SECONDS = 120;
/** A read and an answer take two. The others allow for a model that lists the folder first. */
export const TRIAL_REQUESTS = 4;

export function trialRole(agent: string, root?: string): Role {
  const seat = { name: "Trial", workspace: root, agent };
  return {
    seat,
    workspace: root ? { root } : undefined,
    system: "You are testing a file tool. Be brief.",
    meeting: { discuss: 1, id: "trial", topic: "Trial", rounds: 1, seats: [seat] },
  };
}

/** Has a real stand-in read one file and say what it holds. Returns how it went, or throws the cause and the next step. */
export async function tryAgent(agent: string): Promise<string> {
  const folder = scratchFolder();
  // No model can guess it, so only a real read gives the right answer.
  const word = `heron${randomBytes(3).toString("hex")}`;
  const began = Date.now();
  try {
    writeFileSync(join(folder.path, FILE), `${word}\n`);
    const standIn = await localDriver()(trialRole(agent, folder.path));
    const signal = AbortSignal.timeout(SECONDS * 1000);
    const { text, usage } = await standIn
      .turn({
        text: `Read ${FILE}, and reply with only the word in it.`,
        entries: [],
        signal,
        requests: { left: TRIAL_REQUESTS },
        onActivity() {},
        onText() {},
      })
      .catch((error) => {
        if (!signal.aborted) throw error;
        throw new Refusal(`There was no answer in ${SECONDS} seconds. Check your network, proxy and base URL.`);
      })
      .finally(() => standIn.close());
    if (!text.includes(word)) {
      throw new Refusal(
        `The model answered without reading the file: "${oneLine(text, 120)}". Choose a model that can call tools.`,
      );
    }
    const facts = [`${((Date.now() - began) / 1000).toFixed(1)} s`];
    if (usage) facts.push(`${usage.input + usage.output} tokens`);
    if (usage?.cost !== undefined) facts.push(`$${usage.cost.toFixed(4)} at list price`);
    return `It read the file and answered (${facts.join(", ")})`;
  } finally {
    await folder.remove();
  }
}
