import { once } from "node:events";
import { messageOf, Refusal } from "../base/refusal.ts";
import type { Seat } from "../log/entry.ts";
import { type Call, cancelled } from "./call.ts";
import type { Room, Sitting } from "./room.ts";

/** Within the margin that a call's deadline leaves, so that seats can start after a dialog has used up its time. */
const LEAST_MS = 8000;
/** Under the minute for which some hosts bear a call that reports no progress. */
const MOST_MS = 45_000;

/** A seat that cannot start is reported before anything is charged. */
export async function seatAll({ table }: Sitting, seats: Seat[]): Promise<void> {
  const results = await Promise.allSettled(seats.map((seat) => table.seat(seat)));
  const causes = new Map<string, string[]>();
  for (const [i, result] of results.entries()) {
    if (result.status === "fulfilled") continue;
    const cause = messageOf(result.reason);
    causes.set(cause, [...(causes.get(cause) ?? []), seats[i]?.name ?? ""]);
  }
  const lines = [...causes].map(([cause, names]) => `${names.join(", ")} cannot start. ${cause}`);
  if (lines.length) throw new Refusal(`${lines.join("\n")}\nNobody spoke and no round was used. Tell the person.`);
}

/** As `seatAll`, within the call's time. A slow agent goes on starting, and the next call finds it. */
export async function seatInTime(room: Room, sitting: Sitting, seats: Seat[], call: Call): Promise<void> {
  const over = new AbortController();
  const ms = Math.min(Math.max(call.deadline - Date.now(), LEAST_MS), MOST_MS);
  const timer = Number.isFinite(call.deadline) ? setTimeout(() => over.abort(), ms) : undefined;
  const cancel = () => over.abort();
  call.signal.addEventListener("abort", cancel);
  try {
    await Promise.race([seatAll(sitting, seats), once(over.signal, "abort")]);
  } finally {
    clearTimeout(timer);
    call.signal.removeEventListener("abort", cancel);
  }
  if (call.signal.aborted) throw cancelled(room);
  if (over.signal.aborted) {
    throw new Refusal("The stand-ins are still starting. Nobody spoke and no round was used. Repeat this call.");
  }
}
