import { existsSync } from "node:fs";
import { userConfig } from "../base/config.ts";
import { messageOf } from "../base/refusal.ts";
import { checkAcp } from "../stand-ins/acp/driver.ts";
import { hasApiAccess } from "../stand-ins/api/access.ts";
import { checkClaude } from "../stand-ins/claude/driver.ts";
import { checkCodex } from "../stand-ins/codex/driver.ts";
import { isInstalled } from "../stand-ins/command.ts";
import { runAgent } from "../stand-ins/process.ts";
import { commandOnPath, howToAddToPath } from "./command.ts";
import { copyPath, program, staleFiles } from "./copy.ts";
import type { Host } from "./host.ts";
import { commandPath, hasOurFiles, isOurs, planInstall } from "./plan.ts";
import { SettingsFile } from "./settings/setting.ts";

/** One line of the report. What is merely absent is no problem. */
export interface CheckResult {
  name: string;
  state: "ok" | "absent" | "problem";
  text: string;
}

const AGENTS = new Map([
  ["claude", { check: checkClaude, from: "@anthropic-ai/claude-code" }],
  ["codex", { check: checkCodex, from: "@openai/codex" }],
  ["gemini", { check: () => checkAcp("gemini"), from: "@google/gemini-cli" }],
  ["opencode", { check: () => checkAcp("opencode"), from: "opencode-ai" }],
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
  const known = userConfig().agents?.[name] ? undefined : AGENTS.get(name);
  if (known && !isInstalled(name)) return absent(`Not on PATH. To use it: npm install -g ${known.from}`);
  const found = await (known ? known.check() : checkAcp(name));
  return found.problem
    ? problem(`${found.version && `${found.version}: `}${found.problem}`)
    : ok(`${found.version}, logged in`);
}

/** Each agent's presence, version and login. No model is called. */
export async function checkAgents(): Promise<CheckResult[]> {
  const names = new Set([...AGENTS.keys(), ...Object.keys(userConfig().agents ?? {})]);
  const agents = await Promise.all([...names].map((name) => attempt(name, () => checkAgent(name))));
  if (hasApiAccess()) return [...agents, { name: "api", ...ok("A key or an endpoint is set") }];
  const outcome = agents.every(({ state }) => state === "absent")
    ? problem("No stand-in can start. Install one of the agents above, or set ANTHROPIC_API_KEY.")
    : absent("To use it, set ANTHROPIC_API_KEY.");
  return [...agents, { name: "api", ...outcome }];
}

async function checkHost(host: Host): Promise<Outcome> {
  const again = `Run: discuss install ${host.name}`;
  const onPath = isInstalled(host.name);
  if (!hasOurFiles(host)) return absent(onPath ? `${host.entry} is not installed. ${again}` : "Not on PATH.");
  const [change] = planInstall(host);
  if (change) return problem(`${change.path} is incomplete or out of date. ${again}`);
  const setting = host.setting?.(program());
  if (setting && new SettingsFile(setting).ours?.enabled === false) {
    return problem(`The server is switched off. Take "enabled" out of ${setting.table}.discuss in ${setting.path}.`);
  }
  if (!onPath) return absent(`${host.entry} is installed, but \`${host.name}\` is not on PATH.`);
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
