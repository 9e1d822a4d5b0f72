import { expect, test } from "vitest";
import { planOf } from "../../eval/plan.mjs";
import { table } from "../../eval/table.mjs";
import { CRITERIA, readVerdict, shuffledUnderLetters } from "../../eval/verdict.mjs";

const ranked = (rank) => Object.fromEntries(CRITERIA.map((name) => [name, rank]));

test("a meeting's plan is its printed summary, without the question and the findings", () => {
  const plan = "## Decision\n\nDo it.\n\n## Who does what\n\n- [ ] **api 1**: Take it.\n  - In rules.ts.";
  expect(planOf(`# Why?\n\n**Agreed**\n\n${plan}\n\n## Findings\n\n- **api**: It is late.`)).toBe(plan);
  expect(planOf(`# Why?\n\n${plan}\n`)).toBe(plan);
});

test("plans come in every order", () => {
  const orders = Array.from({ length: 500 }, () => Object.values(shuffledUnderLetters(["x", "y", "z"])).join(""));
  expect([...new Set(orders)].sort()).toEqual(["xyz", "xzy", "yxz", "yzx", "zxy", "zyx"]);
});

test("a verdict must rank each plan once, and use the three scores", () => {
  const read = (verdict) => () => readVerdict(verdict, { facts: [{ id: "f" }] }, ["A", "B"]);
  expect(read(null)).toThrow("ranks.decision must list each of A, B once.");
  expect(read({ ranks: { ...ranked(["A", "B"]), size: ["A", "A"] } })).toThrow("ranks.size");
  expect(read({ ranks: ranked(["B", "A"]), facts: { A: { f: 1 }, B: { f: 2 } } })).toThrow("facts.B");
});

test("a cost that is only partly known is not shown as a sum", () => {
  const sample = (usage) => ({
    case: "shop",
    plans: [{ arm: "plain", facts: { got: 1, of: 2 }, ranks: ranked(1), steps: 1, seconds: 1, words: 1, usage }],
    judge: { usage },
  });
  const text = table([sample({ cost: 0.5 }), sample({ cost: 0.25, partlyPriced: true })]);
  expect(text).toMatch(/^shop .* \$0\.50 /m);
  expect(text).toMatch(/^all +plain +2\/4 .* \? /m);
});
