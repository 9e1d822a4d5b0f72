import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { opening, project } from "../support/meeting.mjs";
import { exportOf, isInSight, isShown, summaryOf, textOf, textsOf, useBrowser, viewOf, writeLog } from "./support.ts";

const open = useBrowser();
const PHONE = { viewport: { width: 390, height: 660 } };
const chatter = Array.from({ length: 40 }, (_, i) => ({ from: "ui", text: `Entry ${i + 1}` }));

test("on a phone a long question can all be read, and then scrolls out of the chat's way", async () => {
  const shop = await project();
  const topic = "Should the rules engine require a country code on each order? ".repeat(4).trim();
  writeLog(shop.cwd, "a.md", { topic }, chatter);
  const page = await open(await viewOf(shop), PHONE);
  await isInSight(page, "#entry-40").toBe(true);
  await isInSight(page, "h1").toBe(false);
  expect((await page.locator(".bar").boundingBox()).height).toBeLessThan(60);
  await textOf(page, "h1").toBe(topic);
  expect(await page.locator("h1").evaluate((h1) => h1.scrollHeight - h1.clientHeight)).toBeLessThan(2);
});

test("a replaced action is struck out however it was written, and an open quote stays open", async () => {
  const first = [
    "Evidence: form.ts:1 `fields = ['name', 'street']`\n",
    "- Action 1: Listed.",
    "- Action 2: Wrapped over\n  two lines.",
    "- **Action 3:** Bold label.",
    "- **Action 4: All bold.**",
    "- Action 5: Kept.",
  ].join("\n");
  const second = ["One.", "Two.", "Three.", "none", "Kept."].map((text, i) => `- Action ${i + 1}: ${text}`).join("\n");
  const shop = await project((_, { lastUserText }) => (lastUserText.includes("Again?") ? second : first));
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  const page = await open(await viewOf(shop));
  await page.locator(".mark summary").click();
  await host.speak({ to: ["ui"], ask: "Again?" });
  await textsOf(page, ".actions li:has(s) .id").toEqual(["ui 1", "ui 2", "ui 3", "ui 4"]);
  expect(await page.locator(".mark pre").isVisible()).toBe(true);
});

test("in Arabic and Hebrew, prose and tasks run right to left, and code left to right", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [
    {
      from: "ui",
      text: "`send(x);` نرسل الرمز\n\nIn English.\n\n```\n// שלום\nf(x);\n```\n\nAction 1: `f(x)` לשלוח קוד",
    },
    summaryOf("כן.", [["ui 1"]]),
  ]);
  const page = await open(await viewOf(shop));
  const directions = (selector) =>
    expect.poll(() => page.locator(selector).evaluateAll((all) => all.map((node) => getComputedStyle(node).direction)));
  await directions("#entry-1 .body > .prose > *").toEqual(["rtl", "ltr", "ltr"]);
  await directions(".task .text p, .actions p").toEqual(["rtl", "rtl"]);
  await directions("main code").toEqual(["ltr", "ltr", "ltr", "ltr"]);
});

test("in Chinese, bold and mentions need no spaces around them", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [{ from: "ui", text: "**回退：**关闭开关，请@ui确认。" }]);
  await textsOf(await open(await viewOf(shop)), ".prose :is(strong, .mention)").toEqual(["回退：", "@ui"]);
});

test("a copied log keeps its own date and place, and a stray file is no meeting", async () => {
  const shop = await project();
  writeLog(shop.cwd, "new.md", {}, chatter.slice(0, 1));
  const page = await open(await viewOf(shop));
  await textOf(page, "h1").toBe("new.md");
  writeLog(shop.cwd, "old.md", {}, [{ from: "ui", text: "Long ago", at: "2025-03-04T12:00:00Z" }]);
  shop.box.write({ "shop/.discuss/meetings/notes.md": "# My notes\n" });
  await textsOf(page, ".meeting").toEqual([expect.stringMatching(/^new.md/), "old.md 4 Mar 2025 · Open"]);
  await textOf(page, "h1").toBe("new.md");
  await page.reload();
  await textOf(page, "h1").toBe("new.md");
});

test("--export takes a log's name, and says that it writes only HTML", async () => {
  const shop = await project();
  writeLog(shop.cwd, "old.md", {}, [{ from: "ui", text: "Long ago", at: "2025-03-04T12:00:00Z" }]);
  writeLog(shop.cwd, "new.md", {}, chatter.slice(0, 1));
  const { stdout } = await shop.cli(["view", "--export", "old"]);
  await textOf(await open(`file://${stdout}`), "h1").toBe("old.md");
  for (const args of [
    ["--export", "out.md"],
    ["old", "--export", "out.pdf"],
    ["--export", "odl"],
  ]) {
    expect((await shop.cli(["view", ...args])).stderr).toMatch(/An export is HTML.*discuss summary/);
  }
  expect(readdirSync(shop.cwd).filter((name) => /^o/.test(name))).toEqual(["old.html"]);
});

test("with the keyboard alone, Page Down scrolls, and the chat and the box are a few keys away", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [...chatter, summaryOf("Yes.\n\n- A reason.\n".repeat(40))]);
  writeLog(shop.cwd, "b.md", {}, chatter);
  const url = await viewOf(shop);
  const page = await open(`${url}?log=a.md`);
  await isShown(page, "#plan .answer").toBe(true);
  await page.keyboard.press("PageDown");
  await expect.poll(() => page.evaluate(() => scrollY)).toBeGreaterThan(300);
  expect(await page.locator("#to-words").isVisible(), "a closed meeting has no box to skip to").toBe(false);
  for (const key of ["Tab", "Enter"]) await page.keyboard.press(key);
  await isShown(page, "#entry-1").toBe(true);

  await page.goto(`${url}?log=b.md`);
  await isInSight(page, "#entry-40").toBe(true);
  for (const key of ["Tab", "Tab", "Tab"]) await page.keyboard.press(key);
  expect(await page.evaluate(() => document.activeElement.id)).toBe("words");
});

test("on a phone, wide tables and diagrams scroll", async () => {
  const shop = await project();
  const row = (cell) => `|${Array(6).fill(cell).join("|")}|`;
  const table = [row("Field"), row("-"), row("国コードは二文字です")].join("\n");
  writeLog(shop.cwd, "a.md", {}, [{ from: "ui", text: `${table}\n\n\`\`\`\n${"[ui] --> ".repeat(12)}\n\`\`\`` }]);
  const page = await open(await viewOf(shop), PHONE);
  await isShown(page, ".wide").toBe(true);
  const overflows = (all) => all.map((node) => node.scrollWidth > node.clientWidth);
  expect(await page.locator("html, .wide, .prose pre").evaluateAll(overflows)).toEqual([false, true, true]);
  expect((await page.locator("td").first().boundingBox()).height).toBeLessThan(60);
});

test("seats with like names have badges of their own, and a longer name is no mention", async () => {
  const shop = await project();
  const seats = ["ui", "payments-api", "payments-app", "payments-admin"].map((name) => ({ name }));
  writeLog(shop.cwd, "a.md", { seats }, [{ from: "ui", text: "@ui-kit and @ui/forms are packages. Ask @ui." }]);
  const page = await open(await viewOf(shop));
  await textsOf(page, ".seat .badge").toEqual(["UI", "PA", "PP", "PD"]);
  await textsOf(page, ".prose .mention").toEqual(["@ui"]);
});

test("a printed export has the plan, the chat and the quotes", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [{ from: "ui", text: "Evidence: a.ts:1 `the quoted words`" }, summaryOf("Yes.")]);
  const page = await open(await exportOf(shop));
  await page.emulateMedia({ media: "print" });
  for (const selector of ["#plan .answer", "#chat .mark pre"]) {
    expect(await page.locator(selector).evaluate((node) => node.checkVisibility())).toBe(true);
  }
});
