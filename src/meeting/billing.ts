import type { StandIn } from "../stand-ins/stand-in.ts";

/** Which models run and who pays for them, as the person is told at the start. */
export interface Billing {
  /** One line, or none where no driver says. */
  lines: string[];
  estimate?: true;
}

export function billingOf(runners: { name: string; about?: StandIn["about"] }[]): Billing {
  const names = new Map<string, string[]>();
  for (const { name, about } of runners) if (about) names.set(about.text, [...(names.get(about.text) ?? []), name]);
  const parts = [...names].map(([text, each]) => (names.size > 1 ? `${text} (${each.join(", ")})` : text));
  return {
    lines: parts.length ? [`Running on: ${parts.join("; ").replace(/\.$/, "")}.`] : [],
    estimate: runners.find(({ about }) => about?.estimate)?.about?.estimate,
  };
}
