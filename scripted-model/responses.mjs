const textOf = (content = []) =>
  typeof content === "string" ? content : content.flatMap((part) => part.text ?? []).join("\n");

/** Scripts know a namespaced tool by one name: `speak` in `mcp__discuss` is `mcp__discuss__speak`. */
const fullName = ({ namespace, name }) => (namespace && namespace !== "functions" ? `${namespace}__${name}` : name);

function splitName(full) {
  const [, namespace, name] = full.match(/^(?:(.+)__)?(.+)$/);
  return { namespace, name };
}

const namesOf = (tools = [], namespace = undefined) =>
  tools.flatMap((tool) =>
    tool.type === "namespace" ? namesOf(tool.tools, tool.name) : fullName({ namespace, name: tool.name ?? tool.type }),
  );

const isSystem = ({ role }) => role === "developer" || role === "system";

function messageOf(item) {
  const { type = "message", call_id: id } = item;
  if (type === "message") return isSystem(item) ? [] : { role: item.role, text: textOf(item.content) };
  if (type.endsWith("_call_output")) {
    return { role: "user", toolResults: [{ id, text: textOf(item.output), isError: false }] };
  }
  if (!type.endsWith("_call")) return [];
  const input = item.input ?? JSON.parse(item.arguments);
  return { role: "assistant", toolCalls: [{ id, name: fullName(item), input }] };
}

/** A call whose input is a string goes to a freeform tool, such as `apply_patch`. */
const callOf = ({ id, name, input }) => ({
  call_id: id,
  ...splitName(name),
  ...(typeof input === "string"
    ? { type: "custom_tool_call", input }
    : { type: "function_call", arguments: JSON.stringify(input) }),
});

function whole({ id, text, toolCalls, stop, usage }, { model }) {
  const reason = { max_tokens: "max_output_tokens", refusal: "content_filter" }[stop];
  const message = { type: "message", id: `msg_${id}`, role: "assistant", content: [{ type: "output_text", text }] };
  return {
    id: `resp_${id}`,
    model,
    status: reason ? "incomplete" : "completed",
    incomplete_details: reason && { reason },
    output: [...(text ? [message] : []), ...toolCalls.map(callOf)],
    usage: {
      input_tokens: usage.input,
      input_tokens_details: { cached_tokens: usage.cached },
      output_tokens: usage.output,
      total_tokens: usage.input + usage.output,
    },
  };
}

function events(answer, request) {
  const response = whole(answer, request);
  const streamed = (item) => [
    { type: "response.output_item.added", item: { ...item, content: [] } },
    ...answer.chunks.map((delta) => ({ type: "response.output_text.delta", item_id: item.id, delta })),
  ];
  return [
    { type: "response.created", response: { id: response.id } },
    ...response.output.flatMap((item) => [
      ...(item.type === "message" ? streamed(item) : []),
      { type: "response.output_item.done", item },
    ]),
    { type: `response.${response.status}`, response },
  ].map((data) => ({ event: data.type, data }));
}

/** OpenAI's Responses API, as Codex speaks it. It has no mark for a failed call. @type {import("./server.mjs").Wire} */
export const responses = {
  name: "responses",
  matches: (path) => path.endsWith("/responses"),
  parse: (body) => ({
    model: body.model,
    stream: Boolean(body.stream),
    system: [body.instructions, ...body.input.filter(isSystem).map((item) => textOf(item.content))]
      .filter(Boolean)
      .join("\n"),
    tools: [body, ...body.input].flatMap(({ tools }) => namesOf(tools)),
    messages: body.input.flatMap(messageOf),
  }),
  whole,
  events,
  error: ({ status, text }) => ({ error: { message: text || `HTTP ${status}`, type: "invalid_request_error" } }),
};
