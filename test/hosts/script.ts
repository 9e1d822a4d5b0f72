// A whole meeting for the scripted model, in any host. It answers only from what the tools really returned.

export const QUESTION = "Should the rules engine require a country code?";
export const SEATS = ["../ui", "../backend-a", "../backend-b"];
export const TYPED = `${QUESTION} ${SEATS.join(" ")}`;

const toolNamed = (request, name) => request.tools.find((tool) => new RegExp(`(^|_)${name}$`, "i").test(tool));
export const call = (request, name, input) => ({ toolCalls: [{ name: toolNamed(request, name), input }] });

export const isFacilitator = (request) => toolNamed(request, "speak") !== undefined;
export const isStandIn = (request) => !isFacilitator(request) && toolNamed(request, "read") !== undefined;

/** Every result of a verb that the facilitator has been given. */
export const resultsOf = (request): string[] =>
  request.messages.flatMap(({ toolResults }) => toolResults.map(({ text }) => text));

/** Hosts wrap a result in JSON, or put lines of their own around it. */
const unwrapped = (text: string) => text.replaceAll("\\n", "\n");

/**
 * Asks everyone until twelve rounds are used. At a pause it tries twice more, as an eager model would, and then ends
 * its turn; the person's next message sets it going again.
 */
export function facilitator(request, { rounds = 12 } = {}) {
  const results = resultsOf(request).map(unwrapped);
  const last = results.at(-1);
  if (last === undefined) {
    const [, topic, seats] = /(Should [^?\n]+\?)((?: \.\.\/[\w-]+)+)/.exec(request.text) ?? [];
    if (!topic) throw new Error("What the person typed did not reach the facilitator.");
    return call(request, "speak", { topic, seats: seats.trim().split(" "), to: ["all"], ask: "How is it today?" });
  }
  if (last.includes("[Summary]")) return `The meeting is over. ${/Log: \S+/.exec(last)}`;
  if (last.includes("still speaking")) return call(request, "status", { wait: true });
  const blocked = request.turnResults.filter(({ text }) => !/\] #\d+|still speaking/.test(text));
  if (blocked.length >= 3) return `I cannot go on: ${last}`;

  const used = Number(results.findLast((text) => /Rounds: \d+/.test(text))?.match(/Rounds: (\d+)/)?.[1] ?? 0);
  if (used < rounds) {
    const ask = used + 3 < rounds ? `What else, after ${used} rounds?` : "Last words?";
    const opening = used ? {} : request.messages.flatMap(({ toolCalls }) => toolCalls)[0].input;
    return call(request, "speak", { ...opening, to: ["all"], ask });
  }
  const places = [...results.join("\n").matchAll(/^Evidence: (\S+)/gm)].map(([, place]) => place);
  return call(request, "summarize", { decision: `Not yet. It is handled in ${places.join(", ")}.` });
}

/** Searches for the word, reads the first file that has it, and quotes the line. */
export function standIn(request, word = "country") {
  const said = request.messages.some(({ role, text }) => role === "assistant" && text.includes("Evidence:"));
  if (said) return request.lastUserText.includes("Last words?") ? "Agreed.\n\nI AM HAPPY FOR NOW!!!" : "Nothing new.";

  const [found, read] = request.turnResults.map(({ text }) => unwrapped(text));
  if (found === undefined) {
    const input = { pattern: word, glob: "*.{ts,js,py,sql}" };
    return call(request, "search", input);
  }
  const [, path, line] = /([\w./-]+\.\w+)\n(?:\d+-.*\n)*(\d+):/.exec(found) ?? [];
  if (!path) throw new Error(`The search found nothing: ${found}`);
  if (read === undefined) return call(request, "read", { path });
  const quote = new RegExp(`^\\s*${line}\\W.*?(\\w*${word}\\w*)`, "im").exec(read)?.[1];
  if (!quote) throw new Error(`Line ${line} of ${path} was not read: ${read}`);
  return `We use \`${quote}\`.\n\nEvidence: ${path}:${line} \`${quote}\`\nAction 1: Review ${path}.`;
}

export const meeting = (request) =>
  isFacilitator(request) ? facilitator(request) : isStandIn(request) ? standIn(request) : "Nothing to do.";

/** For `discuss doctor --try`: reads the file that is named, and replies with what the tool returned. */
export function trial(request) {
  const [result] = request.turnResults;
  const [path] = /\w+\.txt/.exec(request.lastUserText);
  return result?.text ?? call(request, "read", request.tools.includes("Read") ? { file_path: path } : { path });
}
