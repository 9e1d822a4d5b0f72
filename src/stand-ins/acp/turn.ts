import type {
  PromptResponse,
  RequestPermissionOutcome,
  RequestPermissionRequest,
  SessionUpdate,
  ToolCallUpdate,
} from "@agentclientprotocol/sdk/unstable";
import { describeCall } from "../../workspace/tools.ts";
import type { RunningTurn } from "../confined/running-turn.ts";
import type { Profile } from "./profile.ts";

/** ACP shows tool calls, not model requests. An agent that reports no more is allowed this many calls for each. */
const CALLS_PER_REQUEST = 3;

const CUTS: Record<string, string> = {
  max_tokens: "it reached its output limit",
  max_turn_requests: "it reached its limit of model requests",
  refusal: "the model refused",
  cancelled: "the agent cancelled the turn",
};

/** Reads one turn's updates, and holds the agent to the workspace's tools. */
export class AcpTurn {
  readonly #profile: Profile;
  readonly #running: RunningTurn;
  readonly #calls = new Map<string, ToolCallUpdate>();
  /** Calls of its own tools that may have run, by id. */
  readonly #unexplained = new Set<string>();
  #requests = 0;

  constructor(profile: Profile, running: RunningTurn) {
    this.#profile = profile;
    this.#running = running;
  }

  update(update: SessionUpdate): void {
    const { sessionUpdate: kind } = update;
    if (kind === "tool_call" || kind === "tool_call_update") this.#call(update);
    else if (kind === "usage_update" && this.#profile.requestsShownBy === "usage") this.#answered(update.used);
    // Gemini starts its text again after a broken stream.
    else if (kind === "agent_thought_chunk" && update._meta?.retry) this.#running.activity("retrying");
    else if (kind === "agent_message_chunk" && update.content.type === "text") this.#running.say(update.content.text);
  }

  permit({ toolCall, options }: RequestPermissionRequest): RequestPermissionOutcome {
    const ours = this.#profile.identify(this.#merge(toolCall));
    this.#unexplained.delete(toolCall.toolCallId);
    // Never an "always": the agent would save it in the user's settings.
    const option = options.find(({ kind }) => kind === (ours ? "allow_once" : "reject_once"));
    return option ? { outcome: "selected", optionId: option.optionId } : { outcome: "cancelled" };
  }

  finish({ stopReason, usage }: PromptResponse): void {
    const running = this.#running;
    // The protocol leaves open whether tokens count the turn or the session, so only a known agent's are taken.
    if (usage && this.#profile.requestsShownBy === "usage") {
      const output = usage.outputTokens + (usage.thoughtTokens ?? 0);
      running.usage = { input: usage.inputTokens, output, cached: usage.cachedReadTokens ?? 0 };
    }
    for (const id of this.#unexplained) running.usedOwnTool(this.#calls.get(id)?.title ?? id);
    if (stopReason === "max_tokens" && !running.text) throw new Error("its context window cannot hold this turn");
    running.cut = CUTS[stopReason];
  }

  /** Until its turn ends, Gemini gives a request's tokens only as one sum. Most of them are input. */
  #answered(tokens: number): void {
    this.#running.request(++this.#requests);
    this.#running.answered();
    this.#running.spent({ input: tokens, output: 0 });
  }

  #merge(update: ToolCallUpdate): ToolCallUpdate {
    const known = this.#calls.get(update.toolCallId);
    const given = Object.fromEntries(Object.entries(update).filter(([, value]) => value != null));
    // The first title names the tool. Later ones may describe its result.
    const call = { ...known, ...given, toolCallId: update.toolCallId, title: known?.title ?? update.title };
    this.#calls.set(call.toolCallId, call);
    return call;
  }

  #call(update: ToolCallUpdate): void {
    const { confined, identify, requestsShownBy } = this.#profile;
    const { toolCallId: id, status } = update;
    const isNew = !this.#calls.has(id);
    const call = this.#merge(update);
    const ours = identify(call);
    if (!requestsShownBy) this.#running.request(Math.ceil(this.#calls.size / CALLS_PER_REQUEST));
    if (requestsShownBy !== "server") {
      if (isNew) this.#running.calledTool();
      this.#running.toolReturned(update.content);
    }
    if (isNew || (ours && status === "in_progress")) {
      this.#running.activity(ours ? describeCall(ours.tool, ours.input) : "trying a tool that it does not have");
    }
    if (ours) this.#unexplained.delete(id);
    // A confined agent shows a call of a tool that it does not have as running, and then as failed.
    else if (status === "completed" || (status === "in_progress" && !confined)) {
      this.#running.usedOwnTool(call.title ?? id);
    } else if (isNew && !confined) this.#unexplained.add(id);
  }
}
