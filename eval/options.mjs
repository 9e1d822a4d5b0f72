import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { Command, InvalidArgumentError, Option } from "commander";
import { root } from "../scripts/packages.mjs";

const folder = join(root, "eval", "cases");
export const cases = readdirSync(folder, { withFileTypes: true })
  .filter((entry) => entry.isDirectory())
  .map(({ name }) => ({
    name,
    folder: join(folder, name),
    ...JSON.parse(readFileSync(join(folder, name, "case.json"), "utf8")),
  }));

function whole(text) {
  if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError("Give a whole number, 1 or more.");
  return Number(text);
}

// npm runs a script in the package's folder, and says where the user typed it.
const path = (text) => resolve(process.env.INIT_CWD ?? "", text);
const choice = (flags, about, choices) => new Option(flags, about).choices(choices);

export const program = new Command("npm run eval --")
  .description("Holds the meetings in eval/cases on your own model, and scores them. This spends money.")
  .addOption(
    choice(
      "--case <names...>",
      "only these cases",
      cases.map(({ name }) => name),
    ),
  )
  .addOption(choice("--split <name>", "only this half of the cases", ["tune", "report"]))
  .addOption(choice("--arm <names...>", "which prompts", ["discuss", "bare"]).default(["discuss", "bare"], "both"))
  .option("--rounds <n>", "rounds approved for each meeting", whole, 18)
  .option("--jobs <n>", "meetings held side by side", whole, 1)
  .option("--agent <name>", "as for discuss run")
  .option("--facilitator <name>", "as for discuss run")
  .option("--model <name>", "as for discuss run")
  .option("--out <folder>", "where logs and results go (default: a new folder in eval/results)", path)
  .option("--score <log>", "hold no meeting, and score this log against one --case", path)
  .option("--json", "print JSON in place of the table")
  .option("--yes", "spend without asking");
