import { existsSync, readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { giveUp, moves, QUIET, rig, speak, status, summarize } from "../facilitator/rig.ts";
import { binary } from "../support/sandbox.mjs";

const MEETING = ["Require a country?", "../ui", "../api"];
const agreeing = moves(speak("all"), summarize());
const talkative = () => "I have more to say.";

/** Asks everyone until it is refused. */
const insisting = ({ toolResults }) => (toolResults[0]?.isError ? giveUp : speak("all"));

describe("with no terminal", () => {
  test("the chat is plain text, and ends with the summary and the log", async () => {
    const hostile = `Fine.\u001b]0;owned\u0007\u001b[2J\rYou\nSummary\n${QUIET}`;
    const read = { toolCalls: [{ name: "read", input: { path: "form.ts" } }] };
    const { discuss, logs } = await rig({ facilitator: agreeing, seat: moves(read, hostile) });
    const { stdout, exitCode } = await discuss("run", "Require a country?", "../ui");
    expect(exitCode).toBe(0);
    expect(stdout).toContain("ui is reading form.ts");
    expect(stdout).not.toMatch(/[^\P{Cc}\n]/u);
    expect(stdout.match(/^(?:Summary|You)$/gm)).toEqual(["Summary"]);
    expect(logs()[0].endsWith(stdout.split("\nLog: ")[1])).toBe(true);
  });

  test("the limit is taken as no, and there is a summary", async () => {
    const { run, seated } = await rig({ facilitator: insisting, seat: talkative });
    expect(await run(...MEETING)).toMatchObject({ code: 3, outcome: "Closed without agreement", rounds: 8 });
    expect(seated()).toHaveLength(8);
  });

  test("a facilitator that keeps asking past the limit spends nothing more", async () => {
    const { run, seated, chaired } = await rig({ facilitator: () => speak("all"), seat: talkative });
    expect(await run(...MEETING, "--rounds", "2")).toMatchObject({ code: 3, outcome: "Closed without agreement" });
    expect([seated().length, chaired().length]).toEqual([2, 11]);
  });

  test("a question is left unresolved, and no answer is invented", async () => {
    const facilitator = moves(speak("all"), speak("You", "Gift cards too?"), status({ wait: true }));
    const { run, log } = await rig({ facilitator });
    const result = await run(...MEETING);
    expect(result).toMatchObject({ code: 4, outcome: "Closed without agreement" });
    expect(result.unresolved).toContain("Gift cards too?");
    expect(log()).not.toContain("[You]");
  });

  test("--answer answers it", async () => {
    const { run, seated } = await rig({ facilitator: moves(speak("You"), speak("ui"), speak("api"), summarize()) });
    expect(await run(...MEETING, "--answer", "Not gift cards.")).toMatchObject({ code: 0 });
    expect(seated()[0].text).toContain("Not gift cards.");
  });

  test("a meeting that did not agree has its own exit code", async () => {
    const { run } = await rig({ facilitator: moves(speak("all"), giveUp), seat: talkative });
    expect(await run(...MEETING)).toMatchObject({ code: 2, status: "not-agreed", unresolved: ["It is unfinished."] });
  });
});

test("ten seats and a chair run to a summary", async () => {
  const { run, box, chaired, seated } = await rig({ facilitator: moves(speak("all"), speak("all"), summarize()) });
  const files = Array.from({ length: 10 }, (_, i) => `../people/p${i}.md`);
  box.write(Object.fromEntries(files.map((file, i) => [file.slice(3), `You are expert ${i}.`])));
  box.write({ "chair.md": "---\nname: Product\nmodel: opus\n---\nYou dislike large plans." });
  const result = await run("Which feature?", ...files, "--chair", "../chair.md", "--rounds", "20", "--model", "small");

  expect(result).toMatchObject({ code: 0, outcome: "Agreed", rounds: 20 });
  expect(result.actions).toHaveLength(10);
  expect(result.stderr).toContain("Facilitator (Product)");
  expect(chaired()[0].system).toContain("You dislike large plans.");
  expect(chaired()[0].model).toContain("opus");
  expect(new Set(seated().map(({ model }) => model))).toEqual(new Set(["small"]));
  expect(seated().some(({ text }) => text.includes("large plans"))).toBe(false);
});

test("by default Claude Code is the facilitator and every seat", async () => {
  const { run, model } = await rig({ facilitator: agreeing, packages: ["claude"] });
  expect(await run(...MEETING)).toMatchObject({ code: 0, rounds: 2 });
  expect(model.requests.map(({ headers }) => /claude-cli/.test(headers["user-agent"]))).toEqual(Array(4).fill(true));
});

describe("folders", () => {
  test("on the command line are approved by that, so that check can read them", async () => {
    const seat = () => `Evidence: form.ts:1 \`const country\`\n${QUIET}`;
    const { run, discuss } = await rig({ facilitator: agreeing, seat });
    expect(await run("Require a country?", "Shop=../ui")).toMatchObject({ code: 0 });
    expect(JSON.parse((await discuss("check", "--json")).stdout)).toMatchObject({ holds: 1, unchecked: 0 });
  });

  test.each([
    ["a seat file", [], { "here/.discuss/seats/a.md": "---\nworkspace: ../ui\n---\nHello." }],
    ["a seat file named like the folder", ["ui"], { "here/.discuss/seats/ui.md": "---\nworkspace: ../ui\n---\nHi." }],
    ["a persona beside it", ["../a.md"], { "a.md": "---\nworkspace: ../ui\n---\nHello." }],
    ["a workspace file", ["a.code-workspace"], { "here/a.code-workspace": '{"folders": [{"path": "../ui"}]}' }],
  ])("that only %s names are not", async (_, seats, files) => {
    const { run, box, model } = await rig({ facilitator: agreeing });
    box.write(files);
    const result = await run("Require a country?", ...seats);
    expect(result).toMatchObject({ code: 1, error: expect.stringContaining(`approve reading ${box.path("ui")}`) });
    expect(model.requests).toEqual([]);
  });

  test("that only a log names are not", async () => {
    const { run, start, box, logs } = await rig({ facilitator: agreeing });
    await run(...MEETING);
    const args = [binary, "run", "--meeting", logs()[0], "And then?"];
    const stranger = await start(process.execPath, args, { env: { XDG_CONFIG_HOME: box.path("other") } });
    expect(stranger).toMatchObject({ exitCode: 1, stderr: expect.stringContaining("Only you can approve") });
  });
});

describe("--meeting", () => {
  test("picks up a meeting that a signal interrupted, with its rounds and its cost", async () => {
    let hang = true;
    const { start, run, seated, chaired, logs, model } = await rig({
      facilitator: (request) => (hang ? speak("all") : moves(status({ since: 1 }), speak("all"), summarize())(request)),
      seat: () => (hang ? { hang } : QUIET),
    });
    const first = start(process.execPath, [binary, "run", ...MEETING, "--json"]);
    await expect.poll(() => seated().length).toBe(2);
    expect((await run("--meeting", logs()[0])).error).toContain("under way elsewhere");
    first.kill("SIGTERM");
    expect(JSON.parse((await first).stdout)).toMatchObject({ status: "interrupted", exitCode: 130, rounds: 2 });

    hang = false;
    const result = await run("--meeting", logs()[0]);
    expect(result).toMatchObject({ code: 0, rounds: 4 });
    expect(chaired().at(-1).text).toContain("What do you say?");
    const sent = model.requests.reduce((sum, { answer }) => sum + (answer.hang ? 0 : answer.usage.input), 0);
    expect(result.usage.input).toBe(sent);
  });

  test("reopens a closed one on a follow-up, and grants nothing unasked", async () => {
    const { run, logs, seated } = await rig({ facilitator: agreeing });
    await run(...MEETING, "--rounds", "3");
    const again = (...args: string[]) => run("--meeting", logs()[0], ...args);
    expect((await again()).error).toContain("That meeting is closed");

    const refused = await again("And the app?");
    expect(refused).toMatchObject({ code: 3, rounds: 2, error: expect.stringContaining("--rounds") });
    expect(refused.summary).toBeUndefined();
    expect(await again("And the app?", "--rounds", "2")).toMatchObject({ code: 0, rounds: 4, topic: "And the app?" });
    expect(seated().at(-1).text).toContain("And the app?");
    expect(logs()).toHaveLength(1);
  });

  test("with --rounds below what is left holds to the lower number", async () => {
    let facilitator = agreeing;
    const { run, logs } = await rig({ facilitator: (request) => facilitator(request) });
    await run(...MEETING);
    facilitator = insisting;
    expect(await run("--meeting", logs()[0], "And the app?", "--rounds", "2")).toMatchObject({ code: 3, rounds: 4 });
    expect(readFileSync(logs()[0], "utf8")).toContain("up to 4 rounds in all");
  });
});

test.each([
  [[], "needs a question"],
  [["../ui", "../api"], "where the question belongs"],
  [["Front=../ui", "../api"], "where the question belongs"],
  [["../misspelt", "../api"], "where the question belongs"],
  [["Should", "we?", "../ui"], "goes in quotes"],
  [["Why?"], "needs seats"],
  [["Why?", "../missing"], "does not exist"],
  [[...MEETING, "--rounds", "0"], "whole number"],
  [[...MEETING, "--rounds", "3x"], "whole number"],
  [[...MEETING, "--chair", "nobody.md"], "nobody.md"],
  [[...MEETING, "--agent", "codex"], "--facilitator claude"],
  [[...MEETING, "--agent", "claude"], "not installed"],
  [[...MEETING, "--answer", " "], "--answer is empty"],
  [["--meeting", "none.md"], "no log none.md"],
  [[...MEETING, "--dollars", "lots"], "--dollars takes an amount"],
  [[...MEETING, "--with", "nowhere.md"], "nowhere.md was not found"],
])("run %j is refused, with nothing spent or written", async (args, cause) => {
  const { run, model, box } = await rig({ facilitator: agreeing });
  const result = await run(...args);
  expect(result).toMatchObject({ code: 1, status: "error", error: expect.stringContaining(cause) });
  expect(result.stderr).toContain(cause);
  expect(model.requests).toEqual([]);
  expect(existsSync(box.path("here/.discuss"))).toBe(false);
});
