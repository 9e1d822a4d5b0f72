import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import type { Usage } from "../../base/usage.ts";
import { variable } from "./access.ts";

const families = new Map([
  ["sonnet", "claude-sonnet-5-6"],
  ["opus", "claude-opus-5-6"],
  ["haiku", "claude-haiku-5-5"],
]);

/** Agent files name models as Claude Code does: "opus", "sonnet[1m]", "inherit". */
export function modelId(wanted: string | undefined): string {
  const name = (wanted !== "inherit" && wanted) || variable("ANTHROPIC_MODEL") || "sonnet";
  const plain = name.replace(/\[1m\]$/i, "");
  return families.get(plain.toLowerCase()) ?? plain;
}

/** List prices in US dollars for a million tokens, as Claude Code 2.1.358 charges them. */
const prices = new Map<string, { input: number; output: number; cached: number; upTo?: number }>([
  ["claude-sonnet-5-6", { input: 2, output: 10, cached: 0.1 }],
  ["claude-sonnet-5-5", { input: 2, output: 10, cached: 0.1 }],
  ["claude-opus-5-6", { input: 4, output: 20, cached: 0.2 }],
  ["claude-opus-5-5", { input: 4, output: 20, cached: 0.2 }],
  // A longer prompt has another price.
  ["claude-haiku-5-5", { input: 0.1, output: 0.5, cached: 0.01, upTo: 100_000 }],
  ["claude-haiku-4-5", { input: 1, output: 5, cached: 0.1 }],
]);
const CACHE_WRITE = 1.25;

/** One request's usage, priced by the model that answered. Local servers leave counts out. */
export function usageOf({ model, usage }: BetaMessage): Usage {
  const fresh = usage?.input_tokens ?? 0;
  const written = usage?.cache_creation_input_tokens ?? 0;
  const cached = usage?.cache_read_input_tokens ?? 0;
  const tokens = { input: fresh + written + cached, output: usage?.output_tokens ?? 0, cached };
  const price = prices.get(model?.replace(/-\d{8}$/, ""));
  if (!price || tokens.input > (price.upTo ?? Infinity)) return tokens;
  const cost = (fresh + written * CACHE_WRITE) * price.input + cached * price.cached + tokens.output * price.output;
  return { ...tokens, cost: cost / 1e6 };
}
