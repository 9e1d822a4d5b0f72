import { describe, expect, test } from "vitest";
import { limits } from "../../src/base/limits.ts";
import { Refusal } from "../../src/base/refusal.ts";
import { hasApiAccess } from "../../src/stand-ins/api/access.ts";
import { Conversation } from "../../src/stand-ins/api/conversation.ts";
import { api } from "../../src/stand-ins/api/driver.ts";
import { usageOf } from "../../src/stand-ins/api/models.ts";
import { opening, project, QUIET } from "../support/meeting.mjs";
import { type Adapter, driverContract } from "./contract.ts";
import { failureOf, rig } from "./rig.ts";

const adapter: Adapter = {
  driver: api,
  agent: "api",
  inProcess: true,
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy" }),
  read: (path) => ({ name: "read", input: { path } }),
  list: (path) => ({ name: "list", input: { path } }),
  search: (pattern, path) => ({ name: "search", input: { pattern, path } }),
  write: (path, text) => ({ name: "write", input: { path, text } }),
};

driverContract("api", adapter);

const soon = { "retry-after-ms": "1" };
const look = { name: "list", input: {} };
const usage = { input: 1000, output: 10 };

/** A stand-in whose model gives these answers in order, and then "Back.". */
async function answering(answers, seat = {}) {
  const { model, start } = await rig(adapter, () => answers.shift() ?? "Back.");
  return { model, ...(await start(seat)) };
}

/** The next turn works, on a history that the real API would accept. */
async function expectToGoOn({ say, model }) {
  expect((await say("SECOND")).text).toBe("Back.");
  const { messages, text } = model.requests.at(-1);
  expect(text.match(/FIRST|SECOND/g)).toEqual(["FIRST", "SECOND"]);
  for (const [i, message] of messages.entries()) {
    expect(message.text || message.toolCalls[0] || message.toolResults[0]).toBeTruthy();
    expect(message.toolCalls.map(({ id }) => id)).toEqual((messages[i + 1]?.toolResults ?? []).map(({ id }) => id));
  }
}

describe("api: faults", () => {
  test.each([429, 529, 500])("a passing %i is retried", async (status) => {
    const { say, model } = await answering([{ status, headers: soon }]);
    expect((await say("FIRST")).text).toBe("Back.");
    expect(model.requests[1].raw).toBe(model.requests[0].raw);
  });

  test.each([
    [429, /rate limit.*ask again/],
    [529, /overloaded.*ask again/],
  ])("a lasting %i fails the turn, which keeps its work and its usage", async (status, message) => {
    const seat = await answering([{ toolCalls: [look], usage }, ...Array(4).fill({ status, headers: soon })]);
    const failure = await failureOf(seat.say("FIRST"));
    expect(failure.message).toMatch(message);
    expect(failure.detail).toMatchObject({ session: "kept", usage });
    await expectToGoOn(seat);
  });

  test("a rate limit that asks for an hour's wait fails at once", async () => {
    const { say, model } = await answering([{ status: 429, headers: { "retry-after": "3600" } }]);
    expect((await failureOf(say("FIRST"))).message).toContain("rate limit");
    expect(model.requests).toHaveLength(1);
  });

  test("a cut stream is asked for again, and its half is counted but never shown as the reply", async () => {
    const half = { text: "half ".repeat(99), cut: true, chunkDelay: 1, usage };
    const { say, seen, model } = await answering([half, { text: "Whole.", usage }]);
    expect(await say("FIRST")).toMatchObject({ text: "Whole.", usage: { input: 2000 } });
    expect(seen.streamed).toBe("Whole.");
    expect(model.requests[1].raw).toBe(model.requests[0].raw);
  });

  test("a stream that is always cut fails the turn", async () => {
    const seat = await answering(
      Array(3).fill({ text: "half ".repeat(99), toolCalls: [look], cut: true, chunkDelay: 1 }),
    );
    expect((await failureOf(seat.say("FIRST"))).message).toContain("broke off");
    await expectToGoOn(seat);
  });

  test("max_tokens gives a cut reply, and half a tool call is neither run nor kept", async () => {
    const seat = await answering([{ text: "I was about to", toolCalls: [look], stop: "max_tokens" }]);
    expect(await seat.say("FIRST")).toMatchObject({ text: "I was about to", cut: expect.stringContaining("limit") });
    expect(seat.seen.activities).toEqual([]);
    await expectToGoOn(seat);
  });

  test.each(["end", "max_tokens", "tool"])("no words at all, stopping on %s, is a failure", async (stop) => {
    const seat = await answering([{ stop }]);
    expect((await failureOf(seat.say("FIRST"))).message).toContain("no reply");
    await expectToGoOn(seat);
  });

  test("a refusal fails the turn and drops the session", async () => {
    const { say } = await answering([{ text: "Well", stop: "refusal", usage }]);
    const { message, detail } = await failureOf(say("FIRST"));
    expect(message).toContain("refused");
    expect(detail).toEqual({ usage: expect.objectContaining(usage) });
  });

  test.each([
    { status: 413 },
    { status: 400, text: "the request exceeds the available context size" },
    { text: "Well", stop: "model_context_window_exceeded" },
  ])("%o is an overflow", async (answer) => {
    const { say } = await answering([answer]);
    expect((await failureOf(say("FIRST"))).detail.session).toBe("lost");
  });

  test("a model that keeps reading is told to answer before the turn's last request", async () => {
    const { model, start } = await rig(adapter, ({ toolResults }) =>
      toolResults[0]?.text.includes("Answer now") ? "My answer." : { toolCalls: [look] },
    );
    expect((await (await start()).say("Go.")).text).toBe("My answer.");
    expect(model.requests).toHaveLength(limits.requestsPerTurn);
  });

  test("an unknown model and a server that is down are named", async () => {
    const { say, model } = await answering([{ status: 404 }], { model: "nonesuch" });
    expect((await failureOf(say("FIRST"))).message).toMatch(/no model nonesuch.*ANTHROPIC_MODEL/);
    await model.close();
    expect((await failureOf(say("SECOND"))).message).toContain(`${new URL(model.url).host} cannot be reached`);
  });
});

test("in a meeting, each fault leaves its own entry in the log, and none passes for agreement", async () => {
  const faults = {
    limited: [{ status: 429, headers: soon }, /rate limit/],
    overloaded: [{ status: 529, headers: soon }, /overloaded or down/],
    severed: [{ text: "half ".repeat(99), cut: true, chunkDelay: 1 }, /broke off/],
    wordy: [{ text: QUIET, stop: "max_tokens" }, /output limit/],
    unwilling: [{ text: QUIET, stop: "refusal" }, /refused to answer/],
    looping: [{ toolCalls: [{ name: "read", input: { path: "a" } }] }, /after 40 requests/],
  };
  const seats = Object.keys(faults);
  const files = Object.fromEntries(seats.map((seat) => [`shop/${seat}/a`, ""]));
  const host = await (await project((seat) => faults[seat][0], { files })).host();
  await host.speak({ ...opening, seats });
  const entries = host.log().split("\n---\n").slice(2);
  for (const [seat, [, cause]] of Object.entries(faults))
    expect(
      entries.filter((entry) => entry.includes(seat) && cause.test(entry)),
      seat,
    ).toHaveLength(1);
  expect(host.log()).not.toContain("half half");
  expect((await host.summarize({ decision: "Ship." })).isError).toBe(true);
});

describe("api: access and cost", () => {
  test("a local server needs no key; with neither, the seat is refused", async () => {
    const { start } = await rig({ ...adapter, env: (url) => ({ ANTHROPIC_BASE_URL: url }) }, () => "Local.");
    expect(hasApiAccess()).toBe(true);
    expect((await (await start()).say("Hello.")).text).toBe("Local.");
    process.env.ANTHROPIC_BASE_URL = " ";
    expect(hasApiAccess()).toBe(false);
    await expect(start()).rejects.toThrow(Refusal);
  });

  test.each([
    ["ANTHROPIC_BASE_URL", "localhost:11434"],
    ["ANTHROPIC_API_KEY", "hush\nhush"],
  ])("a malformed %s is refused without being quoted", async (name, value) => {
    const { start } = await rig(adapter, () => "Unused.");
    process.env[name] = value;
    const refusal = await start().catch((error) => error);
    expect(refusal).toBeInstanceOf(Refusal);
    expect(refusal.message).toContain(name);
    expect(refusal.message).not.toContain("hush");
  });

  test("requests ask for caching, and only a model with a known price has a cost", async () => {
    const answer = { text: "Hi.", usage: { input: 30_000, cached: 20_000, output: 1000 } };
    const known = await answering([answer], { model: "opus" });
    expect((await known.say("Hello.")).usage).toEqual({ ...answer.usage, cost: 0.064 });
    expect(known.model.requests[0].body).toMatchObject({
      model: "claude-opus-5-6",
      cache_control: { type: "ephemeral" },
    });
    const local = await answering([answer], { model: "qwen3" });
    expect((await local.say("Hello.")).usage).toEqual(answer.usage);
  });

  test("tokens written to the cache count as input, at their own price", () => {
    const usage = { input_tokens: 0, cache_creation_input_tokens: 1e6, output_tokens: 0 };
    expect(usageOf({ model: "claude-sonnet-5-6", usage })).toEqual({ input: 1e6, output: 0, cached: 0, cost: 2.5 });
  });
});

test("a conversation runs any tools with its context, passes on their refusals, and stops when it is finished", async () => {
  const answers = [{}, { decision: "Ship." }].map((input) => ({ toolCalls: [{ name: "close", input }] }));
  const { model } = await rig(adapter, () => answers.shift());
  const decisions = [];
  async function run({ decision }, context) {
    if (!decision) throw new Refusal("Give a decision.");
    context.decisions.push(decision);
    return "Closed.";
  }
  const tools = [{ name: "close", description: "Closes.", schema: { type: "object" }, run }];
  const conversation = new Conversation({ system: "Chair.", tools, context: { decisions } });
  await conversation.say("Begin.", { signal: new AbortController().signal, finished: () => decisions.length > 0 });
  expect(decisions).toEqual(["Ship."]);
  expect(model.requests).toHaveLength(2);
  expect(model.requests[1].toolResults).toMatchObject([{ isError: true, text: expect.stringContaining("Give a") }]);
});
