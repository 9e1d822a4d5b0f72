import { count } from "../../base/text.ts";
import { type CheckResult, checkAgents, checkInstallation } from "../../hosts/doctor.ts";
import { hosts } from "../../hosts/hosts.ts";
import { print } from "../logs.ts";

const SIGNS = { ok: "✓", absent: "-", problem: "✗" };

const section = (title: string, results: CheckResult[]): string =>
  [title, ...results.map(({ name, state, text }) => `  ${SIGNS[state]} ${name.padEnd(9)} ${text}`), ""].join("\n");

/** `discuss doctor` */
export async function doctor(): Promise<void> {
  const [agents, installation] = await Promise.all([checkAgents(), checkInstallation(hosts)]);
  print(section("Agents, for the stand-ins", agents));
  print(section("Hosts", installation));
  const problems = [...agents, ...installation].filter(({ state }) => state === "problem").length;
  const outcome = problems ? `${count(problems, "problem")}.` : "No problems.";
  print(`${outcome} No model was called, so a key that is set but wrong passes.`);
  if (problems) process.exitCode = 1;
}
