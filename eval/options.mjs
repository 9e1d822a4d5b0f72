import { resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { arms } from "./arms.mjs";
import { cases } from "./cases.mjs";
import { GITHUB } from "./checkout.mjs";

function whole(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

// npm runs a script in the package's folder, and says where the user typed it.
const path = (text) => resolve(process.env.INIT_CWD ?? "", text);

function source(text) {
  if (!text.includes("{name}")) throw new InvalidArgumentError("Put {name} where the repository's name goes.");
  const isAddress = text.includes(":");
  return isAddress ? text : path(text);
}

const choice = (flags, about, choices) => new Option(flags, about).choices(choices);
const caseNames = cases.map(({ name }) => name);

export const program = new Command("npm run eval --")
  .description("Gets plans for real changes from discuss and from single agents, and has a model judge them.")
  .addOption(choice("--case <names...>", "only these cases", caseNames).conflicts("split"))
  .addOption(choice("--split <name>", "only this half of the real cases", ["tune", "report"]))
  .addOption(choice("--arm <names...>", "who plans", Object.keys(arms)).default(Object.keys(arms), "all"))
  .option("--samples <n>", "times that each case is planned and judged", whole, 1)
  .option("--model <name>", "the model of every arm")
  .option("--judge <name>", "the judge's model (default: the same)")
  .option("--rounds <n>", "rounds granted to each meeting", whole, 18)
  .option("--from <template>", "where to clone from", source, GITHUB)
  .option("--out <folder>", "where plans and results go (default: a new folder in eval/results)", path)
  .option("--json", "print JSON in place of the table")
  .option("--yes", "spend without asking");

export function chosenCases({ case: names, split }) {
  if (names) return cases.filter(({ name }) => names.includes(name));
  const splits = split ? [split] : ["tune", "report"];
  return cases.filter((each) => splits.includes(each.split));
}
