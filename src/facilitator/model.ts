import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Tool } from "../base/tool.ts";
import type { Usage } from "../base/usage.ts";
import { hasApiAccess } from "../stand-ins/api/access.ts";
import { isInstalled } from "../stand-ins/command.ts";
import type { Reply } from "../stand-ins/stand-in.ts";

/** A model whose only tools are the ones it is given. */
export interface Model {
  /** Sends a message, and runs tools until the model ends its turn. Rejects with a TurnFailure. */
  say(text: string, turn: ModelTurn): Promise<Reply>;
  close(): Promise<void>;
}

export interface ModelTurn {
  signal: AbortSignal;
  /** Told what each request used, before its tool calls run. */
  onUsage(usage: Usage): void;
  /** True ends the turn with no further request. */
  finished(): boolean;
}

export interface ModelSetup {
  system: string;
  tools: Tool[];
  model?: string;
}

const canFacilitate = (agent: string): boolean => agent === "claude" || agent === "api";

/** The facilitator's agent: the one asked for, else Claude Code, else the API. */
export function facilitatorAgent(wanted?: string): string {
  if (wanted && !canFacilitate(wanted)) {
    throw new Refusal(
      `"${oneLine(wanted)}" cannot be the facilitator: only claude and api can. Give --facilitator claude or --facilitator api, and the seats keep their agent. Or type /discuss in that agent, which then facilitates.`,
    );
  }
  const agent = wanted ?? (isInstalled("claude") ? "claude" : hasApiAccess() ? "api" : undefined);
  if (agent) return agent;
  throw new Refusal(
    "There is no model to facilitate. Install Claude Code (`npm install -g @anthropic-ai/claude-code`) and run `claude auth login`, or set ANTHROPIC_API_KEY.",
  );
}

/** Calls no model. Rejects with a Refusal where there is no binary, login or key. */
export async function startModel(agent: string, setup: ModelSetup): Promise<Model> {
  if (agent === "claude") return (await import("./claude.ts")).startClaude(setup);
  const { Conversation } = await import("../stand-ins/api/conversation.ts");
  const conversation = new Conversation({ ...setup, context: {} });
  return {
    say: (text, turn) => conversation.say(text, { ...turn, maxRequests: Number.POSITIVE_INFINITY }),
    close: async () => {},
  };
}
