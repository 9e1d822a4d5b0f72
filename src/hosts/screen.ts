// Claude Code shows nothing of a tool's call or result, so a hook puts the meeting on the screen.
import { oneLine, printable } from "../base/text.ts";

/** Claude Code moves a message of over 10,000 characters to a file. */
const MOST_CHARACTERS = 8000;

/** The first line of an entry. In a result, a line of a reply that looks like one has a backslash in front. */
const HEAD = /^\[[^\n]+\] #\d+(?: to [^\n]+)?$/m;

/** What code adds after the entries for the facilitator alone: the action ids, and the calls that it should make. */
const FOR_THE_MODEL = /^Actions:\n- |\bstatus\(\{(?:wait: true|since: \d+)\}\)/;

/** The person has the document already. No seat can be called Discuss, so no reply can hide behind these words. */
const DOCUMENT = /^(\[Discuss\] #\d+\n)A document that the person shares, ([^\n]+):\n[\s\S]*/;
const REST_OF_DOCUMENT = /^\[Discuss\] #\d+\n\(continued\)/;

const bold = (text: string) => `\x1b[1m${text}\x1b[22m`;

/** Cuts the longest texts until all fit. */
function share(texts: string[]): string[] {
  let [room, most] = [MOST_CHARACTERS, Number.POSITIVE_INFINITY];
  for (const [i, length] of texts
    .map((text) => text.length)
    .sort((a, b) => a - b)
    .entries()) {
    if (length * (texts.length - i) > room) most = Math.min(most, Math.floor(room / (texts.length - i)));
    else room -= length;
  }
  const rest = "…\n(The rest is in the log.)";
  return texts.map((text) => (text.length > most ? text.slice(0, most - rest.length).toWellFormed() + rest : text));
}

/** The screen renders no markdown, so headings and strong words become bold. */
const emphasised = (text: string) =>
  text.replace(/^#{1,6} (.+)$|\*\*(?=\S)([^*\n]+)\*\*/gm, (_, heading, strong) => bold(heading ?? strong));

/** What the person should see of a verb's result: what was said, where the log is, and how things stand. */
export function resultOnScreen(result: string, { to, ask }: { to?: unknown; ask?: unknown } = {}): string {
  const paragraphs = printable(result).split("\n\n");
  if (result.startsWith("[Summary]\n")) {
    const log = paragraphs.pop();
    const [summary = ""] = share([paragraphs.join("\n\n").replace("[Summary]", "**Summary**")]);
    return `\n${emphasised(summary)}\n\n${log}`;
  }
  const state = paragraphs.pop()?.replace(/ \(\d+ unread[^)]*\)/g, "");
  while (FOR_THE_MODEL.test(paragraphs.at(-1) ?? "") && !HEAD.test(paragraphs.at(-1) ?? "")) paragraphs.pop();
  const text = paragraphs.join("\n\n").replace(/\n\[Discuss\] Actions recorded: .*/g, "");
  const entries = text
    .split(new RegExp(`(?=${HEAD.source})`, "m"))
    .filter((entry) => HEAD.test(entry) && !REST_OF_DOCUMENT.test(entry));
  // The result leaves out what the facilitator asked, since it knows. An ask that was paused reached nobody.
  const isAsked = typeof ask === "string" && (entries.length > 0 || result.includes("still speaking"));
  const asked = isAsked ? [printable(`[Facilitator] #0 to ${oneLine([to].flat().join(", "))}\n${ask}`)] : [];
  const shown = share([...asked, ...entries.slice(-40)].map((entry) => entry.replace(DOCUMENT, "$1Shared: $2").trim()));
  if (!shown.length) return "";

  // An opening result begins with these two.
  const opening = paragraphs.slice(0, 2).filter((paragraph) => /^(Log: .*\.md|Running on: .*)$/.test(paragraph));
  const titled = shown.map((entry) => emphasised(entry).replace(/^(\[.+\]) #\d+/, (_, name) => bold(name)));
  return `\n${[...titled, [state?.slice(0, 400), ...opening.reverse()].join("\n")].join("\n\n")}`;
}
