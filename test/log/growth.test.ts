import { expect, test } from "vitest";
import { Contents } from "../../src/log/contents.ts";
import { escapeText } from "../../src/log/escape.ts";
import { formatEntry, parseEntries } from "../../src/log/format.ts";
import { formatHeader, parseHeader } from "../../src/log/header.ts";
import { amend } from "../../src/minutes/actions.ts";
import { readLines } from "../../src/minutes/parse/format-1/lines.ts";
import { endsQuiet } from "../../src/minutes/parse/format-1/quiet.ts";
import { transcribe } from "../../src/minutes/transcript.ts";
import { code } from "../../src/minutes/words.ts";
import { viewOfEntries } from "../support/minutes.mjs";

const header = { discuss: 1, id: "id", topic: "t", rounds: 9, seats: [{ name: "ui" }] };
const entry = (n, text, more) => ({ n, at: "2027-01-02T09:00:00.000Z", from: "ui", text, ...more });
const times = (count, piece) => Array.from({ length: count }, (_, i) => piece(i + 1)).join("");
const logOf = (count, piece) => formatHeader(header) + times(count, piece);

function load(...texts) {
  const contents = new Contents(header);
  for (const text of texts) contents.load(text, "log.md");
  if (contents.settleMs !== undefined) contents.appended(contents.mending());
  return contents;
}

/** Processor time, which a busy machine does not stretch. */
function cost(work) {
  const before = process.cpuUsage();
  try {
    work();
  } catch (error) {
    if (!/damaged|has lost/.test(error.message)) throw error;
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000;
}

/** Sixteen times the input costs 16 times as much if the work is linear, and 256 times if it is quadratic. */
function isLinear(size, prepare) {
  const [small, large] = [prepare(size / 16), prepare(size)];
  return [1, 2, 3].some(() => {
    const ms = cost(large);
    return ms < 100 || ms < 64 * cost(small);
  });
}

const readers = {
  escapeText,
  readLines: (text) => amend(new Map(), "ui", 1, readLines(text, "ui", ["ui", "api"]).actions),
  endsQuiet: (text) => endsQuiet(`${text} I AM HAPPY FOR NOW!!!`),
  transcribe: (text) => transcribe(entry(1, text), header.seats),
  code,
  parseEntries: (text) => parseEntries(text + formatEntry(entry(1, "x"))),
  parseHeader: (text) => parseHeader(`---\n${text}\n---\n`, "log.md"),
  mending: (text) => load(logOf(1, (n) => formatEntry(entry(n, "x"))) + text),
};
const runs = [" ", "\n", "\r", "*", "`", "-", "[", "> ", "1", "a.", "| ", "<a ", "![", "` ", "```a\n", "---\n", "- "];
const shapes = [
  ...["", "Evidence: ", "Evidence: a.ts:1 ", "Action 1: x", "Action |\n"].flatMap((lead) =>
    runs.map((run) => [lead, run]),
  ),
  ...[
    "Evidence: x\n",
    "Action: do %\n",
    "Action 1: x. ",
    "Action (((((x\n",
    "<!-- discuss ",
    "[a]: ",
    "\n\n— [You]",
  ].map((run) => ["", run]),
  ["Evidence: ", "a.ts:% `x`; "],
  ["Actions:\n", "- do %\n"],
];

test.each(Object.entries(readers))("no text makes %s quadratic", (_, read) => {
  const slow = shapes.filter(
    ([lead, run]) =>
      !isLinear(65_536, (size) => {
        const text = `${lead}${times(size / run.length, (i) => run.replace("%", i))}x`;
        return () => read(text);
      }),
  );
  expect(slow).toEqual([]);
});

test("opening a log is linear, with an action in every entry and typing between them", () => {
  const linear = isLinear(8000, (count) => {
    const stages = [Array.from({ length: count }, (_, i) => `ui ${i + 1}`)];
    const text = logOf(count, (n) => `\nStray ${n}.\n${formatEntry(entry(n, `Action: Do ${n}.`))}`);
    return () => {
      const summary = entry(count + 1, "", { from: "Summary", facts: { stages } });
      expect(viewOfEntries(header, [...load(text).entries, summary]).stages[0]).toHaveLength(count);
    };
  });
  expect(linear).toBe(true);
});

test("restoring is linear", () => {
  const linear = isLinear(16_000, (count) => {
    const [whole, stale] = [count, 1].map((length) => logOf(length, (n) => formatEntry(entry(n, "x"))));
    return () => expect(load(whole, stale, stale).entries).toHaveLength(count);
  });
  expect(linear).toBe(true);
});
