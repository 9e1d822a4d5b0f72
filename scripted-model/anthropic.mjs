import { createHash } from "node:crypto";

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

/** Blocks as the API compares them: it leaves out cache marks, earlier thinking, and Claude Code's billing line. */
const comparable = (content) =>
  blocksOf(content)
    .filter(({ type, text }) => type !== "thinking" && !text?.startsWith("x-anthropic-billing-header:"))
    .map(({ cache_control, ...block }) => (block.content ? { ...block, content: comparable(block.content) } : block));

const sortKeys = (_, value) =>
  value?.constructor === Object
    ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
    : value;

/** For each place in the messages, the end too, the signature of a thought there. It covers all that came before. */
function signatures({ system, tools, messages }) {
  const hash = createHash("sha256");
  const add = (value) => hash.update(JSON.stringify(value, sortKeys));
  const current = () => hash.copy().digest("base64");
  add([comparable(system), comparable(tools)]);
  const before = messages.map(({ role, content }) => {
    const signature = current();
    for (const block of comparable(content)) add([role, block]);
    return signature;
  });
  return [...before, current()];
}

/** Why the real API would answer this request with a 400, if it would. */
function fault(body) {
  const expected = signatures(body);
  const isEmpty = ({ type, text }) => type === "text" && !text.trim();
  if (body.system && blocksOf(body.system).some(isEmpty)) return "system: text content blocks must be non-empty";
  for (const [i, { role, content }] of body.messages.entries()) {
    if (role !== "system" && content.length === 0) return `messages.${i}: all messages must have non-empty content`;
    if (blocksOf(content).some(isEmpty)) return "messages: text content blocks must be non-empty";
    const stale = blocksOf(content).findIndex(
      ({ type, signature }) => type === "thinking" && signature !== expected[i],
    );
    if (stale < 0 || body.thinking?.block_binding?.prefix_mismatch_behavior === "drop_block") continue;
    return `messages.${i}.content.${stale}: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation.`;
  }
}

function whole({ id, text, toolCalls, stop, usage }, { model, body }) {
  // Current models think unless told not to, and show none of it.
  const thinks = body.thinking?.type !== "disabled";
  return {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [
      ...(thinks ? [{ type: "thinking", thinking: "", signature: signatures(body).at(-1) }] : []),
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

/** A block as it starts, and the pieces that fill it. */
function streamed(block, chunks) {
  if (block.type === "text") return [{ text: "" }, chunks.map((text) => ({ type: "text_delta", text }))];
  if (block.type === "thinking") return [{ signature: "" }, [{ type: "signature_delta", signature: block.signature }]];
  const pieces = ["", JSON.stringify(block.input)];
  return [{ input: {} }, pieces.map((partial_json) => ({ type: "input_json_delta", partial_json }))];
}

function events(answer, request) {
  const { content, stop_reason, usage, ...message } = whole(answer, request);
  const blocks = content.flatMap((block, index) => {
    const [empty, deltas] = streamed(block, answer.chunks);
    return [
      { type: "content_block_start", index, content_block: { ...block, ...empty } },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ];
  });
  // Input is counted only at the start, and output in full only at the end.
  const { output_tokens } = usage;
  const opening = {
    ...message,
    content: [],
    stop_reason: null,
    usage: { ...usage, output_tokens: Math.min(output_tokens, 1) },
  };
  return [
    { type: "message_start", message: opening },
    { type: "ping" },
    ...blocks,
    { type: "message_delta", delta: { stop_reason, stop_sequence: null }, usage: { output_tokens } },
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
  fault,
  whole,
  events,
  error: ({ status, text, code }) => {
    const type = errorTypes[status] ?? "api_error";
    return { type: "error", error: { type, message: text || type, ...(code && { details: { error_code: code } }) } };
  },
};
