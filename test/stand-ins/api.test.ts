import { once } from "node:events";
import { createServer, request } from "node:http";
import { describe, expect, onTestFinished, test } from "vitest";
import { limits } from "../../src/base/limits.ts";
import { Refusal } from "../../src/base/refusal.ts";
import { hasApiAccess } from "../../src/stand-ins/api/access.ts";
import { Conversation } from "../../src/stand-ins/api/conversation.ts";
import { api } from "../../src/stand-ins/api/driver.ts";
import { usableModel } from "../../src/stand-ins/api/models.ts";
import { usageOf } from "../../src/stand-ins/api/prices.ts";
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

  test.each([{ status: 429, code: "enforced_spend_limit_reached" }, { status: 400 }])(
    "a spend cap (%j) is tried once, and named with its end",
    async (error) => {
      const day = new Date(Date.now() + 9 * 86_400_000).toISOString().slice(0, 10);
      const text = `You have reached your API usage limits. You will regain access on ${day} at 00:00 UTC.`;
      const { say, model } = await answering([{ ...error, text }]);
      const { message, detail } = await failureOf(say("FIRST"));
      expect(message).toMatch(/may spend no more.*Raise its limit/);
      expect(detail.refusedUntil / 1000).toBeCloseTo(Date.parse(day) / 1000, 0);
      expect(model.requests).toHaveLength(1);
    },
  );

  test("a turn that is ended at its limit keeps its words, runs no call, and the session goes on", async () => {
    const seat = await answering([{ text: "So far.", toolCalls: [look] }]);
    const reply = await seat.say("FIRST", undefined, { wrapUp: AbortSignal.abort() });
    expect([reply.text, reply.cut, seat.seen.activities]).toEqual(["So far.", expect.stringContaining("money"), []]);
    expect(seat.model.requests[0].lastUserText).toContain("Answer now");
    await expectToGoOn(seat);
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
    ["HTTPS_PROXY", "http://me:hush@no such host"],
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
    const forAnHour = { ...usage, cache_creation: { ephemeral_1h_input_tokens: 1e6 } };
    expect(usageOf({ model: "claude-sonnet-5-6", usage: forAnHour }).cost).toBe(4);
  });

  test.each([
    ["us.anthropic.claude-sonnet-4-5-20250929-v1:0", 3],
    ["claude-sonnet-5-20260601", 2],
    ["anthropic/claude-opus-4.6", 5],
    ["claude-opus-5-60", undefined],
  ])("%s is priced by its name", (model, cost) => {
    expect(usageOf({ model, usage: { input_tokens: 1e6 } }).cost).toBe(cost);
  });

  test.each([
    ["fable", "claude-fable-5-2", 64_000],
    ["Sonnet[1m]", "claude-sonnet-5-6", 64_000],
    ["haiku", "our-claude-haiku", 64_000],
    ["inherit", "claude-opus-5-6", 64_000],
    ["anthropic/claude-sonnet-4-5", "claude-sonnet-4-5", 64_000],
    ["qwen/qwen3", "qwen/qwen3", 16_000],
  ])("the model %s is sent as %s, with room to think, and named with its payer", async (wanted, id, maxTokens) => {
    const { model, start } = await rig(adapter, () => "Noted.");
    Object.assign(process.env, { ANTHROPIC_MODEL: "opus", ANTHROPIC_DEFAULT_HAIKU_MODEL: "our-claude-haiku" });
    const { standIn, say } = await start({ model: wanted });
    await say("Hello.");
    expect(model.requests[0].body).toMatchObject({ model: id, max_tokens: maxTokens });
    expect(standIn.about).toEqual({ text: `${id}, billed to ANTHROPIC_API_KEY, through ${new URL(model.url).host}` });
  });

  test("with no server of the user's, another provider's model gives way to the default, with a note", async () => {
    const { start } = await rig({ ...adapter, env: () => ({ ANTHROPIC_API_KEY: "dummy" }) }, () => "Unused.");
    expect((await start({ model: "openai/gpt-5" })).standIn.about.text).toMatch(
      /^claude-sonnet.*in place of openai\/gpt-5/,
    );
    const arn = "arn:aws:bedrock:us-east-1:1:application-inference-profile/x";
    expect(usableModel(arn, undefined)).toEqual({ model: arn });
  });

  test("a gateway is sent the key in both headers", async () => {
    const { say, model } = await answering([]);
    await say("Hello.");
    expect(model.requests[0].headers).toMatchObject({ "x-api-key": "dummy", authorization: "Bearer dummy" });
  });
});

describe("api: the network", () => {
  /** A server on loopback, by its host and port. */
  async function listening(server) {
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return `127.0.0.1:${server.address().port}`;
  }

  test("HTTP_PROXY is used, with its password, unless NO_PROXY names the host", async () => {
    const { start } = await rig(adapter, () => "Noted.");
    const passwords = [];
    const proxy = createServer((incoming, response) => {
      const { url, method, headers } = incoming;
      passwords.push(headers["proxy-authorization"]);
      incoming.pipe(
        request(url, { method, headers }, (answer) => answer.pipe(response.writeHead(200, answer.headers))),
      );
    });
    process.env.http_proxy = `me:pw@${await listening(proxy)}`;
    expect((await (await start()).say("Hello.")).text).toBe("Noted.");
    process.env.NO_PROXY = "127.0.0.1";
    await (await start()).say("Hello.");
    expect(passwords).toEqual([`Basic ${btoa("me:pw")}`]);
  });

  test("HTTPS_PROXY is asked for a tunnel", async () => {
    const { model, start } = await rig(adapter, () => "Unused.");
    const control = new AbortController();
    const tunnels = [];
    const proxy = createServer().on("connect", ({ url }, socket) => {
      tunnels.push(url);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
      control.abort();
    });
    process.env.HTTPS_PROXY = `http://${await listening(proxy)}`;
    process.env.ANTHROPIC_BASE_URL = model.url.replace("http:", "https:");
    await failureOf((await start()).say("Hello.", control.signal));
    expect(tunnels).toEqual([new URL(model.url).host]);
  });

  test("a server that closes each connection at once fails the first turn of a new process", async () => {
    const closing = await listening(createServer().on("connection", (socket) => socket.destroy()));
    const shop = await project(() => "Unused.", { files: { "shop/api/a": "" } });
    shop.box.env.ANTHROPIC_BASE_URL = `http://${closing}`;
    const host = await shop.host();
    await host.speak({ ...opening, seats: ["api"] });
    expect(host.log()).toContain(`${closing} cannot be reached`);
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
