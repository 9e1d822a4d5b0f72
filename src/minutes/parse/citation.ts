import { digest } from "../../base/text.ts";
import type { Verdict } from "../../log/entry.ts";

export interface Citation {
  path: string;
  line?: number;
  endLine?: number;
  quote: string;
}

export const keyOf = ({ path, line, quote }: Citation): string => digest(`${path}:${line} ${quote}`);

/** Each citation with the verdict that its entry recorded. A line that was edited since has none. */
export function withVerdicts(citations: Citation[], recorded?: Verdict[]): (Citation & { verdict?: Verdict })[] {
  const verdicts = new Map(recorded?.map((verdict) => [verdict.of, verdict]));
  return citations.map((citation) => ({ ...citation, verdict: verdicts.get(keyOf(citation)) }));
}

export const placeOf = ({ path, line }: Pick<Citation, "path" | "line">): string => (line ? `${path}:${line}` : path);
