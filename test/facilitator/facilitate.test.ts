import { existsSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { IDLE_REQUESTS } from "../../src/facilitator/limits.ts";
import { giveUp, moves, QUIET, rig, speak, status, summarize } from "./rig.ts";

describe.each([
  { agent: "api", packages: [] },
  { agent: "claude", packages: ["claude"] },
])("a facilitator on $agent", ({ agent, packages }) => {
  const args = ["Require a country?", "../ui", "../api", "--agent", "api", "--facilitator", agent];

  test("has the three verbs and no files, and its spending is in the summary", async () => {
    const usage = { input: 1000, output: 100 };
    const read = { toolCalls: [{ name: "Read", input: { file_path: "../ui/form.ts" } }] };
    const script = moves(read, speak("all"), summarize({ order: [["api 1"], ["ui 1"]] }));
    const { run, chaired, box, log } = await rig({
      packages,
      facilitator: (request) => ({ ...script(request), usage }),
      seat: () => ({ text: `Action 1: Do my part.\n${QUIET}`, usage: { input: 10, output: 1 } }),
    });
    box.write({ "here/CLAUDE.md": "PROJECT-NOTES", "home/.claude/CLAUDE.md": "USER-NOTES" });
    const result = await run(...args);

    expect(result).toMatchObject({ code: 0, status: "agreed", decision: "Do it.", rounds: 2 });
    expect(result.actions.map(({ id, stage }) => `${stage} ${id}`)).toEqual(["1 api 1", "2 ui 1"]);
    // No request follows the summary.
    expect(chaired()).toHaveLength(3);
    expect(chaired()[0].tools.toSorted()).toEqual(["speak", "status", "summarize"]);
    expect(chaired()[1].toolResults[0].isError).toBe(true);
    expect(chaired()[2].raw).not.toMatch(/PROJECT-NOTES|USER-NOTES|'UK'/);
    expect(result.facilitatorUsage).toMatchObject({ input: 3000, output: 300 });
    expect(result.usage).toMatchObject({ input: 3020, output: 302 });
    expect(result.usage.cost).toBeGreaterThan(result.facilitatorUsage.cost);
    expect(result.summary).toContain("3020 tokens in and 302 out");
    expect(log()).not.toContain("a further");
  });

  test("is capped when it calls without end, and code closes the meeting", async () => {
    const { run, chaired } = await rig({ packages, facilitator: moves(speak("all"), status()) });
    const result = await run(...args);

    // Every seat is quiet, and still nothing was agreed.
    expect(result).toMatchObject({ code: 5, outcome: "Closed without agreement", rounds: 2 });
    expect(result.summary).toContain("brought nothing new");
    expect(chaired()).toHaveLength(1 + IDLE_REQUESTS);
    expect(chaired().at(-1).toolResults[0].text).toContain("Call summarize now");
  });

  test("with a refused key leaves a summary that names the cause", async () => {
    const { run } = await rig({ packages, facilitator: () => ({ status: 401, text: "invalid x-api-key" }) });
    const result = await run(...args);
    expect(result).toMatchObject({ code: 5, outcome: "Closed without agreement", rounds: 0 });
    expect(result.summary).toContain("ANTHROPIC_API_KEY");
  });
});

test("the facilitator can neither open a meeting nor name another", async () => {
  const other = { topic: "Something else", seats: ["../secret"], meeting: "other.md" };
  const { run, logs, box, chaired, seated } = await rig({
    facilitator: moves(status(other), speak("all", "Well?", other), summarize(other)),
  });
  box.write({ "secret/a.txt": "" });
  expect(await run("Require a country?", "../ui")).toMatchObject({ code: 0, seats: ["ui"] });
  expect(logs()).toHaveLength(1);
  expect(seated()).toHaveLength(1);
  expect(chaired()[1].toolResults[0].text).toContain("Require a country?");
  expect(Object.keys(chaired()[0].body.tools[0].input_schema.properties)).toEqual(["to", "ask"]);
});

test("a facilitator that only talks is reminded, and then code closes the meeting", async () => {
  const { run, chaired } = await rig({ facilitator: () => "I think that we are done." });
  const result = await run("Require a country?", "../ui");
  expect(result).toMatchObject({ code: 5, outcome: "Closed without agreement", unresolved: ["Require a country?"] });
  expect(result.summary).toContain("I think that we are done.");
  expect(chaired()).toHaveLength(3);
});

test("a reminder is enough for one that stopped early", async () => {
  const { run } = await rig({ facilitator: moves(speak("all"), "Done.", summarize()) });
  expect(await run("Require a country?", "../ui")).toMatchObject({ code: 0 });
});

test("a standing answer cannot be asked for without end", async () => {
  const { run, chaired } = await rig({ facilitator: moves(speak("You")) });
  expect(await run("Require a country?", "../ui", "--answer", "Yes.")).toMatchObject({ code: 5 });
  expect(chaired()).toHaveLength(IDLE_REQUESTS);
});

test("a seat that cannot start is reported before the facilitator costs anything", async () => {
  const { run, model, box } = await rig({ facilitator: moves(giveUp) });
  box.write({ "here/.discuss/seats/ui.md": "---\nagent: codex\n---\nYou know the UI." });
  const result = await run("Require a country?");
  expect(result).toMatchObject({ code: 1, status: "error" });
  expect(result.error).toMatch(/ui cannot start.*codex/);
  expect(result.error).not.toContain("Tell the person");
  expect(model.requests).toEqual([]);
  expect(existsSync(box.path("here/.discuss/meetings"))).toBe(false);
});

test("a facilitator that never answers is given the time of one turn", async () => {
  const { run, box } = await rig({ facilitator: moves({ hang: true }) });
  box.write({ "home/.config/discuss/config.json": '{"turnSeconds": 1}' });
  const result = await run("Require a country?", "../ui");
  expect(result.code).toBe(5);
  expect(result.summary).toContain("silent for as long as a turn may take");
});

test("an empty answer from the model does not end the meeting", async () => {
  const answers = [speak("all"), "", summarize()];
  const { run } = await rig({ facilitator: () => answers.shift() });
  expect(await run("Require a country?", "../ui")).toMatchObject({ code: 0 });
});
