import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { giveUp, moves, QUIET, rig, speak, status, summarize } from "../facilitator/rig.ts";
import { costing } from "../support/costing.mjs";

const MEETING = ["Require a country?", "../ui", "../api"];
const agreeing = moves(speak("all"), summarize());
const atADollar = (script) => (request) => costing(1, request, script(request));

describe.each([
  ["api", []],
  ["claude", ["claude"]],
])("a facilitator of ours on %s, at a dollar a request,", (_, packages) => {
  test("stops at the grant, and the meeting gets its summary", async () => {
    const { run, model } = await rig({ facilitator: atADollar(() => status()), packages });
    const result = await run("Require a country?", "../ui", "--dollars", "3");
    expect(result).toMatchObject({ code: 3, outcome: "Closed without agreement", dollars: { spent: 4, granted: 3 } });
    expect(model.requests).toHaveLength(4);
  });
});

test("the facilitator and the seats spend one grant, and its last call may be the summary", async () => {
  const facilitator = ({ toolResults }) => (toolResults[0]?.text.includes("are spent") ? giveUp : speak("all"));
  const seat = atADollar(() => ({ text: "More to say." }));
  const { run, model } = await rig({ facilitator: atADollar(facilitator), seat });
  expect(await run(...MEETING)).toMatchObject({ code: 3, decision: "Do it.", rounds: 4, dollars: { spent: 7 } });
  expect(model.requests).toHaveLength(7);
});

test("--rounds scales the dollars up and never down, and --dollars or the config sets them", async () => {
  const { run, box } = await rig({ facilitator: agreeing });
  const granted = async (...args) => (await run(...MEETING, ...args)).dollars.granted;
  const options = [
    ["--rounds", "18"],
    ["--rounds", "3"],
    ["--rounds", "18", "--dollars", "2.50"],
    ["--dollars", "$20"],
  ];
  expect(await Promise.all(options.map((args) => granted(...args)))).toEqual([10, 5, 2.5, 20]);
  box.write({ "home/.config/discuss/config.json": '{"dollars": 8}' });
  expect(await granted("--rounds", "18")).toBe(16);
});

test("the terminal shows dollars spent and allowed, and asks for more", async () => {
  const seat = atADollar(() => ({ text: QUIET }));
  const facilitator = (request) => costing(0, request, moves(speak("all"), speak("all"), summarize())(request));
  const person = (await rig({ facilitator, seat })).terminal([...MEETING, "--dollars", "2"]);
  await expect.poll(person.screen).toMatch(/up to 9 rounds and \$2\.[\s\S]*Allow 9 more rounds and \$5\?/);
  await expect.poll(person.screen).toContain("$2 of $2");
  person.type("y\r");
  expect((await person.ended).exitCode).toBe(0);
});

describe("discuss stop", () => {
  const hangsOnce = () => {
    let requests = 0;
    return () => (requests++ ? QUIET : { hang: true });
  };
  const facilitator = moves(speak("ui"), speak("ui"), summarize());

  test("ends a run that nobody watches, with no further request", async () => {
    const { run, discuss, model, seated, log } = await rig({ facilitator, seat: hangsOnce() });
    const result = run("Require a country?", "../ui");
    await expect.poll(() => seated().length).toBe(1);
    await discuss("stop");
    expect(await result).toMatchObject({ status: "interrupted" });
    expect(model.requests).toHaveLength(2);
    expect(log()).toContain("ui stopped");
  });

  test("holds a run in a terminal until the person speaks", async () => {
    const { terminal, discuss, model, seated } = await rig({ facilitator, seat: hangsOnce() });
    const person = terminal(["Require a country?", "../ui"]);
    await expect.poll(() => seated().length).toBe(1);
    await discuss("stop");
    await expect.poll(person.screen).toContain("Approve?");
    expect(model.requests).toHaveLength(2);
    person.type("Keep it short.\r");
    expect((await person.ended).exitCode).toBe(0);
    expect(seated()[1].text).toContain("Keep it short.");
  });
});

test("a run whose log is deleted in mid-turn puts it back and finishes", async () => {
  const seat = () => {
    for (const path of logs()) rmSync(path);
    return QUIET;
  };
  const { run, logs, log } = await rig({ facilitator: agreeing, seat });
  expect(await run("Require a country?", "../ui")).toMatchObject({ code: 0 });
  expect(log()).toMatch(/What do you say\?[\s\S]*\[Summary\]/);
});
