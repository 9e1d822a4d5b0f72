import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Tool } from "../base/tool.ts";
import type { Usage } from "../base/usage.ts";
import { hasApiAccess } from "../stand-ins/api/access.ts";
import { findClaude } from "../stand-ins/claude/cli.ts";
import { installCommand } from "../stand-ins/command.ts";
import type { Reply, StandIn } from "../stand-ins/stand-in.ts";

/** A model whose only tools are the ones it is given. */
export interface Model {
  about?: StandIn["about"];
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
  if (wanted) return wanted;
  if (findClaude()) return "claude";
  if (hasApiAccess()) return "api";
  throw new Refusal(
    `There is no model to facilitate. Install Claude Code (\`${installCommand("claude")}\`) and run \`claude auth login\`, or set ANTHROPIC_API_KEY.`,
  );
}

/** A facilitator's one turn is the whole meeting, so its requests have no limit here. */
const unlimited = () => ({ left: Number.POSITIVE_INFINITY });

async function claudeModel(setup: ModelSetup): Promise<Model> {
  const { startClaude } = await import("../stand-ins/claude/start.ts");
  const session = await startClaude({ ...setup, readOnly: false, compacts: true });
  return {
    about: session.about,
    say: (text, turn) => session.turn({ ...turn, text, requests: unlimited(), onText() {}, onActivity() {} }),
    close: () => session.close(),
  };
}

async function apiModel(setup: ModelSetup): Promise<Model> {
  const { Conversation } = await import("../stand-ins/api/conversation.ts");
  const conversation = new Conversation({ ...setup, context: {} });
  return {
    about: conversation.about,
    say: (text, turn) => conversation.say(text, { ...turn, requests: unlimited() }),
    close: async () => {},
  };
}

/** Calls no model. Rejects with a Refusal where there is no binary, login or key. */
export const startModel = (agent: string, setup: ModelSetup): Promise<Model> =>
  agent === "claude" ? claudeModel(setup) : apiModel(setup);
