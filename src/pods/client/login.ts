// Solid has no one way to log in without a browser, so each server is spoken to in its own.
import { jsonOf } from "../../base/json.ts";
import { Refusal } from "../../base/refusal.ts";
import { patiently, type Request, request } from "./http.ts";

const RETRY_MS = 3000;

/** Client credentials (Community Solid Server), a password (javascript-solid-server), or a bearer token. */
export type Login =
  | { endpoint: string; id: string; secret: string }
  | { endpoint: string; email: string; password: string }
  | { token: string };

export interface LoggedIn {
  login: Login;
  webId: string;
}

const json = (body: object, headers?: Request["headers"]): Request => ({
  method: "POST",
  headers: { "content-type": "application/json", ...headers },
  body: JSON.stringify(body),
});

/** A server's own words are never shown: they could repeat what it was sent. */
async function call<T>(url: string, init: Request): Promise<Partial<T>> {
  const { ok, status, text } = await request(url, {
    ...init,
    headers: { accept: "application/json", ...init.headers },
  });
  if (ok) return Object(jsonOf(text));
  throw new Refusal(`${new URL(url).origin} refused the login (${status}). Check it, and run discuss pod init again.`);
}

/** Bearer tokens, not DPoP: a proof holds the time, and would lock out a machine whose clock is wrong. */
export async function tokenFor(login: Login): Promise<string> {
  return usable("token" in login ? login.token : (await askForToken(login)).access_token);
}

/** `fetch` quotes a header that it cannot send, which would put the token in an error. */
function usable(token: unknown): string {
  if (typeof token === "string" && /^[!-~]+$/.test(token)) return token;
  throw new Refusal("The login gave no usable token. Check it, and run discuss pod init again.");
}

function askForToken(login: Exclude<Login, { token: string }>) {
  type Granted = { access_token: string; webid: string };
  if ("email" in login) {
    // That server answers 500 if anyone's sign-up or login is rewriting its account files at that moment.
    const ask = () => call<Granted>(login.endpoint, json({ email: login.email, password: login.password }));
    return patiently(ask, AbortSignal.timeout(RETRY_MS));
  }
  const basic = btoa([login.id, login.secret].map(encodeURIComponent).join(":"));
  const body = new URLSearchParams({ grant_type: "client_credentials", scope: "webid" });
  return call<Granted>(login.endpoint, { method: "POST", headers: { authorization: `Basic ${basic}` }, body });
}

interface Controls {
  password?: { login?: string };
  account?: { webId?: string; clientCredentials?: string; logout?: string };
}

export async function logIn(server: string, pod: string, email: string, password: string): Promise<LoggedIn> {
  const offers = async (path: string) => {
    const { ok, text } = await request(server + path, { headers: { accept: "application/json" } });
    return ok ? Object(jsonOf(text)) : {};
  };
  const { controls } = await offers(".account/");
  if (controls) return withAccount(server, pod, controls, { email, password });
  if (!(await offers("idp/credentials")).endpoint) {
    throw new Refusal(
      `${server} has no password login that discuss knows. If you log in at another address, give it with --server. Otherwise use --token.`,
    );
  }
  const login = { endpoint: `${server}idp/credentials`, email, password };
  return { login, webId: String((await askForToken(login)).webid) };
}

/** Trades the password for client credentials, which the user can revoke on their account page. */
async function withAccount(server: string, pod: string, controls: Controls, secrets: object): Promise<LoggedIn> {
  const own = (url?: string) => {
    if (url?.startsWith(server)) return url;
    throw new Refusal(`${server} sends the login to another address. If you trust that one, give it with --server.`);
  };
  const session = await call<{ authorization: string }>(own(controls.password?.login), json(secrets));
  const headers = { authorization: `CSS-Account-Token ${usable(session.authorization)}` };
  const account = (await call<{ controls: Controls }>(`${server}.account/`, { headers })).controls?.account;
  const linked = Object.keys((await call<{ webIdLinks: object }>(own(account?.webId), { headers })).webIdLinks ?? {});
  const webId = linked.find((id) => pod.startsWith(id.replace(/profile\/card#me$/, ""))) ?? linked[0];
  if (!webId) throw new Refusal(`That account has no WebID. Link one at ${server}.account/.`);

  type Client = { id: string; secret: string };
  const made = await call<Client>(own(account?.clientCredentials), json({ name: "discuss", webId }, headers));
  await call(own(account?.logout), json({}, headers));
  return { login: { endpoint: `${server}.oidc/token`, id: String(made.id), secret: String(made.secret) }, webId };
}
