import type { Citation } from "./citation.ts";

export const VERDICTS = ["done", "partly", "differs", "not started"] as const;

/** What the minutes take from one reply. */
export interface Reading {
  /** The text is empty for evidence that stands alone. */
  findings: { text: string; evidence: Citation[] }[];
  /** No text withdraws the action. Notes are markdown list items without their bullets. */
  actions: { number?: number; text?: string; notes: string[]; unclear?: true }[];
  reviews: { number: number; verdict: (typeof VERDICTS)[number]; text: string; evidence: Citation[] }[];
  quiet: boolean;
  /** How many lines look like evidence, an action or a review, and could not be read. */
  unreadable: number;
  /** The reply without its notes: all that other models are sent. */
  shared: string;
  /** The reply without the findings, actions, notes, reviews and phrase above. */
  prose: string;
}

export interface Speaker {
  speaker: string;
  seats: string[];
}

export interface Context extends Speaker {
  /** The numbers of the speaker's standing actions. */
  actions: number[];
}

export interface Doubt {
  /** For the speaker: the line, and how to write it. */
  text: string;
  /** Often means nothing, so it counts for nothing once the speaker has been asked. */
  innocent?: true;
}
