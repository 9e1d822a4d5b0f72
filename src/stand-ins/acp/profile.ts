import type { NewSessionResponse, PromptResponse, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import type { Agent } from "../confined/agent.ts";
import type { AgentInputs } from "../confined/inputs.ts";
import type { RunningTurn } from "../confined/running-turn.ts";
import type { Launch } from "../process.ts";

/** What differs between ACP agents. */
export interface Profile extends Omit<Agent, "start"> {
  prepare(inputs: AgentInputs): Invocation | Promise<Invocation>;
  /** The workspace tool that a call is for, with its input, or undefined for a tool of the agent's own. */
  identify(call: ToolCallUpdate): { tool: string; input: unknown } | undefined;
  /**
   * Its invocation takes its own tools away and sets its system prompt and model. Without that, all there is to rely on
   * is what it reports over the protocol.
   */
  confined: boolean;
  /** How its model requests are seen: a `usage_update` for each, or its server's events. Else tool calls are counted. */
  requestsShownBy?: "usage" | "server";
}

export interface Invocation extends Pick<Launch, "args" | "env"> {
  cwd: string;
  /** Who pays, where that is known, as in "billed to your Gemini API key". */
  payer?: { text: string; estimate?: true };
  /** Clears up once the process has ended. */
  clear?(): Promise<void>;
  /** What it prints, outside the protocol, when it waits for someone to log in. */
  loginPrompt?: RegExp;
  /** Throws a Refusal unless the new session is the one that was asked for. */
  verify?(session: NewSessionResponse): void | Promise<void>;
  /** Follows a turn by other means than the protocol. `prompt` runs it. */
  follow?(sessionId: string, running: RunningTurn, prompt: () => Promise<PromptResponse>): Promise<void>;
}

/** A session's setting of that category, such as "model", with the values on offer. */
export function optionOf({ configOptions }: NewSessionResponse, category: string) {
  const option = configOptions?.find((each) => each.category === category);
  if (option?.type !== "select") return undefined;
  const values = option.options.flatMap((each) => ("options" in each ? each.options : each)).map(({ value }) => value);
  return { id: option.id, current: option.currentValue, values };
}
