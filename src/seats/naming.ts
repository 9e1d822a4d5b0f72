import { sep } from "node:path";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { RESERVED, type Seat } from "../log/entry.ts";
import { nameKey, plainKey } from "./name-keys.ts";
import { shown } from "./paths.ts";

const LONGEST = 80;
const NOT_FOR_SEATS = [...RESERVED, "all"];

/** A seat before the table is known. Unless someone chose its name, the name gives way to a clash. */
export interface Candidate extends Seat {
  chosen?: boolean;
}

export const tidyName = (name: string): string =>
  oneLine(
    name
      .replace(/[\p{Cc}\p{Bidi_Control}]/gu, " ")
      .replace(/^[\s@]+/, "")
      .toWellFormed()
      .normalize(),
    LONGEST,
  );

const isFree = (name: string): boolean =>
  nameKey(name) !== "" && !NOT_FOR_SEATS.some((reserved) => nameKey(reserved) === plainKey(name));

/** A name that someone chose, in `source`. */
export function chosenName(name: string, source: string): string {
  const tidy = tidyName(name);
  if (isFree(tidy)) return tidy;
  const cause = nameKey(tidy) ? `the name "${tidy}" is reserved` : "the name is empty";
  throw new Refusal(`${shown(source)}: ${cause}. Give the seat a name other than ${NOT_FOR_SEATS.join(", ")}.`);
}

function origin({ file, workspace, ref, peer }: Seat): string {
  const folder = ref ? `${workspace}@${ref}` : workspace;
  return shown(file ?? folder ?? `peer ${peer}`);
}

/** What a seat may be called, best first: its own name, then with more and more of its folder's parents in front. */
function namesFor({ name, workspace }: Seat): string[] {
  const parents = workspace?.split(sep).filter(Boolean).slice(0, -1) ?? [];
  const longer = parents.map((_, i) => [...parents.slice(-1 - i), name].join("/"));
  return [name, ...longer].map(tidyName).filter(isFree);
}

/** Gives every seat a name of its own. Those that are `seated` already keep theirs. */
export function nameSeats(candidates: Candidate[], seated: Seat[] = []): Seat[] {
  const taken = new Map(seated.map((seat) => [nameKey(seat.name), seat]));
  for (const seat of candidates.filter(({ chosen }) => chosen)) {
    const other = taken.get(nameKey(seat.name));
    if (other) {
      throw new Refusal(
        `Two seats are named "${seat.name}": ${origin(other)} and ${origin(seat)}. Rename one, as in "Other name=${origin(seat)}".`,
      );
    }
    taken.set(nameKey(seat.name), seat);
  }

  return candidates.map(({ chosen, ...seat }) => {
    if (chosen) return seat;
    // Neither of two folders called api keeps that name: it would not say which is meant.
    const rivals = candidates.filter((other) => other.chosen || other.workspace !== seat.workspace);
    const contested = new Set(rivals.flatMap((other) => (other.chosen ? other.name : namesFor(other))).map(nameKey));
    for (const other of seated) contested.add(nameKey(other.name));
    const names = namesFor(seat);
    const best = names.find((option) => !contested.has(nameKey(option))) ?? names[0] ?? "Seat";
    let name = best;
    for (let n = 2; taken.has(nameKey(name)); n++) name = `${oneLine(best, LONGEST - 5)} (${n})`;
    taken.set(nameKey(name), seat);
    return { ...seat, name };
  });
}
