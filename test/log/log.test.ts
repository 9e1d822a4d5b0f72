import {
  appendFileSync,
  cpSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, test, vi } from "vitest";
import { privateFolder } from "../../src/log/cards.ts";
import { findLog, glance, meetingsCalledIn } from "../../src/log/folder.ts";
import { Log } from "../../src/log/log.ts";
import { add, filesWith, home, logIn, read, textsOf } from "./support.ts";

/** A log of three entries, and an editor's buffer that was loaded after the second. */
async function edited(header) {
  const box = home();
  const log = await logIn(box.path("shop"), ["First.", "The key is hunter2."], header);
  const buffer = read(log);
  await add(log, "Third.");
  return { box, log, buffer, whole: read(log), save: (text) => writeFileSync(log.path, text) };
}
const ALL = ["First.", "The key is hunter2.", "Third."];

describe.each([
  ["opens", (path) => Log.open(path)],
  ["only lists", glance],
])("the next process that %s a log", (_, look) => {
  test("gives back what a stale save took", async () => {
    const { log, buffer, whole, save } = await edited();
    save(buffer);
    await look(log.path);
    expect(read(log)).toBe(whole);
  });

  test("leaves a whole log as it is, even with typing at its end", async () => {
    const { log, whole, save } = await edited();
    save(`${whole}A note.`.replaceAll("\n", "\r\n"));
    const { ctimeMs } = statSync(log.path);
    vi.setSystemTime(Date.now() + 60_000);
    await look(log.path);
    expect(statSync(log.path).ctimeMs).toBe(ctimeMs);
  });

  test("takes blanked words out of the copy, the index, drafts and a killed server's live files", async () => {
    const { box, log, whole, save } = await edited({ topic: "One two three four five six seven eight hunter2?" });
    for (const draft of ["copy.jsonl.123", "card.json.456"])
      writeFileSync(join(privateFolder(log.path), draft), "hunter2");
    box.write({ [`shop/.discuss/meetings/.live/${basename(log.path)}.seat`]: '{"text":"hunter2"}' });
    save(whole.replaceAll("hunter2", "blank"));
    await look(log.path);
    expect(filesWith(box, "hunter2")).toEqual([]);
    rmSync(log.path);
    findLog(box.path("shop"), log.path);
    expect(await textsOf(log)).toEqual(["First.", "The key is blank.", "Third."]);
  });

  test.each([
    ["an entry", (text) => text.replace("is hunter2", "is blank"), ["First.", "The key is blank.", "Third."]],
    ["a deleted entry", (text) => text.replace(/\n---\n\n\[ui\]\n\nThe key[\s\S]*?-->\n/, ""), ["First.", "Third."]],
    ["the topic", (text) => text.replaceAll("swordfish", "blank"), ALL],
  ])("does not let a stale save bring back the words of %s", async (what, blank, texts) => {
    const { box, log, buffer, whole, save } = await edited({ topic: "1 2 3 4 5 6 7 8 swordfish" });
    save(blank(whole));
    await look(log.path);
    save(`${buffer}\nMy note.\n`);
    await look(log.path);
    expect(filesWith(box, what === "the topic" ? "swordfish" : "hunter2")).toEqual([]);
    expect((await textsOf(log)).sort()).toEqual([...texts, "My note."].sort());
  });
});

test("undoing an edit stands", async () => {
  const { log, whole, save } = await edited();
  save(whole.replace("hunter2", "blank"));
  await textsOf(log);
  save(whole);
  expect(await textsOf(log)).toEqual(ALL);
});

test("typing that is blanked in an editor which has not reloaded is not restored", async () => {
  const { box, log, whole, save } = await edited();
  log.stopWaitingForEditor();
  for (const word of ["swordfish", "blank"]) {
    save(`${whole}\nMy password is ${word}.`);
    await log.append(() => []);
  }
  expect(await textsOf(log)).toEqual([...ALL, "My password is blank."]);
  expect(filesWith(box, "swordfish")).toEqual([]);
});

test("a log that a crash cut short anywhere is made whole", async () => {
  const { log, whole } = await edited();
  const lengths = [0, 20, whole.indexOf("First"), whole.indexOf("hunter2"), whole.length - 30];
  for (const text of [...lengths.map((length) => whole.slice(0, length)), "\0".repeat(500)]) {
    writeFileSync(log.path, text);
    expect((await textsOf(log)).filter((each) => !each.includes("interrupted"))).toEqual(ALL);
    expect(read(log)).toContain("Third.");
  }
});

test("a slow save in place is waited for, and keeps its typing", async () => {
  const { log, whole, save } = await edited();
  save("");
  utimesSync(log.path, 1, 1);
  const reading = log.read();
  await sleep(600);
  expect(read(log)).toBe("");
  save(`${whole}Mine.`);
  await reading;
  expect(read(log)).toBe(`${whole}Mine.`);
});

test("a torn or missing copy is made again from the log", async () => {
  const { log, buffer, save } = await edited();
  appendFileSync(join(privateFolder(log.path), "copy.jsonl"), '{"n":4,"te');
  await add(await Log.open(log.path), "Fourth.");
  rmSync(privateFolder(log.path), { recursive: true });
  await add(log, "Fifth.");
  save(buffer);
  expect(await textsOf(log)).toEqual([...ALL, "Fourth.", "Fifth."]);
});

test("a process that is about to exit restores without waiting for the rest of a sentence", async () => {
  const { log, buffer, save } = await edited();
  vi.setSystemTime(0);
  save(`${buffer}No, but`);
  const mended = log.append(() => []);
  log.stopWaitingForEditor();
  await mended;
  expect(await textsOf(log)).toEqual([...ALL, "No, but"]);
});

test("an append adds only its own line to the copy, also after another process's", async () => {
  const { log } = await edited();
  const copy = join(privateFolder(log.path), "copy.jsonl");
  const [before, { ino }] = [readFileSync(copy, "utf8"), statSync(copy)];
  const { entries } = log;
  await add(await Log.open(log.path), "Fourth.");
  await add(log, "Fifth.");
  expect(readFileSync(copy, "utf8").replace(before, "")).toMatch(/^.*Fourth.*\n.*Fifth.*\n$/);
  expect(statSync(copy).ino).toBe(ino);
  expect(log.entries).toBe(entries);
  expect([copy, dirname(copy)].map((path) => statSync(path).mode & 0o077)).toEqual([0, 0]);
});

test("one log in two places is two meetings, and neither is handed the other's entries", async () => {
  const { box, log, buffer } = await edited();
  box.write({ "other/log.md": buffer });
  const other = await Log.open(box.path("other/log.md"));
  await add(other, "Only there.");
  expect(await textsOf(other)).toEqual([...ALL.slice(0, 2), "Only there."]);
  expect(await textsOf(log)).toEqual(ALL);
});

test("a cloned log that claims a deleted meeting's id gets nothing of it, even at its path", async () => {
  const { box, log, buffer, save } = await edited();
  rmSync(log.path);
  const header = buffer.slice(0, buffer.indexOf("\n---\n\n[ui]"));
  box.write({ "shop/.discuss/meetings/a.md": header, "clone/b.md": buffer });
  expect(await textsOf({ path: box.path("shop/.discuss/meetings/a.md") })).toEqual([]);
  expect(await textsOf({ path: box.path("clone/b.md") })).toEqual(ALL.slice(0, 2));
  expect(glance(log.path).deleted).toBe(true);
  save(`${header}\n---\n\n[ui]\n\nMine.\n\n<!-- discuss {"n":1,"at":"2020-01-01T00:00:00Z"} -->\n`);
  expect(await textsOf(log)).toEqual(["Mine."]);
});

test.each([
  ["moved after a stale save", renameSync, true],
  ["moved to another disk", (from, to) => [cpSync(from, to, { recursive: true }), rmSync(from, { recursive: true })]],
])("the copy follows a project that was %s", async (_, move, isStale) => {
  const { box, log, buffer, whole, save } = await edited();
  save((isStale ? buffer : whole).replace("hunter2", "blank"));
  move(box.path("shop"), box.path("moved"));
  expect(await textsOf(meetingsCalledIn(box.path("moved"))[0])).toEqual(["First.", "The key is blank.", "Third."]);
  expect(existsSync(privateFolder(log.path))).toBe(false);
  expect(filesWith(box, "hunter2")).toEqual([]);
});

test("a deleted log keeps its name, and its copy goes after 30 days", async () => {
  const { box, log } = await edited();
  rmSync(box.path("shop/.discuss"), { recursive: true });
  const next = await logIn(box.path("shop"), ["New."]);
  expect(next.path).not.toBe(log.path);
  const listedAfter = (days) => {
    vi.setSystemTime(Date.now() + days * 24 * 60 * 60_000);
    return meetingsCalledIn(box.path("shop")).map(({ deleted }) => deleted);
  };
  expect(listedAfter(29)).toEqual([undefined, true]);
  expect(listedAfter(2)).toEqual([undefined]);
  expect(filesWith(box, "hunter2")).toEqual([]);
});

test("without a state folder the meeting goes on, says so once, and restores from memory", async () => {
  const box = home();
  box.write({ "home/.local": "" });
  const told = vi.spyOn(console, "error").mockImplementation(() => {});
  const log = await logIn(box.path("shop"), ["First."]);
  const buffer = read(log);
  await add(log, "Second.");
  writeFileSync(log.path, buffer);
  await add(log, "Third.");
  expect(await textsOf(log)).toEqual(["First.", "Second.", "Third."]);
  expect(meetingsCalledIn(box.path("shop"))).toMatchObject([{ path: log.path }]);
  expect(told.mock.calls).toEqual([[expect.stringMatching(/state.discuss cannot be written.*XDG_STATE_HOME/)]]);

  rmSync(box.path("home/.local"));
  await add(log, "Fourth.");
  writeFileSync(log.path, buffer);
  expect(await textsOf(log)).toHaveLength(4);
});
