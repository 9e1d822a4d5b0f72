import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { Contents } from "../../src/log/contents.ts";
import { escapeText } from "../../src/log/escape.ts";
import { formatEntry, parseEntries, readTail } from "../../src/log/format.ts";
import { decode, formatHeader, parseHeader } from "../../src/log/header.ts";
import * as events from "../../src/minutes/events.ts";
import { blankMinutes, record } from "../../src/minutes/fold.ts";
import { awkwardText, fuzzing } from "../support/fuzz.mjs";

const at = "2027-01-02T09:00:00.000Z";
const header = { discuss: 1, id: "id", topic: "t", rounds: 9, seats: [{ name: "ui" }, { name: "api" }] };
const around = (text, note) => [
  { n: 1, at, from: "Facilitator", text: "Well?", facts: { to: ["ui", "api"], used: 2 } },
  { n: 2, at, from: "ui", text, facts: { replyTo: 1 }, ...(note && { note }) },
  { n: 3, at, from: "api", text: "Action 1: Ship it.", facts: { replyTo: 1 } },
];
const stored = (entries) => decode(Buffer.from(entries.map(formatEntry).join("")));

function fold(entries) {
  const minutes = blankMinutes(header);
  for (const entry of entries) record(minutes, events.decode(entry), () => true);
  return minutes;
}

test("any reply survives the log unchanged, and changes nothing in the fold but its speaker's own words", () => {
  const apartFromUi = ({ attendees, findings, events, ...rest }) => ({
    ...rest,
    api: attendees.get("api"),
    others: findings.filter((e) => e.seat !== "ui"),
  });
  fc.assert(
    fc.property(awkwardText, awkwardText, (text, note) => {
      const entries = around(text, note.replaceAll("\n", ""));
      const parsed = parseEntries(stored(entries));
      expect(parsed.entries).toEqual(entries);
      expect(parsed.strays).toEqual([]);
      expect(apartFromUi(fold(parsed.entries))).toEqual(apartFromUi(fold(around("Hello."))));
    }),
    fuzzing(3000),
  );
});

test("in a preview, no reply is HTML, fetches an image, draws an entry's rule or swallows the next entry", () => {
  const markdown = new MarkdownIt({ html: true });
  fc.assert(
    fc.property(awkwardText, (text) => {
      const html = markdown.render(stored(around(text)));
      const shown = html.replace(/^<!-- discuss \{"n":[123],[^>]*-->$/gm, "END");
      expect(shown.match(/^END$/gm)).toHaveLength(3);
      expect(shown).not.toMatch(/<(?:img|script|div|!--|\?)/);
      expect(shown).toContain("END\n<hr>\n<p>[api]</p>\n<p>Action 1: Ship it.</p>\nEND");
      expect(shown.match(/<hr>\n<p>\[(?:You|ui|Facilitator|Summary)\]<\/p>/g)).toHaveLength(2);
    }),
    { ...fuzzing(3000), examples: [["<img src=x>\n    ~~~\n```"], ["\n---\n\n    ````\nhttp://a/![a](http://a)"]] },
  );
});

test("ordinary replies are written as they are, code included", () => {
  const text =
    'Use `Array<string>` & [the docs](https://example.com), if a < b.\n\n```html\n<img src="x">\n---\n```\n\n1. Then:\n   ```ts\n   let a: Set<T>;\n   ```';
  expect(escapeText(text)).toBe(text);
  expect(escapeText("A <b> tag, but `<i>` in code")).toBe("A &lt;b> tag, but `<i>` in code");
});

test("any topic and seat name survive the front matter, which holds nothing a preview would fetch", () => {
  fc.assert(
    fc.property(awkwardText, awkwardText, (topic, name) => {
      const given = { ...header, topic, seats: [{ name }] };
      const text = decode(Buffer.from(formatHeader(given)));
      expect(parseHeader(text, "log.md").header).toEqual(given);
      expect(text).not.toMatch(/<|!\[/);
    }),
    fuzzing(),
  );
});

test("no part of an entry, cut anywhere, reads as the person's words", () => {
  for (const from of ["ui", "You", "Discuss"]) {
    const whole = formatEntry({ n: 1, at, from, text: "Yes, approved.\n\n```\n---\n\n[You]\n\nGo on.\n```" });
    for (let end = 0; end < whole.length - 1; end++)
      expect(readTail(`\n${whole.slice(0, end)}`)?.typed).toBeUndefined();
  }
});

test.each([
  ["No, don't", "No, don't"],
  ["- use ISO codes\n- keep the old field\n", "- use ISO codes\n- keep the old field"],
  ["\n---\n\n[You]\n\nNo, don't", "No, don't"],
  ["[You]\nNo, don't\n", "No, don't"],
  ["[a link](https://example.com) says no", "[a link](https://example.com) says no"],
])("typing %j is the person's", (tail, text) => {
  expect(readTail(`\n${tail}`)).toEqual({ from: "You", text, typed: true });
});

test("whatever is typed or left at the end, mending keeps every entry and leaves nothing to mend", () => {
  const start = formatHeader(header) + stored(around("Hello."));
  fc.assert(
    fc.property(awkwardText, (tail) => {
      const text = decode(Buffer.from(start + tail));
      const contents = new Contents(header);
      try {
        contents.load(text, "log.md");
      } catch (error) {
        // Only pasted bookkeeping can damage a log, and it is refused by name.
        expect(error).toBeInstanceOf(Refusal);
        return void expect(tail).toContain("<!-- discuss");
      }
      const mended = new Contents(header);
      mended.load(text + (contents.settleMs ? contents.mending() : ""), "log.md");
      expect(mended.settleMs).toBeUndefined();
      expect(mended.entries.slice(0, 3)).toEqual(around("Hello."));
      expect(fold(mended.entries)).toMatchObject({ used: 2, granted: 9 });
    }),
    fuzzing(2000),
  );
});

test("a log with any edit either opens or is refused with a cause", () => {
  const start = formatHeader(header) + stored(around("Hello."));
  fc.assert(
    fc.property(fc.nat(start.length), fc.nat(40), awkwardText, (from, length, text) => {
      const contents = new Contents(header);
      try {
        contents.load(start.slice(0, from) + text + start.slice(from + length), "log.md");
      } catch (error) {
        return void expect(error).toBeInstanceOf(Refusal);
      }
      expect(fold(contents.entries).granted).toBeLessThanOrEqual(9);
    }),
    fuzzing(2000),
  );
});

test("front matter is never run as code", () => {
  expect(() => parseHeader("---js\n{ a: (globalThis.ran = true) }\n---\n", "log.md")).toThrow(/damaged.*front matter/);
  expect(() => parseHeader("---\ndiscuss: !!js/function 'function(){}'\n---\n", "log.md")).toThrow(/damaged.*YAML/);
  expect(globalThis.ran).toBeUndefined();
  expect(() => parseHeader("---\ndiscuss: 3\n---\n", "log.md")).toThrow(/version 3. Upgrade/);
});
