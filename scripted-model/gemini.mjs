const route = /\/models\/([^:]+):(streamGenerateContent|generateContent)$/;
const finishReasons = { end: "STOP", tool: "STOP", max_tokens: "MAX_TOKENS", refusal: "SAFETY" };
const statuses = {
  400: "INVALID_ARGUMENT",
  401: "UNAUTHENTICATED",
  403: "PERMISSION_DENIED",
  404: "NOT_FOUND",
  429: "RESOURCE_EXHAUSTED",
};

const pick = (parts, key) => parts.flatMap((part) => part[key] ?? []);

const messageOf = ({ role, parts }) => ({
  role: role === "model" ? "assistant" : "user",
  text: pick(parts, "text").join("\n"),
  toolCalls: pick(parts, "functionCall").map(({ id, name, args }) => ({ id, name, input: args })),
  toolResults: pick(parts, "functionResponse").map(({ id, name, response }) => ({
    id,
    name,
    text: response.error ?? response.output ?? JSON.stringify(response),
    isError: "error" in response,
  })),
});

function whole({ text, toolCalls, stop, usage }) {
  const calls = toolCalls.map(({ id, name, input }) => ({ functionCall: { id, name, args: input } }));
  const parts = [...(text ? [{ text }] : []), ...calls];
  return {
    candidates: [{ content: { role: "model", parts }, finishReason: finishReasons[stop] }],
    usageMetadata: {
      promptTokenCount: usage.input,
      cachedContentTokenCount: usage.cached,
      candidatesTokenCount: usage.output,
      totalTokenCount: usage.input + usage.output,
    },
  };
}

const events = (answer) =>
  [
    ...answer.chunks.slice(0, -1).map((text) => ({ candidates: [{ content: { role: "model", parts: [{ text }] } }] })),
    whole({ ...answer, text: answer.chunks.at(-1) }),
  ].map((data) => ({ data }));

/** The Gemini API. @type {import("./server.mjs").Wire} */
export const gemini = {
  name: "gemini",
  matches: (path) => route.test(path),
  parse(body, path) {
    const [, model, method] = path.match(route);
    return {
      model,
      stream: method === "streamGenerateContent",
      system: pick(body.systemInstruction?.parts ?? [], "text").join("\n"),
      tools: pick(body.tools ?? [], "functionDeclarations").map(({ name }) => name),
      messages: body.contents.map(messageOf),
    };
  },
  whole,
  events,
  error: ({ status, text }) => {
    const name = statuses[status] ?? "INTERNAL";
    return { error: { code: status, status: name, message: text || name } };
  },
};
