const stopReasons = { end: "end_turn", tool: "tool_use" };
const errorTypes = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const blocksOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const ofType = (content, type) => blocksOf(content).filter((block) => block.type === type);
const textOf = (content) =>
  ofType(content, "text")
    .map((block) => block.text)
    .join("\n");

function whole({ id, text, toolCalls, stop, usage }, { model }) {
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(text ? [{ type: "text", text }] : []),
      ...toolCalls.map(({ id, name, input }) => ({ type: "tool_use", id, name, input })),
    ],
    stop_reason: stopReasons[stop] ?? stop,
    stop_sequence: null,
    usage: {
      input_tokens: usage.input - usage.cached,
      cache_read_input_tokens: usage.cached,
      cache_creation_input_tokens: 0,
      output_tokens: usage.output,
    },
  };
}

function events(answer, request) {
  const { content, stop_reason, usage, ...message } = whole(answer, request);
  const blocks = content.flatMap((block, index) => {
    const [empty, deltas] =
      block.type === "text"
        ? [{ text: "" }, answer.chunks.map((text) => ({ type: "text_delta", text }))]
        : [{ input: {} }, [{ type: "input_json_delta", partial_json: JSON.stringify(block.input) }]];
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  const opening = { ...message, content: [], stop_reason: null, usage: { ...usage, output_tokens: 0 } };
  return [
    { type: "message_start", message: opening },
    ...blocks,
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage },
    { type: "message_stop" },
  ].map((data) => ({ event: data.type, data }));
}

/** The Messages API. @type {import("./server.mjs").Wire} */
export const anthropic = {
  name: "anthropic",
  matches: (path) => path.endsWith("/v1/messages"),
  parse: (body) => ({
    model: body.model,
    stream: Boolean(body.stream),
    system: textOf(body.system),
    tools: (body.tools ?? []).map((tool) => tool.name),
    messages: body.messages.map(({ role, content }) => ({
      role,
      text: textOf(content),
      toolCalls: ofType(content, "tool_use").map(({ id, name, input }) => ({ id, name, input })),
      toolResults: ofType(content, "tool_result").map((result) => ({
        id: result.tool_use_id,
        text: textOf(result.content),
        isError: Boolean(result.is_error),
      })),
    })),
  }),
  whole,
  events,
  error: ({ status, text }) => {
    const type = errorTypes[status] ?? "api_error";
    return { type: "error", error: { type, message: text || type } };
  },
};
