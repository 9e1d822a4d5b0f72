// What a meeting's requests would cost: the API caches the start of a request where an earlier one had the same.
import { seatOf } from "./scenario.mjs";

const sum = (values) => values.reduce((total, value) => total + value, 0);
const listOf = (content = []) => (typeof content === "string" ? [{ type: "text", text: content }] : content);

/** A request in the order in which the API caches it, less the marks that say where to cache. */
function blocksOf({ body }) {
  // Claude Code's attribution line differs between sessions, and is no part of the prompt.
  const system = listOf(body.system).filter(({ text }) => !text.startsWith("x-anthropic-billing-header"));
  const messages = body.messages.flatMap(({ role, content }) => listOf(content).map((block) => ({ role, ...block })));
  return [...(body.tools ?? []), ...system, ...messages].map(({ cache_control, ...block }) => JSON.stringify(block));
}

function sharedStart(blocks, earlier) {
  const differs = blocks.findIndex((block, i) => block !== earlier[i]);
  return differs < 0 ? blocks : blocks.slice(0, differs);
}

export function trafficOf(requests) {
  const all = requests.map(blocksOf);
  const cached = all.map((blocks, i) =>
    Math.max(0, ...all.slice(0, i).map((earlier) => Buffer.byteLength(sharedStart(blocks, earlier).join("")))),
  );
  const extendsPrevious = requests.map((request, i) => {
    const previous = all[requests.slice(0, i).findLastIndex((earlier) => seatOf(earlier) === seatOf(request))];
    return !previous || !seatOf(request) || sharedStart(all[i], previous).length === previous.length;
  });
  const sent = sum(requests.map(({ bytes }) => bytes));
  return { sent, uncached: sent - sum(cached), onlyGrows: extendsPrevious.every(Boolean) };
}
