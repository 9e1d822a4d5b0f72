import { normalized } from "../base/text.ts";
import type { ActionLine } from "./parse/format-1/lines.ts";

export interface Action {
  /** Seat and number, such as "Backend A 1". */
  id: string;
  seat: string;
  text: string;
  /** The entry in which its owner last worded it. */
  n: number;
}

/** One seat's actions by number. A withdrawn one keeps its number, so that no later action takes over its id. */
export type ActionList = Map<number, Action | undefined>;

/** Signs count, since "x > 1" and "x < 1" are different work. */
const wording = (text = ""): string => text.toLowerCase().replace(/[\s*`.,;:]+/g, "");

/** Each list's highest number, and its numbers by wording, so that a line costs the same however long the list. */
const indexes = new WeakMap<ActionList, { last: number; numbers: Map<string, number> }>();

/** Applies the action lines of one of the seat's own replies, and says what changed. */
export function amend(list: ActionList, seat: string, n: number, lines: ActionLine[]): string[] {
  if (!lines.length) return [];
  const index = indexes.get(list) ?? {
    last: [...list.keys()].reduce((a, b) => Math.max(a, b), 0),
    numbers: new Map([...list].map(([number, action]) => [wording(action?.text), number])),
  };
  indexes.set(list, index);

  const changes: string[] = [];
  const numberedFirst = lines.toSorted((a, b) => Number(a.number === undefined) - Number(b.number === undefined));
  for (const { number: given, text } of numberedFirst) {
    const alike = list.get(index.numbers.get(wording(text)) ?? -1);
    if (given === undefined && alike && wording(alike.text) === wording(text)) continue;
    const number = given ?? index.last + 1;
    const id = `${seat} ${number}`;
    const before = list.get(number);
    if (!before && text === undefined) continue;
    changes.push(text === undefined ? `${id} withdrawn` : before ? `${id} replaced` : id);
    list.set(number, text === undefined ? undefined : { id, seat, text, n });
    index.last = Math.max(index.last, number);
    index.numbers.set(wording(text), number);
  }
  return changes;
}

export const standing = (list: ActionList): Action[] =>
  [...list].sort(([a], [b]) => a - b).flatMap(([, action]) => action ?? []);

/** The action that an id means, in any letter case and with any punctuation. */
export function findAction(actions: Action[], id: string): Action | undefined {
  const exact = actions.find((action) => action.id === id);
  if (exact) return exact;
  const loose = (text: string) =>
    text.replace(/^(.*?)(?:action)?\W*(\d+)\W*$/i, (_, seat, n) => `${normalized(seat)} ${n}`);
  const alike = actions.filter((action) => loose(action.id) === loose(id.slice(0, 200)));
  return alike.length === 1 ? alike[0] : undefined;
}

/** The actions in these stages of ids. Those that are left out follow, and a seat's stand together within a stage. */
export function arrange(actions: Action[], order: string[][]): Action[][] {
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
