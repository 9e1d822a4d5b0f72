import { asks, closing, seats } from "./example-words.mjs";

/** Each line that the stand-in has been shown by `read` or `search`. */
function linesSeen({ messages }) {
  const calls = messages.flatMap(({ toolCalls }) => toolCalls);
  return messages
    .flatMap(({ toolResults }) => toolResults)
    .flatMap(({ id, text }) => {
      // A search names each file on a line of its own.
      let { path } = calls.find((call) => call.id === id).input;
      return text.split("\n").flatMap((shown) => {
        const [, line, words] = /^(\d+)[-:\t](.*)/.exec(shown) ?? [];
        if (line) return [{ path, line, words }];
        if (/^[\w.]\S*$/.test(shown)) path = shown;
        return [];
      });
    });
}

function standIn(request) {
  const turns = Object.entries(seats).find(([title]) => request.system.includes(title))[1];
  const replies = request.messages.filter(({ role, toolCalls }) => role === "assistant" && !toolCalls.length);
  const { calls, reply } = turns[replies.length];
  const call = calls[request.turnResults.length];
  if (call) return { toolCalls: [call] };
  const cite = (path, pattern) => {
    const seen = linesSeen(request).find((each) => each.path === path && pattern.test(each.words));
    if (!seen) throw new Error(`${path} has nothing like ${pattern}. Has examples/shop been edited?`);
    return `Evidence: ${path}:${seen.line} \`${pattern.exec(seen.words)[0]}\``;
  };
  return { text: reply(cite) };
}

function facilitator({ turnResults }) {
  const ask = asks[turnResults.length];
  if (ask) return { toolCalls: [{ name: "speak", input: { to: ["all"], ask } }] };
  if (turnResults.length === asks.length) return { toolCalls: [{ name: "summarize", input: closing }] };
  // The summary was refused: the person cut in, or a seat failed.
  const unresolved = ["The meeting left its script, and a script cannot follow."];
  return { toolCalls: [{ name: "summarize", input: { decision: closing.decision, unresolved } }] };
}

/** The script of the examples/shop meeting, for the `api` agent. `pace` is the pause before each answer, in ms. */
export const example =
  (pace = 0) =>
  (request) => ({
    ...(request.tools.includes("speak") ? facilitator(request) : standIn(request)),
    // No tokens were spent, so none are reported.
    usage: { input: 0, output: 0 },
    delay: pace,
    chunkDelay: pace / 8,
  });
