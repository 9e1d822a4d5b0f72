import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import { execa, execaSync } from "execa";
import { expect, test, vi } from "vitest";
import { meetingsMeant, meetingsOf, pickLog } from "../../src/meeting/picker.ts";
import { identify } from "../../src/seats/identity.ts";
import { binary } from "../support/sandbox.mjs";
import { add, home, logIn, read } from "./support.ts";

const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

function world() {
  const box = home();
  box.write({ "code/api/src/a": "", "code/ui/src/a": "", "code/docs/a": "", "desk/a": "" });
  const now = Date.now();
  const seat = (name) => ({ name, workspace: box.path("code", name) });
  const options = { env: box.env, extendEnv: false, reject: false };
  return {
    box,
    seat,
    topicsAt: (folder) => meetingsMeant(box.path(folder)).map(({ topic }) => topic),
    cli: (folder, ...args) => execa(process.execPath, [binary, ...args], { ...options, cwd: box.path(folder) }),
    git: (folder, ...args) =>
      execaSync(
        "git",
        ["-C", box.path(folder), "-c", "user.name=t", "-c", "user.email=t@example.com", ...args],
        options,
      ),
    async hold(topic, { at = "desk", seats = [seat("api")], ago = 0, to = ["api"], outcome } = {}) {
      vi.setSystemTime(now - ago);
      const log = await logIn(box.path(at), [], { topic, seats });
      await add(log, "Well?", { to, used: 1 }, "Facilitator");
      if (outcome) await add(log, "Done.", { outcome, used: 1 }, "Summary");
      vi.useRealTimers();
      return log;
    },
  };
}

test("a meeting is found where it was called, in and below a seat's folder, and above those", async () => {
  const { hold, seat, topicsAt } = world();
  const log = await hold("One");
  for (const folder of ["desk", "code/api", "code/api/src", "code", ""]) expect(topicsAt(folder)).toEqual(["One"]);
  for (const folder of ["code/ui", "code/docs"]) expect(topicsAt(folder)).toEqual([]);
  await add(log, "ui joins.", { joins: [seat("ui")] }, "Discuss");
  expect(topicsAt("code/ui/src")).toEqual(["One"]);
});

test.each([undefined, "https://example.com/acme/api.git"])(
  "a second clone finds it, with origin %s",
  async (origin) => {
    const { box, hold, seat, topicsAt, git } = world();
    for (const folder of ["code/api", "code/ui"]) {
      git(folder, "init");
      git(folder, "commit", "--allow-empty", "-m", folder);
    }
    git("", "clone", "code/api", "second");
    if (origin) for (const folder of ["code/api", "second"]) git(folder, "config", "remote.origin.url", origin);
    const seatAt = async (folder) => ({ ...seat("api"), workspace: folder, repository: await identify(folder) });
    await hold("One", { seats: [await seatAt(box.path("code/api"))] });
    expect([topicsAt("second"), topicsAt("code/ui")]).toEqual([["One"], []]);
    expect(meetingsOf(await seatAt(box.path("second")))).toMatchObject([{ topic: "One" }]);
  },
);

test("a meeting called above a repository does not hide one in which that repository sat", async () => {
  const { hold, seat, topicsAt, git } = world();
  for (const folder of ["code/api", "code/docs"]) git(folder, "init");
  await hold("With api", { ago: DAY });
  await hold("Without", { at: "code", seats: [seat("ui")] });
  expect([topicsAt("code/api"), topicsAt("code/docs")]).toEqual([["With api"], ["Without"]]);
});

test("a save or a later mark does not make a meeting the latest, and a follow-up does", async () => {
  const { hold, seat, box } = world();
  const old = await hold("Old", { ago: 7 * DAY, outcome: "Agreed" });
  const recent = await hold("Recent", { ago: DAY, outcome: "Agreed" });
  writeFileSync(old.path, read(old));
  await add(old, "Review this.", { to: ["api"], used: 2 }, "Facilitator");
  expect(pickLog(box.path("desk"))).toBe(recent.path);
  expect(meetingsOf(seat("api"))).toMatchObject([{ topic: "Recent" }, { topic: "Old", outcome: "Agreed", rounds: 2 }]);
  await add(old, "And now?", { reopens: true, used: 3 }, "Facilitator");
  const [latest] = meetingsMeant(box.path("desk"));
  expect([latest.topic, latest.outcome]).toEqual(["Old", undefined]);
});

test("a log that the user never added to is found from its folder alone, and other files are no meetings", async () => {
  const { box, seat, topicsAt } = world();
  const released = readFileSync(new URL("../released/0.1.0/meeting.md", import.meta.url), "utf8");
  box.write({
    "desk/.discuss/meetings/2027-01-01-old.md": released.replace(
      "seats:\n",
      `seats:\n  - ${JSON.stringify(seat("api"))}\n`,
    ),
    "desk/.discuss/meetings/notes.md": "---\ntitle: Notes\n---\n\nMine.\n",
    "desk/.discuss/meetings/folder.md/a": "",
  });
  expect(meetingsMeant(box.path("desk"))).toMatchObject([{ rounds: 14, outcome: "Agreed" }]);
  expect([topicsAt("code/api"), meetingsOf(seat("api"))]).toEqual([[], []]);
});

test("a deleted log is listed, is never passed over, and comes back when it is named", async () => {
  const { box, hold, cli } = world();
  await hold("Older", { ago: DAY });
  const log = await hold("Latest");
  const whole = read(log);
  rmSync(log.path);
  expect((await cli("code/api", "list")).stdout).toMatch(/latest\.md\n.*Latest\n.*\n {2}Deleted[\s\S]*Older/);
  expect(() => pickLog(box.path("desk"))).toThrow(/was deleted/);
  expect((await cli("desk", "say", "Hello.")).exitCode).toBe(1);
  expect(existsSync(log.path)).toBe(false);
  await cli("code/api", "stop", basename(log.path));
  expect(read(log)).toContain(whole);
});

test("discuss delete removes a deleted log's copy, and no file that is not a log", async () => {
  const { hold, cli, topicsAt, box } = world();
  const log = await hold("One");
  rmSync(log.path);
  expect((await cli("desk", "delete", basename(log.path))).exitCode).toBe(0);
  expect(topicsAt("desk")).toEqual([]);
  for (const name of ["a", "."]) expect((await cli("desk", "delete", name)).stderr).toContain("Nothing was deleted");
  expect(existsSync(box.path("desk/a"))).toBe(true);
});

test.each([
  ["one has waited a while and another is under way", { ago: 30 * MINUTE, to: ["You"] }, {}],
  ["two are open, an hour apart", { ago: 60 * MINUTE }, {}],
  ["the latest has closed and an earlier one was left open", { ago: 60 * MINUTE }, { outcome: "Agreed" }],
])("discuss say refuses where %s", async (_, earlier, later) => {
  const { hold, cli } = world();
  const logs = [await hold("Earlier", earlier), await hold("Later", later)];
  expect((await cli("code/api", "say", "Yes.")).stderr).toMatch(/Several meetings[\s\S]*Later[\s\S]*Earlier/);
  expect(logs.map(read).join()).not.toContain("Yes.");
});

test("discuss say does not answer a question that was left last week", async () => {
  const { hold, cli } = world();
  await hold("Left", { ago: 7 * DAY, to: ["You"] });
  const { path } = await hold("Today");
  expect((await cli("desk", "say", "Yes.")).stdout).toBe(`Added to ${path}`);
});
