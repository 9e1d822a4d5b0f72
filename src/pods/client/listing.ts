import { setTimeout as sleep } from "node:timers/promises";
import { jsonOf } from "../../base/json.ts";
import { Refusal } from "../../base/refusal.ts";
import type { Account } from "./account.ts";
import { linked, Unavailable } from "./http.ts";
import { JSON_LD } from "./message.ts";

const STREAMING = "http://www.w3.org/ns/solid/terms#updatesViaStreamingHttp2023";
const LISTING_BYTES = 32 * 1024 * 1024;
/** A server that is restarting may refuse, this many times, a login that it took before. */
const GRACE = 10;
const SLOW_MS = 250;
const LONGEST_REST_MS = 5000;

export class Lister {
  /** No listing starts before this. A server takes no post while it lists, so after a slow one it is left a gap. */
  restsUntil = 0;
  readonly #account: Account;
  #grace = 0;

  constructor(account: Account) {
    this.#account = account;
  }

  /** The names in the inbox, and its channel of notifications if it has one. */
  async list(signal: AbortSignal): Promise<{ names: string[]; channel?: string }> {
    const { inbox } = this.#account;
    await sleep(Math.max(0, this.restsUntil - performance.now()), undefined, { signal });
    const began = performance.now();
    const answer = await this.#account.request(inbox, {
      headers: { accept: JSON_LD },
      mostBytes: LISTING_BYTES,
      signal,
    });
    const took = performance.now() - began;
    if (took > SLOW_MS) this.restsUntil = performance.now() + Math.min(took, LONGEST_REST_MS);
    if (!answer.ok) {
      const cause = `Your inbox ${inbox} cannot be read (${answer.status}). Run discuss pod init.`;
      throw this.#grace-- > 0 ? new Unavailable(cause) : new Refusal(cause);
    }
    this.#grace = GRACE;
    if (answer.text === undefined) throw new Refusal(`The list of ${inbox} is over the limit of 32 MB. Empty it.`);
    return { names: membersOf(jsonOf(answer.text), inbox), channel: linked(answer, inbox, STREAMING) };
  }
}

/** The documents directly in a container, from its JSON-LD in compact or expanded form. Never an address elsewhere. */
export function membersOf(listing: unknown, container: string): string[] {
  const nodes: unknown[] = [Object(listing)["@graph"] ?? listing].flat();
  return nodes
    .flatMap((node) => Object.entries(Object(node)))
    .flatMap(([key, members]) => (/(?:^|^ldp:|\/ns\/ldp#)contains$/.test(key) ? members : []))
    .map((member) => (typeof member === "string" ? member : Object(member)["@id"]))
    .map((id) => (typeof id === "string" && URL.parse(id, container)?.href) || "")
    .flatMap((url) => (url.startsWith(container) ? url.slice(container.length) : []))
    .filter((name) => /^[^./?#][^/?#]*$/.test(name) && !/%2f|%5c|\.(?:acl|meta)$/i.test(name));
}
