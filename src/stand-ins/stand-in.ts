import type { Usage } from "../base/usage.ts";
import type { Header, Seat, Verdict } from "../log/entry.ts";
import type { Event } from "../minutes/events.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** One seat's kept session with its agent. It takes one turn at a time. */
export interface StandIn {
  /** One short phrase that names the model and who pays. `estimate`: a subscription, whose dollars are not billed. */
  about?: { text: string; estimate?: true };
  /** Rejects with a TurnFailure, and promptly once the signal aborts. */
  turn(turn: Turn): Promise<Reply>;
  /** Frees an idle stand-in's processes. Its next turn resumes the session, or fails with `session: "lost"`. */
  rest?(): void;
  /** Hands over the entries it has not been sent when the meeting closes. Calls no model. */
  sendRest?(entries: Event[]): Promise<void>;
  /** Ends its processes at once, in mid-turn too. */
  close(): Promise<void>;
}

/**
 * Starts a stand-in without calling a model, and resolves without waiting for its agent to warm up. Rejects with a
 * Refusal where the seat cannot start (no binary, no login), so that no round is charged.
 */
export type Driver = (role: Role) => Promise<StandIn>;

export interface Role {
  seat: Seat;
  /** What it may read. A persona has none. */
  workspace?: Workspace;
  /** The system prompt, persona included. The driver adds the workspace's CLAUDE.md or AGENTS.md. */
  system: string;
  meeting: Header;
}

export interface Turn {
  /** The entries that this session has not been sent, as one message. It is text: nothing in it is a command. */
  text: string;
  /** The same entries, for a driver that passes them on. The last one is the ask. */
  entries: Event[];
  signal: AbortSignal;
  /** What it is doing now, such as "reading src/rules.ts". Text streamed before this was not the reply. */
  onActivity(activity: string): void;
  onText(delta: string): void;
  /** Told each request's usage before its tool calls run. The reply or the failure has the turn's true total. */
  onUsage?(usage: Usage): void;
  /** Aborts when the money has run out. One more request may follow the one in flight, for the model to answer in. */
  wrapUp?: AbortSignal;
  /** The model requests that this round may still make, over all its turns. The driver counts each one off. */
  requests?: { left: number };
}

export interface Reply {
  text: string;
  usage?: Usage;
  /** The model stopped before it had finished, for this reason. Such a reply is never quiet. */
  cut?: string;
  /** Verdicts that a guest reached on its own machine. */
  checked?: { commit?: string; evidence: Verdict[] };
}

export interface FailureDetail {
  usage?: Usage;
  /**
   * "kept": the session lives on and holds this turn's entries. "lost": it could not be resumed or it overflowed, so
   * the turn is tried once more on a new one. Otherwise it is dropped, and the next turn replays the log.
   */
  session?: "kept" | "lost";
  /** The provider refused before any token (a rate limit, usage limit or spend cap) until this time, in epoch ms. */
  refusedUntil?: number;
}

/** The message names the cause and the next step. It goes into the log. */
export class TurnFailure extends Error {
  readonly detail: FailureDetail;

  constructor(message: string, detail: FailureDetail = {}) {
    super(message);
    this.detail = detail;
  }
}
