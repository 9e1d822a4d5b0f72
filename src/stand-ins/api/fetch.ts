import { EnvHttpProxyAgent, type RequestInit, fetch as undiciFetch } from "undici";
import { Refusal } from "../../base/refusal.ts";
import { causeOf, retryAfterMs } from "../failure.ts";
import { variable } from "./access.ts";

const LONGEST_WAIT_MS = 60_000;

/** The proxy that a variable names, in either case. People leave the scheme out, as curl lets them. */
function proxyIn(name: string): string | undefined {
  const value = variable(name.toLowerCase()) ?? variable(name);
  return value && !value.includes("://") ? `http://${value}` : value;
}

function proxyAgent(): EnvHttpProxyAgent {
  try {
    // Many proxies open tunnels only to port 443, so plain HTTP is forwarded instead.
    return new EnvHttpProxyAgent({
      httpProxy: proxyIn("HTTP_PROXY"),
      httpsProxy: proxyIn("HTTPS_PROXY"),
      proxyTunnel: false,
    });
  } catch {
    // The address may hold a password, so it is not quoted.
    throw new Refusal("HTTPS_PROXY or HTTP_PROXY is not a proxy's address. Set it to one such as http://proxy:8080.");
  }
}

/**
 * The SDK's fetch. Node's own ignores proxies, and in Node 20 it hangs where a connection closes at once. This one
 * also keeps the SDK from trying again at a spend cap, and from waiting for as long as a server asks.
 */
export function apiFetch(): typeof fetch {
  const dispatcher = proxyAgent();
  return async (url, init) => {
    const response = (await undiciFetch(String(url), { ...(init as RequestInit), dispatcher })) as unknown as Response;
    if (response.status < 400) return response;
    const { status } = response;
    const [body, headers] = [await response.text(), new Headers(response.headers)];
    const isFinal = retryAfterMs(headers.get("retry-after")) > LONGEST_WAIT_MS || causeOf(body, status) === "cap";
    if (isFinal) headers.set("x-should-retry", "false");
    return new Response(body, { status, headers });
  };
}
