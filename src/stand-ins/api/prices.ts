import type { BetaMessage } from "@anthropic-ai/sdk/resources/beta";
import type { Usage } from "../../base/usage.ts";

/** US dollars for a million tokens. */
interface Price {
  models: string[];
  input: number;
  output: number;
  cached: number;
  /** A longer prompt has the model's next price. */
  upTo?: number;
}

/** List prices. A test holds them against what Claude Code charges, since no price library has the newest models. */
export const PRICES: Price[] = [
  { models: ["fable-5-2", "mythos-5-2"], input: 8, output: 40, cached: 0.2 },
  { models: ["fable-5-1", "mythos-5-1"], input: 10, output: 50, cached: 0.25 },
  { models: ["fable-5", "mythos-5"], input: 10, output: 50, cached: 1 },
  { models: ["opus-5-6", "opus-5-5"], input: 4, output: 20, cached: 0.2 },
  { models: ["opus-5", "opus-4-8", "opus-4-7", "opus-4-6", "opus-4-5"], input: 5, output: 25, cached: 0.5 },
  { models: ["sonnet-5-6", "sonnet-5-5"], input: 2, output: 10, cached: 0.1 },
  { models: ["sonnet-5"], input: 2, output: 10, cached: 0.2 },
  { models: ["sonnet-4-6", "sonnet-4-5"], input: 3, output: 15, cached: 0.3 },
  { models: ["haiku-5-5"], input: 0.1, output: 0.5, cached: 0.01, upTo: 100_000 },
  { models: ["haiku-5-5"], input: 0.5, output: 2.5, cached: 0.05 },
  { models: ["haiku-4-5"], input: 1, output: 5, cached: 0.1 },
];

/** Writing to the cache, as a multiple of the input price. */
const FIVE_MINUTE_WRITE = 1.25;
const ONE_HOUR_WRITE = 2;

/** A cloud or a gateway puts its own words round the name, and some ids end in a date. */
const nameOf = (id = "") => /claude-([a-z]+-\d(?:[-.]\d{1,2}(?!\d))?)/.exec(id)?.[1]?.replace(".", "-") ?? "";

/** One request's usage, priced by the model that answered. Local servers leave counts out. */
export function usageOf({ model, usage }: BetaMessage): Usage {
  const fresh = usage?.input_tokens ?? 0;
  const written = usage?.cache_creation_input_tokens ?? 0;
  const cached = usage?.cache_read_input_tokens ?? 0;
  const tokens = { input: fresh + written + cached, output: usage?.output_tokens ?? 0, cached };
  const price = PRICES.find(({ models, upTo = Infinity }) => models.includes(nameOf(model)) && tokens.input <= upTo);
  if (!price) return tokens;

  const forAnHour = usage?.cache_creation?.ephemeral_1h_input_tokens ?? 0;
  const asInput = fresh + (written - forAnHour) * FIVE_MINUTE_WRITE + forAnHour * ONE_HOUR_WRITE;
  return { ...tokens, cost: (asInput * price.input + cached * price.cached + tokens.output * price.output) / 1e6 };
}
