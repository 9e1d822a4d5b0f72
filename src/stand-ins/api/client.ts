import { Console } from "node:console";
import Anthropic from "@anthropic-ai/sdk";
import { Refusal } from "../../base/refusal.ts";
import { hasApiAccess, variable } from "./access.ts";
import { apiFetch } from "./fetch.ts";

export function connect(): Anthropic {
  if (!hasApiAccess())
    throw new Refusal("There is no API key. Set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local server.");
  const baseURL = variable("ANTHROPIC_BASE_URL");
  if (baseURL && !(/^https?:\/\/[^@/]+(\/|$)/i.test(baseURL) && URL.canParse(baseURL)))
    throw new Refusal("ANTHROPIC_BASE_URL is not a plain address. Set it to one such as http://localhost:11434.");
  const [apiKey, authToken] = [variable("ANTHROPIC_API_KEY"), variable("ANTHROPIC_AUTH_TOKEN")];
  // The error for a bad header would quote the key, into the log.
  if (/[^ -~]/.test(apiKey ?? authToken ?? ""))
    throw new Refusal(`ANTHROPIC_${apiKey ? "API_KEY" : "AUTH_TOKEN"} has a stray character in it. Copy it again.`);

  return new Anthropic({
    baseURL,
    // With no key at all, the SDK would look for a login on this machine and send that to the local server.
    ...(authToken && !apiKey ? { authToken } : { apiKey: apiKey ?? "none" }),
    // The SDK sends the key only as a bearer token, and some gateways read only this header.
    defaultHeaders: baseURL && apiKey ? { "x-api-key": apiKey } : {},
    maxRetries: 3,
    fetch: apiFetch(),
    // Standard output may be an MCP host's wire.
    logger: new Console(process.stderr),
  });
}
