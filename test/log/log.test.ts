import { readFileSync, writeFileSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { Log } from "../../src/log/log.ts";
import { sandbox } from "../support/sandbox.mjs";

const say = (text) => () => [{ from: "ui", text }];

/** A log whose second entry has just been saved over. The clock stands still, so no wait ends by itself. */
async function savedOver(typing) {
  const box = sandbox();
  vi.setSystemTime(0);
  onTestFinished(() => {
    vi.useRealTimers();
    box.remove();
  });
  const log = Log.draft(box.dir, { discuss: 1, id: "id", topic: "t", rounds: 9, seats: [{ name: "ui" }] });
  await log.append(say("First."));
  const buffer = readFileSync(log.path, "utf8");
  await log.append(say("Second."));
  vi.setSystemTime(1000);
  writeFileSync(log.path, buffer + typing);
  return log;
}

const textsOf = async ({ path }) => (await Log.open(path)).entries.map(({ text }) => text);

test("a process that never saw the saved-over entries lets another restore them before it adds its own", async () => {
  const log = await savedOver("");
  const decide = vi.fn(say("Third."));
  const added = (await Log.open(log.path)).append(decide);
  await expect.poll(() => decide.mock.calls.length).toBeGreaterThan(1);
  await log.append(() => []);
  const calls = decide.mock.calls.length;
  await expect.poll(() => decide.mock.calls.length).toBeGreaterThan(calls);
  vi.setSystemTime(2000);
  await added;
  expect(await textsOf(log)).toEqual(["First.", "Second.", "Third."]);
});

test("a process that is about to exit restores them without waiting for the rest of a sentence", async () => {
  const log = await savedOver("No, but");
  const mended = log.append(() => []);
  log.stopWaitingForEditor();
  await mended;
  expect(await textsOf(log)).toEqual(["First.", "Second.", "No, but"]);
});
