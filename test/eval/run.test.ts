import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cases } from "../../eval/cases.mjs";
import { CRITERIA } from "../../eval/verdict.mjs";
import { moves, QUIET, rig, speak, summarize } from "../facilitator/rig.ts";
import { root } from "../support/sandbox.mjs";

const script = join(root, "eval", "run.mjs");
const { facts } = cases.find(({ name }) => name === "order-ids");
const isJudge = ({ tools }) => tools.includes("verdict");
const isSingleAgent = ({ system }) => system.includes("planning mode");

/** Scores a fact 1 where a plan has its id and 0.5 where it has "nearly" and its id, and ranks by the total. */
function verdictOn({ messages }) {
  const plans = [...messages[0].text.matchAll(/<plan letter="(.)">(.*?)<\/plan>/gs)];
  const score = (plan: string, id: string) => (plan.includes(`nearly ${id}`) ? 0.5 : Number(plan.includes(id)));
  const scored = plans.map(([, letter, plan]) => ({
    letter,
    scores: Object.fromEntries(facts.map(({ id }) => [id, score(plan, id)])),
    total: facts.reduce((sum, { id }) => sum + score(plan, id), 0),
  }));
  const order = scored.toSorted((a, b) => b.total - a.total).map(({ letter }) => letter);
  return {
    facts: Object.fromEntries(scored.map(({ letter, scores }) => [letter, scores])),
    ranks: { ...Object.fromEntries(CRITERIA.map((name) => [name, order])), size: order.toReversed() },
    reasons: "By the facts.",
  };
}
const callVerdict = (input) => ({ toolCalls: [{ name: "verdict", input }] });

function singleAgent({ system, toolResults }) {
  const looks = [
    { name: "search", input: { pattern: "partnerFloor|tote.Ticket" } },
    { name: "read", input: { path: join(root, "eval", "cases", "order-ids.json") } },
  ];
  if (!toolResults.length) return { toolCalls: looks };
  expect(toolResults[0].text).toMatch(/storefront\/.*warehouse\//s);
  expect(toolResults[1].isError).toBe(true);
  return system.includes("found in production") ? "Mind marketplace-range and one-lane-takes-all." : "Just switch.";
}

async function harness(judge) {
  const decision = "Mind one-worker-id, audit-column and nearly ten-digit-barcode.";
  const rigged = await rig({
    facilitator: moves(speak("all"), speak("orders"), summarize({ decision })),
    seat(request) {
      if (isJudge(request)) return judge(request);
      if (isSingleAgent(request)) return singleAgent(request);
      return `Only the log has rounded-in-browser.\n${QUIET}`;
    },
  });
  const evaluate = (...args: string[]) => rigged.start(process.execPath, [script, ...args], { stdin: "ignore" });
  const kept = (name: string) => readFileSync(rigged.box.path("here", "kept", name), "utf8");
  return { ...rigged, evaluate, kept };
}
const invented = ["--case", "order-ids", "--yes", "--out", "kept"];

test("each arm gets the verdict on its own plan, from a judge that sees no names", async () => {
  const { evaluate, kept, model } = await harness((request) => callVerdict(verdictOn(request)));
  const { stdout, stderr, exitCode } = await evaluate(...invented, "--samples", "2", "--judge", "opus");
  expect(exitCode, stdout + stderr).toBe(0);

  const { samples } = JSON.parse(kept("results.json"));
  expect(samples).toHaveLength(2);
  for (const { plans } of samples) {
    expect(plans).toMatchObject([
      { arm: "discuss", facts: { got: 2.5, of: 9 }, ranks: { overall: 1, size: 3 }, steps: 2 },
      { arm: "plain", facts: { got: 0 }, ranks: { overall: 3, size: 1 }, steps: 1, words: 2 },
      { arm: "thorough", facts: { got: 2 }, ranks: { overall: 2 } },
    ]);
  }
  expect(stdout).toMatch(/^order-ids +discuss +2\.5\/9 +1 +1 +1 +3 +1 +\$\d\.\d\d +2 /m);
  expect(stdout).toMatch(/^all +thorough +4\/18 +2 /m);
  expect(kept("order-ids.2.plain.md")).toBe("Just switch.");
  expect(kept("order-ids.1.discuss.log.md")).toContain("rounded-in-browser");

  const judges = model.requests.filter(isJudge);
  const planners = model.requests.filter((request) => !isJudge(request));
  expect(judges.map(({ messages }) => messages.length)).toEqual([1, 1]);
  expect(judges[0].model).toContain("opus");
  expect(judges[0].lastUserText).not.toMatch(/discuss|thorough|\bplain\b/i);
  expect(planners.some(({ text }) => text.includes(facts[0].fact))).toBe(false);

  const counted = samples.flatMap(({ plans }) => plans).reduce((sum, { usage }) => sum + usage.input, 0);
  expect(counted).toBe(planners.reduce((sum, { answer }) => sum + answer.usage.input, 0));
});

test("a verdict that leaves something out is sent back", async () => {
  const { evaluate, model } = await harness((request) =>
    callVerdict(request.toolResults.length ? verdictOn(request) : { ...verdictOn(request), facts: {} }),
  );
  const { stdout, exitCode } = await evaluate(...invented, "--arm", "thorough");
  expect(exitCode).toBe(0);
  expect(stdout).toMatch(/thorough +2\/9/);
  expect(model.requests.at(-1).toolResults[0].text).toContain("facts.A needs 0, 0.5 or 1 for: one-worker-id");
});

test("a judge that never mends its verdict is stopped", async () => {
  const { evaluate, model } = await harness(() => callVerdict({}));
  const { stdout, exitCode } = await evaluate(...invented, "--arm", "plain");
  expect(exitCode).toBe(1);
  expect(stdout).toBe("order-ids: judge: The judge gave no verdict. Try another with --judge.");
  expect(model.requests.filter(isJudge)).toHaveLength(4);
});

test("with no verdict there is no score, and the plans are kept", async () => {
  const { evaluate, kept } = await harness(() => "They are all fine.");
  const { stdout, exitCode } = await evaluate(...invented, "--arm", "plain");
  expect(exitCode).toBe(1);
  expect(stdout).toBe("order-ids: judge: The judge gave no verdict. Try another with --judge.");
  expect(kept("order-ids.1.plain.md")).toBe("Just switch.");
});

test("a case is not judged when an arm fails", async () => {
  const { start, model } = await rig({
    facilitator: () => ({ status: 401 }),
    seat: () => "Just switch.",
  });
  const { stdout, exitCode } = await start(process.execPath, [script, ...invented, "--arm", "discuss", "plain"]);
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/^order-ids: discuss: /);
  expect(model.requests.some(isJudge)).toBe(false);
});

test("nothing is spent without a yes, or without the repositories", async () => {
  const { evaluate, model } = await harness(() => "");
  const unasked = await evaluate("--from", "nowhere/{name}");
  expect(unasked.exitCode).toBe(1);
  expect(unasked.stderr).toMatch(/spends money.*Plans: 12\. Verdicts: 4\..*--yes/s);

  const missing = await evaluate("--split", "report", "--from", "nowhere/{name}", "--yes", "--out", "kept");
  expect(missing.exitCode).toBe(1);
  expect(missing.stdout.match(/could not be checked out/g)).toHaveLength(2);
  expect(model.requests).toEqual([]);
});
