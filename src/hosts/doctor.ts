import { existsSync } from "node:fs";
import { userConfig } from "../base/config.ts";
import { messageOf } from "../base/refusal.ts";
import { checkAcp } from "../stand-ins/acp/driver.ts";
import { hasApiAccess } from "../stand-ins/api/access.ts";
import { checkClaude } from "../stand-ins/claude/driver.ts";
import { checkCodex } from "../stand-ins/codex/driver.ts";
import { installCommand } from "../stand-ins/command.ts";
import { COMMANDS, findAgent, localDriver } from "../stand-ins/drivers.ts";
import { runAgent } from "../stand-ins/process.ts";
import { commandOnPath, howToAddToPath } from "./command.ts";
import { copyPath, program, staleFiles } from "./copy.ts";
import type { Host } from "./host.ts";
import { commandPath, hasOurFiles, isOurs, planInstall } from "./plan.ts";
import { SettingsFile } from "./settings/setting.ts";
import { trialRole, tryAgent } from "./trial.ts";

/** One line of the report. What is merely absent is no problem. */
export interface CheckResult {
  name: string;
  state: "ok" | "absent" | "problem";
  text: string;
}

const OWN_CHECKS = new Map([
  ["claude", checkClaude],
  ["codex", checkCodex],
]);

type Outcome = Omit<CheckResult, "name">;
const ok = (text: string): Outcome => ({ state: "ok", text });
const absent = (text: string): Outcome => ({ state: "absent", text });
const problem = (text: string): Outcome => ({ state: "problem", text });

async function attempt(name: string, check: () => Outcome | Promise<Outcome>): Promise<CheckResult> {
  try {
    return { name, ...(await check()) };
  } catch (error) {
    return { name, ...problem(messageOf(error)) };
  }
}

async function checkAgent(name: string): Promise<Outcome> {
  const builtIn = COMMANDS.find((each) => each === name);
  if (builtIn && !findAgent(name)) return absent(`Not found. To use it: ${installCommand(builtIn)}`);
  const found: Awaited<ReturnType<typeof checkAcp>> = await (OWN_CHECKS.get(name)?.() ?? checkAcp(name));
  if (found.problem) return problem(`${found.version && `${found.version}: `}${found.problem}`);
  return ok([`${found.version}, logged in`, found.about?.text].filter(Boolean).join(": "));
}

async function checkApi(): Promise<Outcome> {
  const standIn = await localDriver()(trialRole("api"));
  await standIn.close();
  return ok(["A key or an endpoint is set", standIn.about?.text].filter(Boolean).join(": "));
}

/** The one check that spends. */
export const checkByTrial = (name: string): Promise<CheckResult> => attempt(name, async () => ok(await tryAgent(name)));

/** Each agent's presence, version, login, model and payer. No model is called. */
export async function checkAgents(): Promise<CheckResult[]> {
  const names = new Set([...COMMANDS, ...Object.keys(userConfig().agents ?? {})]);
  const agents = await Promise.all([...names].map((name) => attempt(name, () => checkAgent(name))));
  if (hasApiAccess()) return [...agents, await attempt("api", checkApi)];
  const outcome = agents.every(({ state }) => state === "absent")
    ? problem("No stand-in can start. Install one of the agents above, or set ANTHROPIC_API_KEY.")
    : absent("To use it, set ANTHROPIC_API_KEY.");
  return [...agents, { name: "api", ...outcome }];
}

async function checkHost(host: Host): Promise<Outcome> {
  const again = `Run: discuss install ${host.name}`;
  const isThere = findAgent(host.name) !== undefined;
  if (!hasOurFiles(host)) return absent(isThere ? `${host.entry} is not installed. ${again}` : "Not found.");
  const [change] = planInstall(host);
  if (change) return problem(`${change.path} is incomplete or out of date. ${again}`);
  const setting = host.setting?.(program());
  if (setting && new SettingsFile(setting).ours?.enabled === false) {
    return problem(`The server is switched off. Take "enabled" out of ${setting.table}.discuss in ${setting.path}.`);
  }
  if (!isThere) return absent(`${host.entry} is installed, but \`${host.name}\` is not on PATH.`);
  const obstacle = await host.obstacle?.();
  return obstacle ? problem(obstacle) : ok([`${host.entry} is installed.`, host.note].filter(Boolean).join(" "));
}

async function checkProgram(): Promise<Outcome> {
  const [node, script] = program();
  if (!existsSync(script)) return problem(`${script} is missing. Run: discuss install`);
  if (staleFiles().length) return problem("The installed copy is another build than this one. Run: discuss install");
  const { code, stdout, cause } = await runAgent({ command: node, args: [script, "--version"] });
  return code === 0 ? ok(`${stdout.trim()}, ${script}`) : problem(`It does not start (${cause}). Run: discuss install`);
}

function checkCommand(): Outcome {
  const [found, ours] = [commandOnPath(), commandPath()];
  if (found) return ok(found);
  if (ours && isOurs(ours)) return absent(`${ours} is not on PATH. ${howToAddToPath(ours)}`);
  return problem("There is no discuss on PATH. Run: discuss install");
}

/** Each host's installation, and the program and command that they share. */
export function checkInstallation(hosts: Host[]): Promise<CheckResult[]> {
  const isThere = hosts.some(hasOurFiles) || existsSync(copyPath());
  const shared = isThere ? [attempt("program", checkProgram), attempt("command", checkCommand)] : [];
  return Promise.all([...hosts.map((host) => attempt(host.name, () => checkHost(host))), ...shared]);
}
