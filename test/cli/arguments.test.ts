import { expect, test } from "vitest";
import { moves, rig, speak, summarize } from "../facilitator/rig.ts";
import { binary } from "../support/sandbox.mjs";

const facilitator = moves(speak("all"), summarize());

test("from a project's own folder, a meeting and a seat can be named by their folders", async () => {
  const { run, discuss, start, box, logs } = await rig({ facilitator });
  await run("Require a country?", "Front=../ui", "../api");
  const inUi = (...args: string[]) => start(process.execPath, [binary, ...args], { cwd: box.path("ui") });

  expect((await inUi("brief", "Front")).stdout).toMatch(/^# Brief for Front/);
  const { stdout } = await inUi("brief", ".", "../here");
  expect(stdout).toMatch(/^# Brief for Front/);
  expect(JSON.parse((await inUi("check", "../here", "--json")).stdout).log).toBe(logs()[0]);
  expect((await inUi("say", "And the app?", "../here")).stderr).toContain("closed");
  expect((await discuss("say", "use", "../ui")).stderr).toContain("closed");
  box.write({ "other/.keep": "" });
  expect((await inUi("stop", "../other")).stderr).toContain("No meeting was called in ../other.");
});

test("a mistaken command line is told its next step, with no stack", async () => {
  const { discuss } = await rig({ facilitator });
  for (const [args, step] of [
    [["rnu"], "discuss --help"],
    [["run", "--bad"], "discuss run --help"],
    [["pod", "init"], "discuss pod init --help"],
    [["pod", "trust", "ann"], "discuss pod list"],
    [["hook"], "discuss doctor"],
  ]) {
    const { exitCode, stderr } = await discuss(...args);
    expect([exitCode, stderr]).toEqual([1, expect.stringContaining(step)]);
    expect(stderr).not.toMatch(/^\s+at /m);
  }
});
