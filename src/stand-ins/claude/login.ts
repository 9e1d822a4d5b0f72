import { jsonOf } from "../../base/json.ts";
import { Refusal } from "../../base/refusal.ts";
import { claudeHome } from "../../workspace/denied.ts";
import { runAgent } from "../process.ts";
import { claudeCommand, typed } from "./cli.ts";
import type { UserSettings } from "./settings.ts";

export const howToLogIn = (): string => `Run ${typed("auth login")}, or set a working ANTHROPIC_API_KEY.`;

const CLOUDS = {
  CLAUDE_CODE_USE_BEDROCK: "Amazon Bedrock",
  CLAUDE_CODE_USE_VERTEX: "Google Cloud",
  CLAUDE_CODE_USE_FOUNDRY: "Microsoft Foundry",
};

/** A phrase that says who pays. A subscription is not billed by the token, so its dollars are an estimate. */
export interface Payer {
  text: string;
  estimate?: true;
}

const SUBSCRIPTION: Payer = { text: "on your Claude subscription", estimate: true };

interface Login {
  loggedIn?: boolean;
  authMethod?: string;
}

/** By config folder. A failure is forgotten, so that logging in needs no restart. */
const logins = new Map<string, Promise<Login>>();

export const forgetLogin = (): void => logins.clear();

async function readLogin({ env, declinedKey }: UserSettings): Promise<Login> {
  const { stdout } = await runAgent({ ...claudeCommand(), args: ["auth", "status"], env });
  const login = jsonOf<Login>(stdout) ?? {};
  if (login.loggedIn !== false) return login;
  if (!declinedKey) throw new Refusal(`Claude Code is not logged in. ${howToLogIn()}`);
  throw new Refusal(
    `Claude Code is not logged in, and you have told it not to use this ANTHROPIC_API_KEY. Run ${typed("auth login")}, or allow the key in its /config.`,
  );
}

/** Who pays, in Claude Code's own order. Refuses where nobody would. It sends no request, so a bad key passes. */
export async function requirePayer(user: UserSettings): Promise<Payer> {
  const env = { ...process.env, ...user.env };
  const cloud = Object.entries(CLOUDS).find(([name]) => /^(1|true|yes|on)$/i.test(env[name] ?? ""));
  if (cloud) return { text: `billed to ${cloud[1]}` };
  const key = ["ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_API_KEY"].find((name) => env[name]);
  if (key) return { text: `billed to ${key}` };
  if (user.settings.apiKeyHelper) return { text: "billed to your apiKeyHelper's key" };
  if (env.CLAUDE_CODE_OAUTH_TOKEN) return SUBSCRIPTION;

  const login = logins.get(claudeHome()) ?? readLogin(user);
  logins.set(claudeHome(), login);
  login.catch(forgetLogin);
  return (await login).authMethod === "claude.ai" ? SUBSCRIPTION : { text: "billed to Claude Code's login" };
}
