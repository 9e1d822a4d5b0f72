import { expect, test } from "vitest";
import { formatEntry, parseEntries } from "../../src/log/format.ts";
import { decode, formatHeader, parseHeader } from "../../src/log/header.ts";
import { writeBrief } from "../../src/minutes/brief.ts";
import { blankMinutes, record } from "../../src/minutes/fold.ts";
import { partsOf, writeSummary } from "../../src/minutes/summary.ts";

const decision = "### Record\n\nRequire it.\n\n### Who does what\n\nSee below.";
const minutes = blankMinutes({ topic: "t", seats: [], rounds: 9 });
const summary = { n: 2, at: "", ...writeSummary(minutes, [], { decision, order: [], unresolved: ["Old orders"] }) };
const header = formatHeader({ discuss: 1, id: "id", topic: "t", rounds: 9, seats: [{ name: "ui" }] });
const log = `${header}\n# t\n\nMind Norway.\n\n— [You]\n\n<!-- discuss {"n":1,"typed":true,"at":""} -->\n${formatEntry(summary)}`;

test.each([
  ["as it was written", (text) => text],
  ["with spaces at the ends of lines", (text) => text.replace(/$/gm, "  ")],
  ["with carriage returns alone", (text) => text.replaceAll("\n", "\r")],
  [
    "with no-break spaces in its headings",
    (text) => text.replace(/^###.*/gm, (line) => line.replaceAll(" ", "\u00a0")),
  ],
  ["with a word added to a heading", (text) => text.replace("### Open points", "$& ✅")],
])("a log %s gives the same typing and the same parts of its summary", (_, save) => {
  const text = decode(Buffer.from(save(log)));
  const [typed, saved] = parseEntries(text.slice(parseHeader(text, "log.md").end)).entries;
  const parts = Object.values(partsOf(saved)).map((part) => part.replaceAll("\u00a0", " ").replace(/ +$/gm, ""));
  expect(typed.text).toBe("Mind Norway.");
  expect(parts).toEqual(["**Agreed, with 1 open point**", decision, "- Old orders", "- 0 seats, 0 rounds."]);
});

test("evidence that only a guest has checked says so, in the summary and in the brief", () => {
  const held = blankMinutes({ topic: "t", seats: [{ name: "far", peer: "far" }], rounds: 9 });
  const place = { path: "a.ts", line: 1 };
  held.evidence.push({ ...place, quote: "x", seat: "far", n: 2, byGuest: true, verdict: { of: "", ...place } });
  const closed = { n: 3, at: "", ...writeSummary(held, [], { decision: "Go.", order: [], unresolved: [] }) };
  expect(closed.text).toContain("1 of 1 quote found (1 on a guest's word).");
  expect(writeBrief(held, closed, held.seats.get("far"))).toContain("found, as checked by the guest");
});

test("within a stage, each seat's actions stand together and in its own order", () => {
  const held = blankMinutes({ topic: "t", seats: [{ name: "ui" }, { name: "api" }], rounds: 9 });
  for (const from of ["ui", "api"]) record(held, { n: 2, at: "", from, text: "Action 1: a\nAction 2: b" }, () => false);
  const order = [["api 2", "ui 2", "api 1", "ui 1"]];
  expect(writeSummary(held, [], { decision: "Go.", order, unresolved: [] }).stages).toEqual([
    ["api 1", "api 2", "ui 1", "ui 2"],
  ]);
});
