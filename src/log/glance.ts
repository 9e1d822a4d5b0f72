import * as z from "zod/mini";
import type { Entry, Header, Seat } from "./entry.ts";
import { seatSchema } from "./seat.ts";

/** A line's worth about a meeting. Its times are those of its entries, in milliseconds, and never a file's. */
export interface Glance {
  path: string;
  id: string;
  /** The question that it opened on. */
  topic: string;
  /** With those that joined later. */
  seats: Seat[];
  /** Its first entry. */
  calledAt: number;
  /** Its last entry while it was open, which is what meetings are ordered by. */
  heldAt: number;
  /** Its last entry of any kind, such as a mark or a review. */
  changedAt: number;
  rounds: number;
  /** How it closed. A meeting without one is open. */
  outcome?: string;
  /** Why it cannot be read. */
  problem?: string;
  /** Its log is gone, and can still be put back. */
  deleted?: boolean;
}

export const blankGlance = (path: string, { id = "", topic = "", seats = [] }: Partial<Header> = {}): Glance => ({
  path,
  id,
  topic,
  seats,
  calledAt: 0,
  heldAt: 0,
  changedAt: 0,
  rounds: 0,
});

const seatsSchema = z.array(seatSchema);

/** Takes the next entry into a glance. */
export function advance(glance: Glance, { at, facts = {} }: Entry): void {
  const time = Date.parse(at) || 0;
  glance.calledAt ||= time;
  glance.changedAt = Math.max(glance.changedAt, time);
  if (facts.reopens !== undefined) glance.outcome = undefined;
  if (!glance.outcome) glance.heldAt = Math.max(glance.heldAt, time);
  if (facts.outcome) glance.outcome = String(facts.outcome);
  glance.rounds = Math.max(glance.rounds, Number(facts.used) || 0);
  if (facts.joins) glance.seats = [...glance.seats, ...(seatsSchema.safeParse(facts.joins).data ?? [])];
}

export const latestFirst = (a: Glance, b: Glance): number => b.heldAt - a.heldAt || b.calledAt - a.calledAt;
