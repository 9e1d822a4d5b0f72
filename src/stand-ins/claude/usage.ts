import type { Usage } from "../../base/usage.ts";

type Field = "inputTokens" | "outputTokens" | "cacheReadInputTokens" | "cacheCreationInputTokens" | "costUSD";

/** Usage as Claude Code reports it. */
export type UsageByModel = Record<string, Partial<Record<Field, number>>>;

const total = (models: UsageByModel, field: Field): number =>
  Object.values(models).reduce((sum, model) => sum + (model[field] ?? 0), 0);

/** What was used between two running totals. */
export function usageBetween(before: UsageByModel, after: UsageByModel): Usage | undefined {
  const used = (field: Field) => total(after, field) - total(before, field);
  const cached = used("cacheReadInputTokens");
  const input = used("inputTokens") + used("cacheCreationInputTokens") + cached;
  const output = used("outputTokens");
  return input + output > 0 ? { input, output, cached, cost: Number(used("costUSD").toFixed(6)) } : undefined;
}

const tokens = (usage?: Usage): number => (usage ? usage.input + usage.output : 0);

/**
 * A turn's usage. Claude Code's own count has the prices of every model, and the requests that it does not show. It
 * leaves out a request that broke off, which is paid for too, and a process that dies gives no count.
 */
export function fuller(reported?: Usage, streamed?: Usage): Usage | undefined {
  return streamed && tokens(streamed) > tokens(reported) ? { ...reported, ...streamed } : reported;
}
