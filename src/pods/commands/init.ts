import { createInterface } from "node:readline/promises";
import { Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { Refusal } from "../../base/refusal.ts";
import { makeInbox } from "../client/access.ts";
import { Account, saveCredentials, savedCredentials } from "../client/account.ts";
import { formatCard, newKeys } from "../client/card.ts";
import { containerUrl, safeUrl } from "../client/http.ts";
import { type LoggedIn, logIn } from "../client/login.ts";

interface Options {
  email?: string;
  server?: string;
  token?: string;
}

/** `discuss pod init`. Run again, it keeps the key, and so the card. */
export async function init(url: string, options: Options): Promise<void> {
  const pod = containerUrl(url.replace(/profile\/card(?:#me)?$|discuss-inbox\/?(?:#.*)?$/, ""));
  const { key, privateKey } = savedCredentials() ?? newKeys();
  const { login, webId } = await askLogin(pod, options);
  // A container of its own, so that the rules of the pod's general inbox stay as they are.
  const credentials = { pod, inbox: `${pod}discuss-inbox/`, key, privateKey, login };
  await makeInbox(new Account(credentials), webId);
  saveCredentials(credentials);
  console.error("Your inbox is ready. Give this card to each peer, and pin theirs with discuss pod trust:");
  console.log(formatCard(credentials));
}

async function askLogin(pod: string, { email, server, token }: Options): Promise<LoggedIn> {
  if (token !== undefined) return { webId: safeUrl(token).href, login: { token: (await secret("Token")).trim() } };
  const at = containerUrl(server ?? new URL(pod).origin);
  if (!email && !process.stdin.isTTY) throw new Refusal("Give your login with --email, and the password on stdin.");
  return logIn(at, pod, email ?? (await ask(`Email at ${at}: `, process.stderr)).trim(), await secret("Password"));
}

/** Never an argument, which other users and the shell's history would see. */
async function secret(what: string): Promise<string> {
  const unseen = new Writable({ write: (_chunk, _encoding, done) => done() });
  const given = process.stdin.isTTY
    ? await ask(`${what}: `, unseen)
    : (await text(process.stdin)).replace(/\r?\n$/, "");
  if (!given) throw new Refusal(`No ${what.toLowerCase()} was given. Type it when asked, or pass it on stdin.`);
  return given;
}

async function ask(prompt: string, output: Writable): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output, terminal: true });
  const isHidden = output !== process.stderr;
  if (isHidden) process.stderr.write(prompt);
  try {
    return await terminal.question(prompt);
  } catch {
    throw new Refusal("Cancelled. Nothing was changed.");
  } finally {
    terminal.close();
    if (isHidden) process.stderr.write("\n");
  }
}
