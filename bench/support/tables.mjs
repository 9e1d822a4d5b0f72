const number = (value, digits) =>
  value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });

export const duration = (ms) =>
  ms < 1000 ? `${number(ms, Math.abs(ms) < 10 ? 1 : 0)} ms` : `${number(ms / 1000, 2)} s`;
export const kilobytes = (bytes) => `${number(bytes / 2 ** 10, 0)} KB`;
export const megabytes = (bytes) => `${number(bytes / 2 ** 20, 0)} MB`;
export const times = (ratio) => `${number(ratio, 2)} ×`;

export const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

export const verdict = (met) => (met ? "met" : "**missed**");

export const targets = (rows) => table(["Measure", "Ours", "Against", "Ratio", "Target", "Result"], rows);

/** A row of `targets`: ours as a multiple of another figure. */
export function atMost(most, measure, ours, against, other, unit = duration) {
  const ratio = ours / other;
  return [
    measure,
    unit(ours),
    `${against}: ${unit(other)}`,
    times(ratio),
    `at most ${times(most)}`,
    verdict(ratio <= most),
  ];
}

/** A row of `targets`: ours against a fixed limit. */
export const under = (limit, measure, ours, unit = duration) => [
  measure,
  unit(ours),
  "the limit",
  times(ours / limit),
  `under ${unit(limit)}`,
  verdict(ours < limit),
];
