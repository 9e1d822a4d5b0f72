import { expect, test } from "vitest";
import { formatEntry, parseEntries } from "../../src/log/format.ts";
import { decode, formatHeader, parseHeader } from "../../src/log/header.ts";
import { writeBrief } from "../../src/minutes/brief.ts";
import * as events from "../../src/minutes/events.ts";
import { keyOf } from "../../src/minutes/parse/citation.ts";
import { writeSummary } from "../../src/minutes/summary.ts";
import { entryOf, viewOfEntries } from "../support/minutes.mjs";

const decision = "### Record\n\nRequire it.\n\n### Who does what\n\nSee below.";
const summary = entryOf(2, writeSummary(viewOfEntries({}, []), { decision, order: [], unresolved: ["Old orders"] }));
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
  const read = events.decode(saved);
  const parts = [read.outcome, read.decision, ...read.openPoints, ...read.record].map((part) =>
    part.replaceAll("\u00a0", " ").replace(/ +$/gm, ""),
  );
  expect(typed.text).toBe("Mind Norway.");
  expect(parts).toEqual(["Agreed, with 1 open point", decision, "Old orders", "0 seats, 0 rounds."]);
});

test("evidence that only a guest has checked says so, in the summary and in the brief", () => {
  const place = { path: "a.ts", line: 1 };
  const evidence = [{ of: keyOf({ ...place, quote: "x" }), ...place }];
  const reply = entryOf(2, { kind: "reply", from: "far", text: "Evidence: a.ts:1 `x`", byGuest: true, evidence });
  const held = viewOfEntries({ seats: [{ name: "far", peer: "far" }] }, [reply]);
  const closed = entryOf(3, writeSummary(held, { decision: "Go.", order: [], unresolved: [] }));
  expect(closed.text).toContain("1 of 1 quote found (1 on a guest's word).");
  expect(writeBrief(held, events.decode(closed), held.attendees[0], { log: "log.md", unfinished: [] })).toContain(
    "found, as checked by the guest",
  );
});

test("within a stage, each seat's actions stand together and in its own order", () => {
  const replies = ["ui", "api"].map((from) => ({ n: 2, at: "", from, text: "Action 1: a\nAction 2: b" }));
  const held = viewOfEntries({ seats: [{ name: "ui" }, { name: "api" }] }, replies);
  const order = [["api 2", "ui 2", "api 1", "ui 1"]];
  expect(writeSummary(held, { decision: "Go.", order, unresolved: [] }).stages).toEqual([
    ["api 1", "api 2", "ui 1", "ui 2"],
  ]);
});
