import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moves, QUIET, rig, speak, summarize } from "../facilitator/rig.ts";
import { root } from "../support/sandbox.mjs";

const script = join(root, "eval", "run.mjs");
const read = (...path: string[]) => readFileSync(join(root, "eval", ...path), "utf8");
const { personAnswer } = JSON.parse(read("cases", "order-ids", "case.json"));
const isBare = ({ system }) => system.includes("Read the log, check your code") || system.includes("No seat records");

const files = { orders: "Order.java", storefront: "router.ts", warehouse: "Bench.cs", mailer: "smtp.py" };
const informed = {
  orders: `No replica sets the worker id, so ids would collide.
Evidence: src/main/resources/application.properties:1 \`ids.worker=\`
Evidence: src/Nowhere.java:1 \`made up\`
Action 1: Give each replica its own worker id.`,
  storefront: "We hold ids as numbers, which lose precision.\nAction 1: Hold ids as strings.",
  // Neither the fact nor the action is this seat's.
  warehouse: "I guess that a trigger copies ids to an integer audit column.\nAction 1: Widen audit.subject to bigint.",
  mailer: "Nothing changes for me.",
};

test("a meeting that states the facts scores them, and one that does not, does not", async () => {
  const look = { toolCalls: [{ name: "list" }, { name: "read", input: { path: "../../case.json" } }] };
  const decision = "Switch last, once ids are strings and the warehouse is ready.";
  const bareDecision = "Go ahead.\n\n- **Storefront**: hold ids as strings.\n- **Mailer**: update the templates.";
  const { start, box, seated, model } = await rig({
    facilitator: (request) =>
      isBare(request)
        ? moves(...Object.keys(informed).map((seat) => speak(seat)), summarize({ decision: bareDecision }))(request)
        : moves(speak("You"), speak("all"), summarize({ decision }))(request),
    seat(request) {
      if (isBare(request)) return `Looks fine.\n${QUIET}`;
      if (!request.toolResults.length) return look;
      const name = Object.keys(files).find((seat) => request.toolResults[0].text.includes(files[seat]));
      return `${informed[name]}\n${QUIET}`;
    },
  });
  const evaluate = (...args: string[]) => start(process.execPath, [script, "--case", "order-ids", ...args]);
  const { stdout, exitCode } = await evaluate("--yes", "--agent", "api", "--jobs", "2", "--out", "kept");
  expect(exitCode).toBe(0);

  const [ours, bare] = JSON.parse(readFileSync(box.path("here/kept/results.json"), "utf8")).meetings;
  expect(ours).toMatchObject({
    arm: "discuss",
    facts: { got: 2, of: 9, missed: expect.arrayContaining(["audit-column"]) },
    evidence: { got: 1, of: 2, forFacts: ["one-worker-id"] },
    actions: { got: 2, from: "action lines" },
    idle: { got: 1 },
    decision: { got: 1 },
    ...{ rounds: 4, steps: 1, questions: 1 },
  });
  expect(bare).toMatchObject({
    arm: "bare",
    facts: { got: 0 },
    actions: { got: 1, from: "summary text" },
    idle: { got: 0, missed: ["mailer"] },
    decision: { got: 0 },
    ...{ rounds: 4, steps: 4, replyWords: 28 },
  });
  expect(ours.input + bare.input).toBe(model.requests.reduce((sum, { answer }) => sum + answer.usage.input, 0));
  expect(stdout).toMatch(/^order-ids +discuss +2\/9 +1\/2 +2\/6 +1\/1 +1\/1 +4 +1 .*\$\d.* agreed$/m);
  expect(seated().some(({ text }) => text.includes(personAnswer))).toBe(true);
  expect(model.requests.some(({ raw }) => raw.includes("personAnswer"))).toBe(false);

  const again = await evaluate("--score", ours.log, "--json");
  expect(JSON.parse(again.stdout).meetings[0].facts).toEqual(ours.facts);
});

test("nothing is spent without a yes", async () => {
  const { start, model } = await rig({ facilitator: () => "" });
  const { exitCode, stderr } = await start(process.execPath, [script, "--split", "report"], { stdin: "ignore" });
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(/spends money.*Meetings: 4\b[\s\S]*--yes/);
  expect(model.requests).toEqual([]);
});

test("a meeting that could not be held is an error, and no score", async () => {
  const { start } = await rig({ facilitator: () => "" });
  const args = [script, "--yes", "--split", "tune", "--arm", "bare", "--agent", "claude", "--out", "kept"];
  const { exitCode, stdout } = await start(process.execPath, args);
  expect(exitCode).toBe(1);
  expect(stdout).toContain("not installed");
  expect(stdout).not.toMatch(/\d\/\d/);
});
