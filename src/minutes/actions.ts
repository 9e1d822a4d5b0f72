import { normalized } from "../base/text.ts";
import type { Reading } from "./parse/index.ts";

export interface Action {
  /** Seat and number, such as "Backend A 1". */
  id: string;
  seat: string;
  text: string;
  notes: string[];
  /** Its owner may have meant to withdraw it, or to leave it as it was, and did not say which when asked. */
  unclear?: true;
  /** The entry in which its owner last wrote it, and the first in which it had these words. */
  n: number;
  since: number;
}

/** What one line of a reply did. No text means that it withdrew the action. */
export interface ActionChange extends Pick<Action, "id" | "notes" | "unclear"> {
  text?: string;
  replaces?: true;
  /** False where it only said the action again. */
  isNew: boolean;
}

/** One seat's actions by number. A withdrawn one keeps its number, so that no later action takes over its id. */
export type ActionList = Map<number, Action | undefined>;

/** Signs count, since "x > 1" and "x < 1" are different work. */
const wording = (text = ""): string => text.toLowerCase().replace(/[\s*`.,;:]+/g, "");

/** Each list's highest number, and its numbers by wording, so that a line costs the same however long the list. */
const indexes = new WeakMap<ActionList, { last: number; numbers: Map<string, number> }>();

/** Applies the action lines of one of the seat's own replies, and says what changed. */
export function amend(list: ActionList, seat: string, n: number, lines: Reading["actions"]): ActionChange[] {
  if (!lines.length) return [];
  const index = indexes.get(list) ?? {
    last: [...list.keys()].reduce((a, b) => Math.max(a, b), 0),
    numbers: new Map([...list].map(([number, action]) => [wording(action?.text), number])),
  };
  indexes.set(list, index);

  const changes: ActionChange[] = [];
  const numberedFirst = lines.toSorted((a, b) => Number(a.number === undefined) - Number(b.number === undefined));
  for (const { number: given, text, notes = [], unclear } of numberedFirst) {
    const alike = list.get(index.numbers.get(wording(text)) ?? -1);
    if (given === undefined && alike && wording(alike.text) === wording(text)) continue;
    const number = given ?? index.last + 1;
    const id = `${seat} ${number}`;
    const before = list.get(number);
    if (!before && text === undefined) continue;
    // Saying an action again is no new work, and no reason to lose its notes.
    const repeated = before && wording(before.text) === wording(text) ? before : undefined;
    changes.push({ id, text, notes, unclear, replaces: before && true, isNew: !repeated });
    const kept = { notes: notes.length ? notes : (repeated?.notes ?? []), since: repeated?.since ?? n };
    list.set(number, text === undefined ? undefined : { id, seat, text, unclear, n, ...kept });
    index.last = Math.max(index.last, number);
    index.numbers.set(wording(text), number);
  }
  return changes;
}

export const standing = (list: ActionList): Action[] =>
  [...list].sort(([a], [b]) => a - b).flatMap(([, action]) => action ?? []);

/** The action that an id means, in any letter case and with any punctuation. */
export function findAction<A extends Action>(actions: A[], id: string): A | undefined {
  const exact = actions.find((action) => action.id === id);
  if (exact) return exact;
  const loose = (text: string) =>
    text.replace(/^(.*?)(?:action)?\W*(\d+)\W*$/i, (_, seat, n) => `${normalized(seat)} ${n}`);
  const alike = actions.filter((action) => loose(action.id) === loose(id.slice(0, 200)));
  return alike.length === 1 ? alike[0] : undefined;
}

/** The actions in these stages of ids. Those that are left out follow, and a seat's stand together within a stage. */
export function arrange<A extends Action>(actions: A[], order: string[][]): A[][] {
  const left = new Map(actions.map((action) => [action.id, action]));
  const stages = [...order, [...left.keys()]].map((ids) => {
    const inStage = new Set(ids.flatMap((id) => left.get(id) ?? []));
    for (const { id } of inStage) left.delete(id);
    const inOwnOrder = actions.filter((action) => inStage.has(action));
    const seats = new Set([...inStage].map(({ seat }) => seat));
    return [...seats].flatMap((seat) => inOwnOrder.filter((action) => action.seat === seat));
  });
  return stages.filter((stage) => stage.length);
}
