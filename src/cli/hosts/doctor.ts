import { Refusal } from "../../base/refusal.ts";
import { count, oneLine } from "../../base/text.ts";
import { type CheckResult, checkAgents, checkByTrial, checkInstallation } from "../../hosts/doctor.ts";
import { hosts } from "../../hosts/hosts.ts";
import { TRIAL_REQUESTS } from "../../hosts/trial.ts";
import { print } from "../logs.ts";

const SIGNS = { ok: "✓", absent: "-", problem: "✗" };

const lineOf = ({ name, state, text }: CheckResult): string => `  ${SIGNS[state]} ${name.padEnd(9)} ${text}`;

const section = (title: string, results: CheckResult[]): string => [title, ...results.map(lineOf), ""].join("\n");

/** The agents that were named, or else all that passed the free checks. One that did not would fail the same way. */
function agentsToTry(agents: CheckResult[], named: string[]): string[] {
  const known = agents.map(({ name }) => name);
  const unknown = named.find((name) => !known.includes(name));
  if (unknown) throw new Refusal(`There is no agent "${oneLine(unknown)}". Name some of: ${known.join(", ")}.`);
  return named.length ? [...new Set(named)] : agents.filter(({ state }) => state === "ok").map(({ name }) => name);
}

async function tryEach(names: string[]): Promise<CheckResult[]> {
  const cost = `two small model requests each (at most ${TRIAL_REQUESTS}), paid as shown above`;
  print(`Trying ${names.join(", ")}: a stand-in reads one made-up file. That takes ${cost}.`);
  const results: CheckResult[] = [];
  for (const name of names) {
    const result = await checkByTrial(name);
    print(lineOf(result));
    results.push(result);
  }
  print("");
  return results;
}

/** `discuss doctor`. A bare `--try` is `true`. */
export async function doctor(options: { try?: true | string[] }): Promise<void> {
  const [agents, installation] = await Promise.all([checkAgents(), checkInstallation(hosts)]);
  const toTry = options.try ? agentsToTry(agents, options.try === true ? [] : options.try) : [];
  print(section("Agents, for the stand-ins", agents));
  print(section("Hosts", installation));
  const trials = toTry.length ? await tryEach(toTry) : [];

  const problems = [...agents, ...installation, ...trials].filter(({ state }) => state === "problem").length;
  print(problems ? `${count(problems, "problem")}.` : "No problems.");
  if (!options.try)
    print("No model was called, so a key that is set but wrong passes. To test it: discuss doctor --try");
  if (problems) process.exitCode = 1;
}
