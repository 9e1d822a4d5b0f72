import Anthropic from "@anthropic-ai/sdk";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";

const ask = { model: "m", max_tokens: 100, system: "Role", messages: [{ role: "user", content: "Hello." }] };
const clientOf = (model) =>
  new Anthropic({ baseURL: model.url, apiKey: "dummy", authToken: null, maxRetries: 0 }).messages;

async function serve(script) {
  const model = await startModel(script);
  onTestFinished(model.close);
  return { model, client: clientOf(model) };
}

test("the official client reads the same answer from a stream and from a plain response", async () => {
  const text = "é🙂\n".repeat(100);
  const call = { id: "c1", name: "read", input: { path: "a" } };
  const { client } = await serve(() => ({ text, toolCalls: [call], usage: { input: 10, cached: 4, output: 2 } }));
  for (const message of [await client.create(ask), await client.stream(ask).finalMessage()]) {
    expect(message).toMatchObject({
      content: [{ type: "thinking" }, { text }, call],
      stop_reason: "tool_use",
      usage: { input_tokens: 6, cache_read_input_tokens: 4, output_tokens: 2 },
    });
  }
});

test("a script is told the turn's text and what the tools returned", async () => {
  const { model, client } = await serve(() => "Done.");
  const round = (id) => [
    { role: "assistant", content: [{ type: "tool_use", id, name: "read", input: {} }] },
    { role: "user", content: [{ type: "tool_result", tool_use_id: id, content: `text ${id}` }] },
  ];
  await client.create({ ...ask, messages: [...ask.messages, ...round("a"), ...round("b")] });
  expect(model.requests[0]).toMatchObject({
    system: "Role",
    lastUserText: "Hello.",
    toolResults: [{ name: "read", text: "text b", isError: false }],
    turnResults: [{ text: "text a" }, { text: "text b" }],
  });
});

test("a stream has a ping, a signed thought, an empty first piece of input, and its usage in two parts", async () => {
  const { client } = await serve(() => ({ toolCalls: [{ name: "read" }], usage: { input: 10, output: 7 } }));
  const text = await (await client.create({ ...ask, stream: true }).asResponse()).text();
  const events = text.match(/(?<=^data: ).*/gm).map((line) => JSON.parse(line));
  expect(events[0].message.usage).toMatchObject({ input_tokens: 10, output_tokens: 1 });
  expect(events[1]).toEqual({ type: "ping" });
  expect(events.filter(({ type }) => type === "content_block_delta").map(({ delta }) => delta)).toMatchObject([
    { signature: expect.stringMatching(/./) },
    { partial_json: "" },
    { partial_json: "{}" },
  ]);
  expect(events.at(-2).usage).toEqual({ output_tokens: 7 });
});

test("a thought is accepted only after what it was had after, and an empty text never", async () => {
  const { model, client } = await serve(() => "Noted.");
  const { content } = await client.stream(ask).finalMessage();
  const after = (first) => [
    { role: "user", content: first },
    { role: "assistant", content },
    { role: "user", content: "More." },
  ];
  await client.create({
    ...ask,
    messages: after([{ type: "text", text: "Hello.", cache_control: { type: "ephemeral" } }]),
  });
  const changes = [{ system: "Other" }, { tools: [{ name: "read", input_schema: {} }] }, { messages: after("Hi.") }];
  for (const change of changes) {
    await expect(client.create({ ...ask, messages: after("Hello."), ...change })).rejects.toThrow(/400.*signature/);
  }
  await expect(client.create({ ...ask, messages: [{ role: "user", content: "" }] })).rejects.toThrow(/400.*non-empty/);
  expect([model.requests.length, model.rejected.length]).toEqual([2, 4]);
});

test("an error status and a cut stream reach the client as failures", async () => {
  const answers = [{ status: 529 }, { text: "x".repeat(600), cut: true }];
  const { client } = await serve(() => answers.shift());
  await expect(client.create(ask)).rejects.toMatchObject({ status: 529 });
  await expect(client.stream(ask).finalMessage()).rejects.toThrow();
});

test("what a script throws is thrown again on closing", async () => {
  const model = await startModel(() => expect.fail("unexpected request"));
  await expect(clientOf(model).create(ask)).rejects.toMatchObject({ status: 400 });
  await expect(model.close()).rejects.toThrow("unexpected request");
});
