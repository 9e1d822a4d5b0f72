import { variable } from "./access.ts";

const LATEST = {
  sonnet: "claude-sonnet-5-6",
  opus: "claude-opus-5-6",
  haiku: "claude-haiku-5-5",
  fable: "claude-fable-5-2",
};

/** Claude Code's aliases, and the family that each stands for. */
const FAMILIES = new Map<string, keyof typeof LATEST>([
  ["sonnet", "sonnet"],
  ["opus", "opus"],
  ["haiku", "haiku"],
  ["fable", "fable"],
  ["best", "opus"],
  ["opusplan", "sonnet"],
  ["default", "sonnet"],
]);

/**
 * A seat's model as Claude Code or the Messages API can take it. None means the default. Agent files also say
 * "inherit", or "provider/model" as OpenCode does. A server of the user's own may know any provider.
 */
export function usableModel(wanted: string | undefined, server: string | undefined): { model?: string; note?: string } {
  if (!wanted || /^(inherit|default)$/i.test(wanted)) return {};
  const [, provider, name] = /^([\w-]+)\/(.+)$/.exec(wanted) ?? [];
  if (provider === "anthropic") return { model: name };
  if (!provider || server) return { model: wanted };
  return { note: `in place of ${wanted}, which is not Anthropic's` };
}

/** The id that the Messages API knows a model by. Aliases such as "opus" and "sonnet[1m]" are Claude Code's. */
export function modelId(wanted: string | undefined): string {
  const name = (wanted ?? variable("ANTHROPIC_MODEL") ?? "default").replace(/\[1m\]$/i, "");
  const family = FAMILIES.get(name.toLowerCase());
  if (!family) return name;
  return variable(`ANTHROPIC_DEFAULT_${family.toUpperCase()}_MODEL`)?.replace(/\[1m\]$/i, "") ?? LATEST[family];
}

/** Thinking counts toward the limit, so Claude gets room for both. A local server may refuse more than its context. */
export const maxTokens = (model: string): number => (/claude/i.test(model) ? 64_000 : 16_000);

/** Such as "claude-opus-5-6, billed to ANTHROPIC_API_KEY, through gateway.example". */
export function describeModel(parts: { model: string; payer?: string; server?: string; note?: string }): string {
  const { model, payer, server, note } = parts;
  const host = server && URL.canParse(server) && new URL(server).host;
  return [note ? `${model} (${note})` : model, payer, host && `through ${host}`].filter(Boolean).join(", ");
}
