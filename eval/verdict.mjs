// What a judge is shown, and how its verdict is read.
import { randomInt } from "node:crypto";

export const CRITERIA = ["decision", "tasks", "contract", "size", "overall"];
const SCORES = [0, 0.5, 1];

/** Gives the items letters in random order: `{ A: item, B: item }`. */
export function shuffledUnderLetters(items) {
  const left = [...items];
  const lettered = items.map((_, i) => [String.fromCharCode(65 + i), left.splice(randomInt(left.length), 1)[0]]);
  return Object.fromEntries(lettered);
}

/** The question, the facts and the plans, with nothing about who wrote which. */
export function packetOf({ question, facts }, lettered) {
  const key = facts.map(({ id, seat, fact }) => `- ${id} (${seat}): ${fact}`).join("\n");
  const plans = Object.entries(lettered).map(([letter, { plan }]) => `<plan letter="${letter}">\n${plan}\n</plan>`);
  return [`<question>\n${question}\n</question>`, `<facts>\n${key}\n</facts>`, ...plans].join("\n\n");
}

/** Each letter's facts and ranks. Where the verdict is not whole, it throws what the judge must mend. */
export function readVerdict(verdict, { facts }, letters) {
  for (const criterion of CRITERIA) {
    const order = verdict?.ranks?.[criterion];
    const isWhole = Array.isArray(order) && order.toSorted().join() === letters.toSorted().join();
    if (!isWhole) throw new Error(`ranks.${criterion} must list each of ${letters.join(", ")} once.`);
  }

  const judged = letters.map((letter) => {
    const scores = Object.fromEntries(facts.map(({ id }) => [id, verdict.facts?.[letter]?.[id]]));
    const unscored = Object.keys(scores).filter((id) => !SCORES.includes(scores[id]));
    if (unscored.length) throw new Error(`facts.${letter} needs 0, 0.5 or 1 for: ${unscored.join(", ")}.`);
    const got = Object.values(scores).reduce((sum, score) => sum + score, 0);
    const ranks = Object.fromEntries(CRITERIA.map((name) => [name, verdict.ranks[name].indexOf(letter) + 1]));
    return [letter, { facts: { got, of: facts.length, scores }, ranks }];
  });
  return Object.fromEntries(judged);
}
