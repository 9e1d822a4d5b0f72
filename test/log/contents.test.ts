import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Contents } from "../../src/log/contents.ts";
import { formatEntry } from "../../src/log/format.ts";
import { formatHeader } from "../../src/log/header.ts";
import { decode } from "../../src/minutes/events.ts";
import { fuzzing } from "../support/fuzz.mjs";

const header = { discuss: 1, id: "id", topic: "t", rounds: 9, seats: [{ name: "ui" }] };
const marksIn = (text) => text.match(/\b(?:said|typed|torn)-\d+/g) ?? [];

/** One file, three processes that read it only when they are told to, and an editor's buffer. */
function world({ hasCopy = false } = {}) {
  const readers = [0, 1, 2].map(() => new Contents(header));
  let copy = "";
  const keep = (contents) => {
    if (hasCopy) copy = JSON.stringify(contents.known);
  };
  let time = 0;
  vi.setSystemTime(time);
  const it = {
    file: `${formatHeader(header)}\n# t\n`,
    read(i) {
      readers[i].load(it.file, "log.md", copy ? JSON.parse(copy) : undefined);
      keep(readers[i]);
      return readers[i];
    },
    kill(i) {
      if (hasCopy) readers[i] = new Contents(header);
    },
    mend(i) {
      const contents = it.read(i);
      if (contents.settleMs !== undefined) write(contents, contents.mending());
      expect(contents.settleMs).toBeUndefined();
      return contents;
    },
    append(i, text, facts) {
      const contents = it.mend(i);
      write(
        contents,
        contents.separator + formatEntry(contents.numbering()({ from: "ui", text, ...(facts && { facts }) })),
      );
    },
    fresh() {
      const contents = new Contents(header);
      contents.load(it.file, "log.md");
      return contents.entries;
    },
  };
  function write(contents, text) {
    vi.setSystemTime(++time);
    it.file += text;
    contents.appended(text);
    keep(contents);
  }
  it.append(0, "First.");
  return it;
}

const who = fc.nat(2);
const step = fc.oneof(
  { weight: 3, arbitrary: fc.tuple(fc.constant("append"), who) },
  fc.tuple(fc.constantFrom("read", "mend", "kill"), who),
  fc.tuple(fc.constantFrom("reload", "save", "save")),
  fc.tuple(fc.constant("type"), fc.constantFrom("\n%.", " % and", "\n\n- %\n", "\n```\n%", "\n\n— [You]\n\n%")),
  fc.tuple(fc.constant("tear"), fc.nat(50)),
);

/** Each of these once lost an entry, or numbered two alike. */
const found = [
  "type, tear 26, save, append 1, read 2, save, tear 0, append 2",
  "append 1, type, append 0, type, tear 0, append 1, save",
  "append 1, save, append 0, read 1, type, append 1",
  "tear 2, append 2, append 0, save, append 1, mend 0, append 1, save, append 2, append 0, append 1",
  "tear 2, append 0, read 1, save, append 1, append 2, save, append 0, append 2, append 0, type, append 1",
];
const readStep = (text) => [text.split(" ")[0], text === "type" ? "\n%." : Number(text.split(" ")[1])];

test.each(["with a copy and kills", "with no copy"])(
  "through stale saves, typing and torn tails %s, all is kept, once",
  (how) => {
    const hasCopy = how !== "with no copy";
    fc.assert(
      fc.property(fc.array(step, { maxLength: 25, size: "max" }), (steps) => {
        const log = world({ hasCopy });
        const owed = [];
        const mark = (kind) => owed[owed.push(`${kind}-${owed.length}`) - 1];
        let buffer = log.file;
        for (const [what, how] of steps) {
          if (what === "append") log.append(how, mark("said"));
          else if (["read", "mend", "kill"].includes(what)) log[what](how);
          else if (what === "reload") buffer = log.file;
          else if (what === "tear") {
            log.mend(0);
            log.file += formatEntry({ n: 99, at: "", from: "ui", text: "torn-0" }).slice(0, how);
            log.mend(how % 3);
          } else {
            if (what === "type") buffer += `\n${how.replace("%", mark("typed"))}`;
            log.file = buffer;
          }
        }
        for (const i of [0, 1, 2, 0, 1, 2]) log.mend(i);
        const entries = log.fresh();
        expect(entries.flatMap(({ text }) => marksIn(text)).sort()).toEqual(owed.sort());
        expect(new Set(entries.map(({ n }) => n)).size).toBe(entries.length);
        expect(entries.filter(({ from, torn }) => from === "Discuss" && !torn)).toEqual([]);
        for (const i of [0, 1, 2]) expect(log.read(i).entries).toEqual(entries);
      }),
      { ...fuzzing(500), examples: found.map((steps) => [steps.split(", ").map(readStep)]) },
    );
  },
);

test("an entry that the person deletes from the middle stays deleted", () => {
  const log = world();
  const before = log.file;
  log.append(0, "A secret.");
  const secret = log.file.slice(before.length);
  log.append(0, "Last.");
  log.file = log.file.replace(secret, "");
  expect(log.mend(0).entries.map(({ text }) => text)).toEqual(["First.", "Last."]);
});

test("an append that lands just after a stale save does not make what is missing look deleted", () => {
  const log = world();
  const stale = log.file;
  log.append(0, "Second.");
  const before = log.file;
  log.append(0, "Third.");
  log.read(0).markPossiblyLost(log.read(0).entries.slice(-1));
  log.file = stale + log.file.slice(before.length);
  log.mend(0);
  expect(log.fresh().map(({ text }) => text)).toEqual(["First.", "Third.", "Second."]);
});

test("restoring waits only where the person is in mid-sentence", () => {
  const log = world();
  const stale = log.file;
  log.append(0, "Second.");
  const waits = ["", "No.", "No, but"].map((typing) => {
    log.file = stale + typing;
    return log.read(0).settleMs;
  });
  expect(waits).toEqual([0, 0, 4000]);
});

test("the same words typed between entries twice are delivered twice", () => {
  const log = world();
  for (const next of ["Second.", "Third."]) {
    const before = log.file;
    log.append(0, next);
    log.file = `${before}Yes.\n${log.file.slice(before.length)}`;
    log.mend(0);
  }
  expect(log.fresh().filter(({ text }) => text === "Yes.")).toHaveLength(2);
});

test("nonsense in an agent's figures does not damage the log", () => {
  const log = world();
  log.append(0, "Paid for.", { usage: { input: Number.NaN, output: -1 }, evidence: [{ of: "x", line: 1.5 }] });
  expect(decode(log.fresh().at(-1))).toMatchObject({ text: "Paid for.", usage: undefined, evidence: undefined });
});
