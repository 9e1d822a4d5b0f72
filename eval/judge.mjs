import { readFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../scripts/packages.mjs";
import { Conversation } from "../scripts/product.mjs";
import { packetOf, readVerdict, shuffledUnderLetters } from "./verdict.mjs";

/** Three verdicts. Calls in the last request are not run. */
const REQUESTS = 4;
const system = readFileSync(join(root, "eval", "prompts", "judge.md"), "utf8");

/** Has a fresh model judge one case's plans, given as `{ arm, plan }`. Its `arms` has each arm's facts and ranks. */
export async function judge(wanted, plans, { model, signal }) {
  const lettered = shuffledUnderLetters(plans);
  let judged;
  const tool = {
    name: "verdict",
    description: "Gives your verdict on all the plans.",
    schema: {
      type: "object",
      properties: { facts: { type: "object" }, ranks: { type: "object" }, reasons: { type: "string" } },
      required: ["facts", "ranks", "reasons"],
    },
    async run(verdict) {
      const read = Object.entries(readVerdict(verdict, wanted, Object.keys(lettered)));
      const arms = Object.fromEntries(read.map(([letter, scores]) => [lettered[letter].arm, { letter, ...scores }]));
      judged = { arms, reasons: verdict.reasons };
      return "Recorded.";
    },
  };

  const conversation = new Conversation({ system, tools: [tool], context: {}, model });
  const ask = `${packetOf(wanted, lettered)}\n\nGive your verdict by calling the verdict tool.`;
  const requests = { left: REQUESTS };
  const exchange = { signal, requests, finished: () => Boolean(judged) };
  const reply = await conversation.say(ask, exchange).catch((error) => {
    if (requests.left > 0) throw error;
  });
  if (!judged) throw new Error("The judge gave no verdict. Try another with --judge.");
  return { ...judged, usage: reply.usage };
}
