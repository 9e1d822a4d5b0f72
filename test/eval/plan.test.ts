import { expect, test } from "vitest";
import { planOf } from "../../eval/plan.mjs";
import { table } from "../../eval/table.mjs";
import { CRITERIA, readVerdict, shuffledUnderLetters } from "../../eval/verdict.mjs";

const ranked = (rank) => Object.fromEntries(CRITERIA.map((name) => [name, rank]));

test("a meeting's plan is its summary and the notes under its actions", () => {
  const plain = { id: "ui-1", text: "Send it." };
  const noted = { id: "api-1", text: "Take it.", notes: ["In rules.ts.", "Done when: it is taken."] };
  expect(planOf({ summary: "Do it.", actions: [plain] })).toBe("Do it.");
  expect(planOf({ summary: "Do it.", actions: [plain, noted] })).toBe(
    "Do it.\n\n## Notes on the actions\n\n**api-1**: Take it.\n- In rules.ts.\n- Done when: it is taken.",
  );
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
