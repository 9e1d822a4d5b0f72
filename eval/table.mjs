import { CRITERIA } from "./verdict.mjs";

const sum = (rows, pick) => rows.reduce((total, row) => total + pick(row), 0);
const mean = (rows, pick) => String(Number((sum(rows, pick) / rows.length).toFixed(1)));

function cost(rows) {
  const isPriced = rows.every(({ usage }) => usage?.cost !== undefined && !usage.partlyPriced);
  return isPriced ? `$${sum(rows, ({ usage }) => usage.cost).toFixed(2)}` : "?";
}

const columns = {
  facts: (rows) => `${sum(rows, ({ facts }) => facts.got)}/${sum(rows, ({ facts }) => facts.of)}`,
  ...Object.fromEntries(CRITERIA.map((name) => [name, (rows) => mean(rows, ({ ranks }) => ranks[name])])),
  cost,
  steps: (rows) => mean(rows, ({ steps }) => steps),
  seconds: (rows) => mean(rows, ({ seconds }) => seconds),
  words: (rows) => mean(rows, ({ words }) => words),
};
const cells = (rows) => Object.values(columns).map((cell) => cell(rows));

function aligned(lines) {
  const widths = lines[0].map((_, i) => Math.max(...lines.map((line) => line[i].length)));
  const pad = (cell, i) => (i < 2 ? cell.padEnd(widths[i]) : cell.padStart(widths[i]));
  return lines.map((line) => line.map(pad).join("  "));
}

/** A line for each judged plan, each arm's line over them all, and then what went wrong. */
export function table(samples) {
  const judged = samples.filter(({ error }) => !error);
  const rows = judged.flatMap((sample) => sample.plans.map((plan) => ({ case: sample.case, ...plan })));
  const lines = rows.map((row) => [row.case, row.arm, ...cells([row])]);
  if (judged.length > 1) {
    for (const { arm } of judged[0].plans) lines.push(["all", arm, ...cells(rows.filter((row) => row.arm === arm))]);
  }

  const errors = samples.filter(({ error }) => error).map((sample) => `${sample.case}: ${sample.error}`);
  if (judged.length === 0) return errors.join("\n");
  const judging = `Judging cost ${cost(judged.map(({ judge }) => judge))} more.`;
  return [...aligned([["case", "arm", ...Object.keys(columns)], ...lines]), "", judging, ...errors].join("\n");
}
