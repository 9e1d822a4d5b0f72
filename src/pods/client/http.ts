import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, messageOf, Refusal } from "../../base/refusal.ts";
import { oneLine } from "../../base/text.ts";

/** The limit on a message, and on any other answer unless a request gives its own. */
export const MESSAGE_BYTES = 256 * 1024;
const REQUEST_MS = 30_000;

/** The server is down or busy, so the same request may work later. */
export class Unavailable extends Refusal {}

export interface Request extends Pick<RequestInit, "method" | "body"> {
  headers?: Record<string, string>;
  signal?: AbortSignal;
  mostBytes?: number;
}

export interface Answer {
  ok: boolean;
  status: number;
  headers: Headers;
  /** Missing where the body was over the limit. */
  text?: string;
}

/** An address that may be spoken to: HTTPS, or HTTP on this machine. */
export function safeUrl(text: string): URL {
  const url = URL.parse(text.trim());
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new Refusal(`"${oneLine(text)}" is not a web address. Give one such as https://pods.example/name/.`);
  }
  if (url.username || url.password) throw new Refusal("That address holds a login. Give it without one.");
  if (url.protocol === "https:" || /^(?:localhost|127(?:\.\d+){3}|\[::1\])$/.test(url.hostname)) return url;
  throw new Refusal(`${url.origin} is plain HTTP, which is allowed only on this machine. Give its https:// address.`);
}

export function containerUrl(text: string): string {
  const { origin, pathname } = safeUrl(text);
  return origin + pathname.replace(/\/?$/, "/");
}

/** Follows no redirect: one could take a login or a message to an address that nobody pinned. */
export const open = (url: string, { mostBytes, ...init }: Request): Promise<Response> =>
  fetch(safeUrl(url), { ...init, redirect: "manual" });

/** One request, limited in time and size. */
export async function request(url: string, init: Request = {}): Promise<Answer> {
  const { origin } = safeUrl(url);
  const answer = await within(REQUEST_MS, init.signal, async (signal): Promise<Answer> => {
    const { ok, status, headers, body } = await open(url, { ...init, signal });
    return { ok, status, headers, text: await readUpTo(body, init.mostBytes ?? MESSAGE_BYTES) };
  }).catch((error) => {
    init.signal?.throwIfAborted();
    const cause = codeOf(error?.cause) ?? messageOf(error?.cause ?? error);
    throw new Unavailable(`${origin} cannot be reached (${oneLine(cause)}). Check that it is up.`);
  });
  const { status } = answer;
  if (status >= 500 || status === 429) throw new Unavailable(`${origin} answered ${status}. Try again later.`);
  if (status >= 300 && status < 400) {
    throw new Refusal(`${url} redirects, and no redirect is followed. Give the address that it leads to.`);
  }
  return answer;
}

async function readUpTo(body: Response["body"], mostBytes: number): Promise<string | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of (body ?? []) as AsyncIterable<Uint8Array>) {
    bytes += chunk.length;
    if (bytes > mostBytes) return undefined;
    chunks.push(chunk);
  }
  return new TextDecoder().decode(Buffer.concat(chunks));
}

/** On Node 20, `AbortSignal.any` can lose a timeout to the garbage collector. */
export async function within<T>(
  ms: number,
  outer: AbortSignal | undefined,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  outer?.throwIfAborted();
  const controller = new AbortController();
  const abort = () => controller.abort(outer?.reason);
  const timer = setTimeout(() => controller.abort(new Unavailable(`No answer came in ${ms / 1000} seconds.`)), ms);
  outer?.addEventListener("abort", abort);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    outer?.removeEventListener("abort", abort);
  }
}

/** Tries again for as long as the server is unavailable, until the signal aborts. */
export async function patiently<T>(
  work: () => Promise<T>,
  signal: AbortSignal,
  onDown?: (cause: string) => void,
): Promise<T> {
  for (let ms = 100; ; ms = Math.min(2 * ms, 5000)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Unavailable)) throw error;
      // One failure is a hiccup that nobody need hear of.
      if (ms === 400) onDown?.(error.message);
      await sleep(ms * (0.5 + Math.random()), undefined, { signal }).catch(() => Promise.reject(error));
    }
  }
}

/** Where an answer's Link header points for that relation, if that is on the same server. */
export function linked({ headers }: Answer, base: string, relation: string): string | undefined {
  const links = [...(headers.get("link") ?? "").matchAll(/<([^<>]*)>\s*;\s*rel="?([^",;]*)/g)];
  const target = links.find(([, , rel]) => rel === relation)?.[1];
  const url = target === undefined ? null : URL.parse(target, base);
  return url?.origin === new URL(base).origin ? url.href : undefined;
}
