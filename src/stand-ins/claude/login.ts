import { jsonOf } from "../../base/json.ts";
import { messageOf, Refusal } from "../../base/refusal.ts";
import { claudeHome } from "../../workspace/denied.ts";
import { runAgent } from "../process.ts";
import { claudeCommand } from "./cli.ts";
import { type UserSettings, userSettings } from "./settings.ts";

export const LOG_IN = "Run `claude auth login`, or set a working ANTHROPIC_API_KEY.";
export const UPDATE = "Run `claude update`.";

const KEYS = ["ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"];
const CLOUDS = ["CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"];

/** By config folder. A no is forgotten, so that logging in needs no restart. */
const checks = new Map<string, Promise<boolean>>();

export const forgetLogin = (): void => checks.clear();

async function isLoggedOut({ env }: UserSettings): Promise<boolean> {
  const { stdout } = await runAgent({ ...claudeCommand(), args: ["auth", "status"], env });
  return jsonOf<{ loggedIn?: boolean }>(stdout)?.loggedIn === false;
}

/** Refuses where Claude Code has no login. It sends no request, so a bad key passes. */
export async function requireLogin(user = userSettings()): Promise<void> {
  const env = { ...process.env, ...user.env };
  if (user.helpers.apiKeyHelper || KEYS.some((name) => env[name])) return;
  if (CLOUDS.some((name) => /^(1|true|yes|on)$/i.test(env[name] ?? ""))) return;

  const check = checks.get(claudeHome()) ?? isLoggedOut(user);
  checks.set(claudeHome(), check);
  const loggedOut = await check.catch((error) => {
    forgetLogin();
    throw error;
  });
  if (!loggedOut) return;
  forgetLogin();
  throw new Refusal(`Claude Code is not logged in. ${LOG_IN}`);
}

/** The installed version ("" where there is none), and what would keep a stand-in from starting. Spends nothing. */
export async function checkClaude(): Promise<{ version: string; problem?: string }> {
  const run = (flag: string) => runAgent({ ...claudeCommand(), args: [flag] });
  let version = "";
  try {
    const [named, help] = await Promise.all([run("--version"), run("--help")]);
    if (named.code !== 0) {
      return { version, problem: `\`claude\` does not start (${named.cause}). Run \`${claudeCommand().install}\`.` };
    }
    version = named.stdout.trim().split(" ")[0] ?? "";
    if (!["--restricted", "--safe-mode", "--system-prompt-snapshot"].every((flag) => help.stdout.includes(flag))) {
      return { version, problem: `Claude Code ${version} is too old to confine a stand-in. ${UPDATE}` };
    }
    await requireLogin();
    return { version };
  } catch (error) {
    return { version, problem: messageOf(error) };
  }
}
