/** Compared by their first characters only, so that a comparison has a fixed cost. */
const REACH = 300;

/** The letters and digits alone. */
export const normalized = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");

function triples(text: string): Set<string> {
  const letters = normalized(text.slice(0, REACH));
  return new Set(Array.from({ length: Math.max(1, letters.length - 2) }, (_, i) => letters.slice(i, i + 3)));
}

/** The candidate that has most of the text in it, if one has at least half. It works in any script. */
export const mostHolding = <T>(text: string, candidates: T[], textOf: (candidate: T) => string): T | undefined =>
  best(text, candidates, textOf, (own) => own);

/** The candidate that says most nearly the same as the text, and not much more, if any does. */
export const mostAlike = <T>(text: string, candidates: T[], textOf: (candidate: T) => string): T | undefined =>
  best(text, candidates, textOf, Math.max);

/** `outOf` gives the number that the shared triples are a share of, from the text's count and the candidate's. */
function best<T>(
  text: string,
  candidates: T[],
  textOf: (candidate: T) => string,
  outOf: (own: number, other: number) => number,
) {
  if (!candidates.length) return undefined;
  const own = [...triples(text)];
  const scored = candidates.map((candidate) => {
    const other = triples(textOf(candidate));
    return { candidate, score: own.filter((triple) => other.has(triple)).length / outOf(own.length, other.size) };
  });
  return scored.filter(({ score }) => score >= 0.5).sort((a, b) => b.score - a.score)[0]?.candidate;
}
