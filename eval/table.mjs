const sum = (rows, pick) => rows.reduce((total, row) => total + pick(row), 0);

const ratio = (key) => (rows) => `${sum(rows, (row) => row[key].got)}/${sum(rows, (row) => row[key].of)}`;
/** A figure that some meeting did not report has no total. */
const total =
  (key, format = String) =>
  (rows) =>
    rows.some((row) => row[key] === undefined) ? "?" : format(sum(rows, (row) => row[key]));

const columns = {
  facts: ratio("facts"),
  evidence: ratio("evidence"),
  actions: ratio("actions"),
  idle: ratio("idle"),
  decision: ratio("decision"),
  rounds: total("rounds"),
  steps: total("steps"),
  words: total("replyWords"),
  "tokens in": total("input"),
  out: total("output"),
  cost: total("cost", (dollars) => `$${dollars.toFixed(3)}`),
};

const cells = (rows) => Object.values(columns).map((cell) => (rows[0]?.facts ? cell(rows) : "-"));

/** A line for each meeting, and each arm's totals over the cases that every arm finished. */
export function table(rows) {
  const unfinished = new Set(rows.flatMap((row) => (row.error || row.status === "interrupted" ? row.case : [])));
  const finished = rows.filter((row) => !unfinished.has(row.case));
  const cases = new Set(finished.map((row) => row.case)).size;
  const arms = cases > 1 ? [...new Set(finished.map(({ arm }) => arm))] : [];
  const lines = [
    ["case", "arm", ...Object.keys(columns), "status"],
    ...rows.map((row) => [row.case, row.arm, ...cells([row]), row.status]),
    ...arms.map((arm) => [`${cases} cases`, arm, ...cells(finished.filter((row) => row.arm === arm)), ""]),
  ];
  const widths = lines[0].map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  const pad = (cell, i) => (i < 2 || i === widths.length - 1 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  const notes = rows.flatMap((row) =>
    [row.error, row.facts?.missed.length && `missed ${row.facts.missed.join(", ")}`].flatMap((note) =>
      note ? `${row.case}, ${row.arm}: ${note}` : [],
    ),
  );
  return [...lines.map((line) => line.map(pad).join("  ").trimEnd()), "", ...notes].join("\n").trimEnd();
}
