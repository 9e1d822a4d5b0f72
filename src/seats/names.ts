import type { Seat } from "../log/entry.ts";
import { nameKey, plainKey } from "./name-keys.ts";

/** The one seat that a name means, however a person or a model spelled it. */
export function findSeat(seats: Seat[], name: string): Seat | undefined {
  for (const key of [nameKey, plainKey]) {
    const wanted = key(name);
    const found = wanted ? seats.filter((seat) => key(seat.name) === wanted) : [];
    if (found.length > 0) return found.length === 1 ? found[0] : undefined;
  }
  return undefined;
}
