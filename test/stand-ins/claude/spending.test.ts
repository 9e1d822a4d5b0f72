import { expect, test } from "vitest";
import { sumUsage } from "../../../src/base/usage.ts";
import { PRICES } from "../../../src/stand-ins/api/prices.ts";
import { failureOf, rig } from "../rig.ts";
import { agentProcesses } from "../support.ts";
import { adapter } from "./adapter.ts";

const usage = { input: 1000, output: 50 };
const look = { toolCalls: [adapter.list(".")], usage };

/** A stand-in whose model gives these answers in order, and then "Back.". */
async function answering(answers) {
  const rigged = await rig(adapter, () => answers.shift() ?? { text: "Back.", usage });
  return { ...rigged, ...(await rigged.start()) };
}

// The oldest Claude Code that we accept does not know the newest models, and guesses their prices.
const prices = process.env.OLDEST_AGENTS ? PRICES.filter(({ models }) => models.includes("opus-5")) : PRICES;

test("our prices are those that Claude Code charges", async () => {
  let input = 0;
  const { start } = await rig(adapter, () => ({ text: "Noted.", usage: { input, cached: 20_000, output: 1000 } }));
  for (const { models, upTo = 150_000 } of prices) {
    input = upTo;
    for (const name of models) {
      const { standIn, say } = await start({ model: `claude-${name}` });
      const told = [];
      const reply = await say("Hello.", undefined, { onUsage: (used) => told.push(used.cost) });
      expect(told, name).toEqual([expect.closeTo(reply.usage.cost, 6)]);
      await standIn.close();
    }
  }
});

test("a model that only Claude Code can price has each turn's own cost", async () => {
  const { start } = await rig(adapter, () => ({ text: "Noted.", usage }));
  const { say } = await start({ model: "claude-3-5-haiku-20241022" });
  const costs = [(await say("One.")).usage.cost, (await say("Two.")).usage.cost];
  expect(costs).toEqual([0.001, 0.001]);
});

test("a turn that is ended at its limit counts its last request, keeps its words, and the session goes on", async () => {
  const { model, standIn, say } = await answering([look, { ...look, text: "So far, so good." }]);
  const money = new AbortController();
  const reply = await say("FIRST", undefined, { wrapUp: money.signal, onUsage: () => money.abort() });
  expect(reply).toMatchObject({
    text: "So far, so good.",
    cut: expect.stringContaining("money"),
    usage: { input: 2000 },
  });
  expect((await say("SECOND")).usage).toMatchObject(usage);
  standIn.rest();
  expect((await say("THIRD")).usage).toMatchObject(usage);
  expect(model.requests.at(-1).text.match(/FIRST|SECOND|THIRD/g)).toEqual(["FIRST", "SECOND", "THIRD"]);
});

test("a model that calls only tools that it does not have is ended too", async () => {
  const { model, start } = await rig(adapter, () => ({ toolCalls: [{ name: "Bash" }], chunkDelay: 10, delay: 100 }));
  const { say } = await start();
  expect((await failureOf(say("Go.", undefined, { requests: { left: 2 } }))).message).toContain("had not answered");
  // Claude Code answers such calls itself, so a further request may have set out before it is interrupted.
  expect(model.requests.slice(2).map(({ signal }) => signal.aborted)).not.toContain(false);
});

test("a stream that breaks after a tool call neither hangs the turn nor goes uncounted", async () => {
  const { say } = await answering([{ toolCalls: Array(4).fill(adapter.list(".")), cut: true, chunkDelay: 20, usage }]);
  const told = [];
  const reply = await say("Go.", undefined, { onUsage: (used) => told.push(used) });
  expect([reply.text, reply.usage.input, sumUsage(...told).input]).toEqual(["Back.", 2000, 2000]);
});

test("behind a gateway that cannot stream, each request is still told", async () => {
  const { start } = await rig(adapter, ({ stream, turnResults }) => {
    if (stream) return { status: 404 };
    return turnResults.length > 0 ? { text: "Done.", usage } : look;
  });
  const told = [];
  const reply = await (await start()).say("Go.", undefined, { onUsage: (used) => told.push(used) });
  expect([reply, told]).toMatchObject([{ text: "Done.", usage: { input: 2000 } }, [usage, usage]]);
});

test("a reply that broke off after a whole paragraph keeps that paragraph", async () => {
  // The calls only pad the stream, so that it is cut between the text and the first of them.
  const broken = { text: "First half. ", toolCalls: Array(2).fill(adapter.list(".")), cut: true, chunkDelay: 20 };
  const { model, say, seen } = await answering([broken]);
  expect([(await say("Go.")).text, seen.streamed]).toEqual(["First half. Back.", "First half. Back."]);
  expect(model.requests.at(-1).text).toContain("First half.");
});

test("an agent that dies has still spent what it was seen to", async () => {
  const { model, say } = await answering([look, { hang: true }]);
  const failure = failureOf(say("Go."));
  await expect.poll(() => model.requests.length).toBe(2);
  process.kill(agentProcesses()[0].pid, "SIGKILL");
  expect((await failure).detail.usage).toMatchObject({ ...usage, cost: expect.any(Number) });
});

test("a subscription's limit says when it resets", async () => {
  const reset = Math.floor(Date.now() / 1000) + 7200;
  const headers = { "anthropic-ratelimit-unified-status": "rejected", "anthropic-ratelimit-unified-reset": `${reset}` };
  const { start } = await rig(adapter, () => ({ status: 429, headers }));
  process.env.CLAUDE_CODE_OAUTH_TOKEN = "dummy";
  delete process.env.ANTHROPIC_API_KEY;
  const { detail } = await failureOf((await start()).say("Go."));
  expect(detail.refusedUntil / 1000).toBeCloseTo(reset, 0);
});

test.each([{ status: 429, code: "enforced_spend_limit_reached" }, { status: 400 }])(
  "a spend cap (%j) is named, with its end",
  async (error) => {
    const day = new Date(Date.now() + 9 * 86_400_000).toISOString().slice(0, 10);
    const text = `You have reached your API usage limits. You will regain access on ${day} at 00:00 UTC.`;
    const { start } = await rig(adapter, () => ({ ...error, text }));
    const { message, detail } = await failureOf((await start()).say("Go."));
    expect(message).toMatch(/may spend no more.*Raise its limit/);
    expect(detail.refusedUntil / 1000).toBeCloseTo(Date.parse(day) / 1000, 0);
  },
);
