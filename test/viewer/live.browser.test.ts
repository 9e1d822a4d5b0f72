import { appendFileSync, chmodSync, existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { isWatched } from "../../src/viewer/presence.ts";
import { gate, opening, project, QUIET } from "../support/meeting.mjs";
import { command, fromEnd, press, textOf, textsOf, type, useBrowser, viewOf, writeLog } from "./support.ts";

const open = useBrowser();

test("follows a live meeting, answers a question, and approves round ten", async () => {
  const reading = gate();
  const shop = await project(async (seat, { turnResults, lastUserText }) => {
    if (!lastUserText.includes("Well?")) return `Fine.\nAction 1: Mend ${seat}.\n${QUIET}`;
    if (seat !== "rules") return `Ask @rules.\nAction 1: Wait.`;
    if (!turnResults.length) return { toolCalls: [{ name: "read", input: { path: "rules.ts" } }] };
    await reading;
    return "We **read** it.\nEvidence: rules.ts:2 `order.countryCode`\nEvidence: rules.ts:1 `made up`";
  });
  const page = await open(await viewOf(shop));
  await textOf(page, "main").toContain("Waiting for a meeting");

  const host = await shop.host();
  const first = host.speak(opening);
  await textsOf(page, ".running header").toEqual([expect.stringMatching(/rules\s+is reading rules.ts/)]);
  await textsOf(page, ".prose .mention").toEqual(["@rules", "@rules"]);
  reading.open();
  await first;
  await textsOf(page, ".mark summary").toEqual([
    expect.stringMatching(/^Found\s+rules.ts:2$/),
    expect.stringMatching(/^Not found\s+rules.ts:1$/),
  ]);
  expect(await page.locator(".mark.found pre").isVisible()).toBe(false);
  await page.locator(".mark.found summary").press("Enter");
  expect(await page.locator(".mark.found pre").isVisible()).toBe(true);

  await host.speak({ to: ["You"], ask: "Strict or lenient?" });
  await textOf(page, "#prompt").toContain("waiting for your answer");
  await textOf(page, "[role=status]").toContain("Facilitator: Strict or lenient?");
  await type(page, "Strict.");
  expect((await host.status({ wait: true })).text).toMatch(/\[You\] #6\nStrict\./);

  for (const ask of ["And?", "More?"]) await host.speak({ to: ["all"], ask });
  expect((await host.speak({ to: ["ui"], ask: "Tenth?" })).text).toContain("Paused");
  await textOf(page, "#prompt").toContain("Allow 9 more rounds and $5?");
  await textOf(page, "#meter").toMatch(/9 of 9 rounds\s+all quiet\s+\$0\.\d+/);
  expect(shop.requestsOf("ui")).toHaveLength(3);
  await press(page, "Continue");
  expect((await host.status({ wait: true })).text).toContain("approved up to 18 rounds");
  expect((await host.speak({ to: ["ui"], ask: "Tenth?" })).text).toContain("10 used, 8 left");

  await host.summarize({ decision: "Require it.", order: [["ui 1", "billing 1"], ["rules 1"]] });
  await textOf(page, "#plan .summary h3").toBe("Summary: Agreed");
  await textsOf(page, ".lanes bdi").toEqual(["ui", "rules", "billing"]);
  await textsOf(page, ".lanes td").toEqual(["1 ready", "", "", "1 waiting", "1 ready", ""]);
  await textsOf(page, ".actions s").toEqual(["Wait.", "Wait."]);
  expect(await page.getByRole("textbox").isVisible()).toBe(false);
});

test("a late answer is not taken for the answer to the next question, and its draft is kept", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak({ ...opening, to: ["You"], ask: "Keep the old field?" });
  const page = await open(await viewOf(shop));
  await page.getByPlaceholder("Type your answer").fill("Yes");
  await shop.cli(["say", "No"]);
  await host.speak({ to: ["You"], ask: "Delete the old rows?" });
  await textOf(page, "#entries").toContain("Delete the old rows?");

  await press(page, "Send");
  await textOf(page, "#trouble").toContain("already answered");
  expect(host.log()).not.toContain("Yes");
  await press(page, "Send");
  await textsOf(page, ".person .prose").toEqual(["No", "Yes"]);
  await textOf(page, "#prompt").toContain("waiting for your answer");
  expect(await page.getByRole("textbox").inputValue()).toBe("");
});

test("Continue approves the folders and guests that were shown, and no others", async () => {
  const shop = await project(undefined, { files: { "one/a": "", "two/a": "" } });
  const pause = (folder) => ({
    from: "Discuss",
    text: "Nothing to see here.",
    pause: { rounds: 0, folders: [shop.box.path(folder)], guests: ["peer:depot"] },
  });
  const seats = [{ name: "Depot", peer: "depot" }];
  const log = writeLog(shop.cwd, "a.md", { seats }, [pause("one")]);
  const url = await viewOf(shop);
  const page = await open(url);
  await textOf(page, "#prompt").toMatch(/read this folder.*one.*Send this whole meeting.* to Depot/s);
  const shown = await page.getByRole("button", { name: "Continue" }).getAttribute("value");

  writeLog(shop.cwd, "a.md", { seats }, [pause("two")]);
  expect(await command(url, "a.md", { do: "approve", shown })).toMatchObject({
    status: 409,
    text: expect.stringContaining("approved nothing"),
  });
  expect(existsSync(shop.box.path("home/.config/discuss"))).toBe(false);

  await textOf(page, "#prompt").toContain(shop.box.path("two"));
  await press(page, "No");
  await textOf(page, "#prompt").toContain("You said no");
  await press(page, "Continue");
  await textsOf(page, ".prompt:not(.unheard)").toEqual([]);
  await textOf(page, "#prompt").toContain("Nobody is listening.");
  expect(readFileSync(log, "utf8")).toMatch(/"grant":\{"rounds":9,.*"guests":\["peer:depot"\]/);
  const host = await shop.host();
  expect((await host.speak({ ...opening, seats: ["../two"] })).text).toContain("This is two.");
  await host.summarize({ decision: "None.", unresolved: ["All."] });
  expect((await host.speak({ ...opening, topic: "Other", seats: ["../one"] })).text).toContain("Paused");
});

test("redraws a log that is edited, saved over, typed in, damaged and mended", async () => {
  const shop = await project();
  const entries = ["hunter2", "second", "third", "fourth"].map((text) => ({ from: "ui", text }));
  const log = writeLog(shop.cwd, "a.md", {}, entries);
  const page = await open(await viewOf(shop));
  const read = () => readFileSync(log, "utf8");
  const without = (word) => read().replace(new RegExp(`\n---\n\n\\[ui\\]\n\n${word}\n\n.*\n`), "");
  await textsOf(page, ".prose").toEqual(["hunter2", "second", "third", "fourth"]);

  writeFileSync(log, without("second").replace("hunter2", "blanked").replace('topic: "a.md"', 'topic: "Renamed"'));
  await textsOf(page, ".prose").toEqual(["blanked", "third", "fourth"]);
  await textOf(page, "h1").toBe("Renamed");

  writeFileSync(`${log}~`, `${without("fourth")}\nWait for me.`);
  renameSync(`${log}~`, log);
  await textsOf(page, ".prose").toEqual(["blanked", "third", "fourth", "Wait for me."]);

  const whole = read();
  expect(whole).toContain("fourth");
  appendFileSync(log, "<!-- discuss broken -->\n");
  await textOf(page, "#prompt").toContain("is damaged");
  writeFileSync(log, whole);
  await textsOf(page, ".prompt:not(.unheard)").toEqual([]);
});

test("a word that is blanked in a closed meeting's log leaves the page, and nothing is written back", async () => {
  const shop = await project();
  const closed = (word) => [{ from: "Summary", text: `**Agreed**\n\nUse ${word}.`, outcome: "Agreed", agreed: true }];
  writeLog(shop.cwd, "a.md", {}, closed("hunter2"));
  const page = await open(await viewOf(shop));
  await textOf(page, "#plan").toContain("hunter2");
  const log = writeLog(shop.cwd, "a.md", {}, closed("xxx"));
  await textOf(page, "main").not.toContain("hunter2");
  expect(readFileSync(log, "utf8")).not.toContain("hunter2");
});

test("follows on to a new meeting, keeps each draft with its own, and lists the past ones", async () => {
  const shop = await project();
  const many = Array.from({ length: 300 }, (_, i) => ({ from: "ui", text: `Entry ${i + 1}` }));
  writeLog(shop.cwd, "old.md", {}, many);
  const page = await open(await viewOf(shop), { viewport: { width: 375, height: 700 } });
  await textsOf(page, ".prose").toEqual(many.map(({ text }) => text));
  await expect.poll(() => fromEnd(page)).toBeLessThan(2);

  writeLog(shop.cwd, "new.md", {}, [{ from: "ui", text: "Hello", at: "2027-01-02T10:00:00Z" }]);
  await textsOf(page, ".prose").toEqual(["Hello"]);
  await page.getByRole("textbox").fill("For the new one");
  await press(page, "Menu");
  await page.getByRole("link", { name: "old.md" }).click();
  await textOf(page, "h1").toBe("old.md");
  expect(await page.getByRole("textbox").inputValue()).toBe("");
  await press(page, "Menu");
  await page.getByRole("link", { name: "Follow the latest" }).click();
  await textOf(page, "h1").toBe("new.md");
  expect(await page.getByRole("textbox").inputValue()).toBe("For the new one");
});

const BROWSER = { "bin/browser": '#!/bin/sh\necho "$1" >> "$HOME/opened"\n' };
const openedIn = ({ box }) => readFileSync(box.path("home/opened"), "utf8").trim().split("\n");

function hostWithBrowser({ box, host }) {
  chmodSync(box.path("bin/browser"), 0o755);
  return host({ env: { ...box.env, BROWSER: box.path("bin/browser") } });
}

test("a host without dialogs opens the viewer once, tells the model no token, and says when it has gone", async () => {
  const shop = await project(undefined, { files: BROWSER });
  const host = await hostWithBrowser(shop);
  const opened = () => openedIn(shop);
  const results = [await host.speak({ ...opening, to: ["You"] })];
  await expect.poll(opened).toHaveLength(1);

  const page = await open(opened()[0]);
  await type(page, "Yes.");
  results.push(await host.status({ wait: true }), await host.speak({ to: ["You"], ask: "Sure?" }));
  await textOf(page, "#entries").toMatch(/Yes\..*Sure\?/s);
  expect(await page.title()).toBe(`● ${opening.topic}`);
  expect(opened()).toHaveLength(1);
  expect((await fetch(opened()[0])).status, "what a command line showed works only once").toBe(403);
  expect(JSON.stringify(results) + host.log()).not.toMatch(/127\.0\.0\.1/);
  await textsOf(page, ".meeting[aria-current]").toEqual([expect.stringContaining(opening.topic)]);

  await host.close();
  await textOf(page, "#offline").toContain("no longer live");
});

test("a host opens no second page for a meeting that discuss view already shows", async () => {
  const shop = await project(undefined, { files: BROWSER });
  const host = await hostWithBrowser(shop);
  await host.speak({ ...opening, to: ["ui"] });
  const page = await open(await viewOf(shop));
  await expect.poll(() => isWatched(host.path)).toBe(true);
  await host.speak({ to: ["You"], ask: "Sure?" });
  await type(page, "Yes.");
  await host.status({ wait: true });
  expect(() => openedIn(shop)).toThrow("ENOENT");

  await page.goto("about:blank");
  await expect.poll(() => isWatched(host.path)).toBe(false);
  await host.speak({ to: ["You"], ask: "Still there?" });
  await expect.poll(() => openedIn(shop)).toHaveLength(1);
});
