import { sumUsage, type Usage } from "../base/usage.ts";
import type { Meeting } from "../meeting/index.ts";

/** What the facilitator itself uses. It goes into the log with its next entry, and so into every total. */
export class Spending {
  total?: Usage;
  #turn?: Usage;
  readonly #meeting: Meeting;

  constructor(meeting: Meeting) {
    this.#meeting = meeting;
  }

  add(usage: Usage): void {
    this.total = sumUsage(this.total, usage);
    this.#turn = sumUsage(this.#turn, usage);
    this.#meeting.unlogged = sumUsage(this.#meeting.unlogged, usage);
  }

  /** A turn's own total can hold more than its requests showed: one that broke off, or a price that we lack. */
  endTurn(turn: Usage | undefined): void {
    const beyond = (field: "input" | "output" | "cached" | "cost") =>
      Math.max(0, (turn?.[field] ?? 0) - (this.#turn?.[field] ?? 0));
    const tokens = { input: beyond("input"), output: beyond("output"), cached: beyond("cached") };
    const cost = Number(beyond("cost").toFixed(5));
    if (tokens.input || tokens.output || cost) this.add(cost ? { ...tokens, cost } : tokens);
    this.#turn = undefined;
  }
}
