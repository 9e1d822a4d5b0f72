import { addAbortListener } from "node:events";
import { jsonOf } from "../../base/json.ts";
import { Refusal } from "../../base/refusal.ts";
import { digest } from "../../base/text.ts";
import type { Account } from "./account.ts";
import { Unavailable } from "./http.ts";
import { Lister } from "./listing.ts";
import { JSON_LD, type Message, unseal } from "./message.ts";
import { foldName, type Peer, peers } from "./peers.ts";
import { type PlainMessage, readPlain } from "./plain.ts";
import { InboxWatcher } from "./watcher.ts";

const AT_ONCE = 4;
/** How long one look spends on documents that it does not expect. */
const STRANGERS_MS = 1000;
/** A document that cannot be read may be half written, so it gets another look after this long. */
const AGAIN_MS = 2000;
/** So many unexpected documents at once are a flood. */
const FLOOD = 20;

/** `id` is the same for every copy of a message. */
export type Received = { id: string; peer: Peer } & (
  | { signed: Message; plain?: never }
  | { plain: PlainMessage; signed?: never }
);

/** Reads the user's inbox, and changes nothing in it. Only what a peer sent comes out, and each message once. */
export class Inbox {
  readonly watcher: InboxWatcher;
  readonly received = new Map<string, Received>();
  /** Documents that the last look had no time for. Unset until there has been one. */
  backlog?: number;
  /** Documents that no peer sent, or that could not be read. */
  ignored = 0;
  readonly #account: Account;
  readonly #isExpected: (name: string, known: Peer[]) => boolean;
  readonly #lister: Lister;
  readonly #seen = new Set<string>();
  readonly #againAt = new Map<string, number>();
  #peers: Peer[] = [];
  #looking?: Promise<void>;

  /** Documents whose names are expected are all fetched first, so that a flood only delays itself. */
  constructor(account: Account, isExpected: (name: string, known: Peer[]) => boolean) {
    this.#account = account;
    this.#isExpected = isExpected;
    this.#lister = new Lister(account);
    this.watcher = new InboxWatcher(account);
  }

  /** Brings `received` up to date. Callers side by side share one look, which goes on if one of them gives up. */
  async look(signal: AbortSignal): Promise<void> {
    signal.throwIfAborted();
    this.#looking ??= this.#look().finally(() => {
      this.#looking = undefined;
    });
    await new Promise((resolve, reject) => {
      const listener = addAbortListener(signal, () => reject(signal.reason));
      this.#looking?.then(resolve, reject).finally(() => listener[Symbol.dispose]());
    });
  }

  /** Resolves when another look is due. */
  wait(signal: AbortSignal): Promise<void> {
    return this.watcher.wait(signal, this.#againAt.size ? AGAIN_MS : undefined);
  }

  async #look(): Promise<void> {
    this.watcher.reset();
    const known = peers();
    if (JSON.stringify(known) !== JSON.stringify(this.#peers)) {
      // A stranger may be a peer now, or a peer a stranger.
      for (const memory of [this.#seen, this.received]) memory.clear();
      this.ignored = 0;
      this.#peers = known;
    }
    const { names, channel } = await this.#lister.list(this.watcher.signal);
    const listed = new Set(names);
    for (const name of this.#againAt.keys()) if (!listed.has(name)) this.#againAt.delete(name);
    const due = [...listed].filter((name) => !this.#seen.has(name) && (this.#againAt.get(name) ?? 0) <= Date.now());
    const rest = due.filter((name) => !this.#isExpected(name, known));
    if (rest.length > FLOOD) this.watcher.stopListening();
    else if (channel) this.watcher.listen(channel);

    const before = this.received.size;
    await this.#fetchAll(due.filter((name) => this.#isExpected(name, known)));
    const until = Math.max(performance.now() + STRANGERS_MS, this.#lister.restsUntil);
    if (this.received.size === before || rest.length <= FLOOD) await this.#fetchAll(rest, until);
    this.backlog = rest.length;
    if (rest.length) this.watcher.wake();
  }

  /** Takes names off the list until it is empty or the time is up. */
  async #fetchAll(names: string[], until = Number.POSITIVE_INFINITY): Promise<void> {
    const work = async () => {
      while (names.length && performance.now() < until) await this.#fetch(names.pop() ?? "");
    };
    await Promise.all(Array.from({ length: AT_ONCE }, work));
  }

  async #fetch(name: string): Promise<void> {
    const init = { headers: { accept: `${JSON_LD}, */*;q=0.9` }, signal: this.watcher.signal };
    let isDown = false;
    const answer = await this.#account.request(this.#account.inbox + name, init).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      isDown = error instanceof Unavailable;
    });
    const document = answer?.ok ? jsonOf(answer.text) : undefined;
    if (isDown || (document === undefined && !this.#againAt.has(name))) {
      this.#againAt.set(name, Date.now() + AGAIN_MS);
      return;
    }
    this.#againAt.delete(name);
    this.#seen.add(name);
    const received = this.#admit(document, name);
    if (!received) this.ignored += Number(Object(document).sender !== this.#account.credentials.key);
    else if (!this.received.has(received.id)) {
      this.received.set(received.id, received);
      this.watcher.pollQuickly();
    }
  }

  #admit(document: unknown, name: string): Received | undefined {
    const keys = this.#peers.flatMap(({ key }) => key ?? []);
    const signed = unseal(document, this.#account.inbox, keys);
    const signer = signed && this.#peers.find(({ key }) => key === signed.sender);
    if (signer) return { id: digest(JSON.stringify(signed)), peer: signer, signed };

    const plain = readPlain(document);
    const isAuthor = (peer: Peer) => !peer.key && plain?.authors.map(foldName).includes(foldName(peer.name));
    const bot = this.#peers.find(isAuthor);
    // With no date, the same words again may well be a new message.
    return (
      plain && bot && { id: digest(JSON.stringify([bot.inbox, plain.date || name, plain.text])), peer: bot, plain }
    );
  }
}
