import { readConfigFile, writeConfigFile } from "../../base/config.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Keys } from "./card.ts";
import { type Answer, open, type Request, request } from "./http.ts";
import { type Login, tokenFor } from "./login.ts";

export interface Credentials extends Keys {
  pod: string;
  inbox: string;
  login: Login;
}

/** Under this name it is among the secret files, should a workspace ever hold the config folder. */
const FILE = "pods/credentials.json";

export const savedCredentials = (): Credentials | undefined => readConfigFile<Credentials>(FILE);

export const saveCredentials = (credentials: Credentials): void => writeConfigFile(FILE, credentials);

export function ownAccount(): Account {
  const credentials = savedCredentials();
  if (credentials) return new Account(credentials);
  throw new Refusal("You have no pod inbox yet. Make one with: discuss pod init <your pod's URL>");
}

/** The user's own pod, logged in. The login goes to no address outside that pod. */
export class Account {
  readonly credentials: Credentials;
  #token?: Promise<string>;

  constructor(credentials: Credentials) {
    this.credentials = credentials;
  }

  get inbox(): string {
    return this.credentials.inbox;
  }

  holds(url: string): boolean {
    return new URL(url).href.startsWith(this.credentials.pod);
  }

  async request(url: string, init: Request = {}): Promise<Answer> {
    if (!this.holds(url)) throw new Refusal(`${url} is not in your pod, ${this.credentials.pod}.`);
    const token = this.#token;
    const answer = await request(url, await this.#authorized(init));
    if (answer.status !== 401) return answer;
    // The token has expired, or the server has restarted. Requests side by side share one renewal.
    if (this.#token === token) this.#token = undefined;
    return request(url, await this.#authorized(init));
  }

  /** An answer that never ends, from the pod's own server. */
  async stream(url: string, signal: AbortSignal): Promise<Response> {
    return open(url, await this.#authorized({ signal }));
  }

  async #authorized(init: Request): Promise<Request> {
    this.#token ??= tokenFor(this.credentials.login).catch((error) => {
      this.#token = undefined;
      throw error;
    });
    return { ...init, headers: { ...init.headers, authorization: `Bearer ${await this.#token}` } };
  }
}
