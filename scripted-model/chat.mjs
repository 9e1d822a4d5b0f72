const finishReasons = { end: "stop", tool: "tool_calls", max_tokens: "length", refusal: "content_filter" };

const textOf = (content) =>
  Array.isArray(content) ? content.flatMap((part) => part.text ?? []).join("\n") : (content ?? "");

const isSystem = ({ role }) => role === "system" || role === "developer";

function messageOf({ role, content, tool_calls = [], tool_call_id: id }) {
  if (role === "tool") return { role: "user", toolResults: [{ id, text: textOf(content), isError: false }] };
  const toolCalls = tool_calls.map(({ id, function: call }) => ({
    id,
    name: call.name,
    input: JSON.parse(call.arguments),
  }));
  return { role, text: textOf(content), toolCalls };
}

function whole({ id, text, toolCalls, stop, usage }, { model }) {
  const tool_calls = toolCalls.map(({ id, name, input }, index) => ({
    index,
    id,
    type: "function",
    function: { name, arguments: JSON.stringify(input) },
  }));
  return {
    id,
    model,
    choices: [
      { index: 0, message: { role: "assistant", content: text, tool_calls }, finish_reason: finishReasons[stop] },
    ],
    usage: {
      prompt_tokens: usage.input,
      prompt_tokens_details: { cached_tokens: usage.cached },
      completion_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
}

function events(answer, request) {
  const { id, model, choices, usage } = whole(answer, request);
  const [{ message, finish_reason }] = choices;
  const deltas = [
    { role: "assistant" },
    ...answer.chunks.map((content) => ({ content })),
    ...message.tool_calls.map((call) => ({ tool_calls: [call] })),
  ];
  return [
    ...deltas.map((delta) => ({ id, model, choices: [{ index: 0, delta }] })),
    { id, model, choices: [{ index: 0, delta: {}, finish_reason }], usage },
    "[DONE]",
  ].map((data) => ({ data }));
}

/** Chat Completions, as OpenCode speaks it. It has no mark for a failed call. @type {import("./server.mjs").Wire} */
export const chat = {
  name: "chat",
  matches: (path) => path.endsWith("/chat/completions"),
  parse: (body) => ({
    model: body.model,
    stream: Boolean(body.stream),
    system: body.messages
      .filter(isSystem)
      .map(({ content }) => textOf(content))
      .join("\n"),
    tools: (body.tools ?? []).map((tool) => tool.function.name),
    messages: body.messages.filter((message) => !isSystem(message)).map(messageOf),
  }),
  whole,
  events,
  error: ({ status, text }) => ({ error: { message: text || `HTTP ${status}` } }),
};
