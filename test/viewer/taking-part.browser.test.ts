import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startView } from "../support/browser.mjs";
import { gate, opening, project } from "../support/meeting.mjs";
import { fromEnd, isInSight, isShown, press, textOf, textsOf, type, useBrowser, viewOf, writeLog } from "./support.ts";

const open = useBrowser();
const boxOf = (page) => page.getByRole("textbox");
const draftOf = (page) => expect.poll(() => boxOf(page).inputValue());
const chatter = (length) => Array.from({ length }, (_, i) => ({ from: "ui", text: `Entry ${i + 1}` }));

function savedDrafts({ box }) {
  const folder = box.path("home/.local/state/discuss");
  const paths = () => readdirSync(folder, { recursive: true }).filter((path) => basename(path) === "draft");
  return expect.poll(() => paths().map((path) => JSON.parse(readFileSync(join(folder, path), "utf8")).text));
}

test("a remark that was begun before a question is not its answer", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  const page = await open(await viewOf(shop));
  await boxOf(page).fill("Yes, and mind Norway.");
  expect(await page.locator("#answering").isVisible()).toBe(false);
  await host.speak({ to: ["You"], ask: "May we drop the table?" });
  await textOf(page, "#answering").toContain("This is a remark");
  await page.keyboard.press("Enter");
  await textOf(page, ".message.person").toMatch(/a remark, not the answer.*mind Norway/s);
  await textOf(page, "#prompt").toContain("waiting for your answer");
  expect((await host.status({})).text).toContain("still unanswered");

  await draftOf(page).toBe("");
  await type(page, "No.");
  await textsOf(page, ".asking").toEqual([]);
});

test("after a reload, a draft for an earlier question is a remark until it is ticked as the answer", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak({ ...opening, to: ["You"], ask: "Keep the old field?" });
  const page = await open(await viewOf(shop));
  await page.getByPlaceholder("Type your answer").fill("Yes");
  await savedDrafts(shop).toEqual(["Yes"]);
  await shop.cli(["say", "No"]);
  await host.speak({ to: ["You"], ask: "May we drop the table?" });
  await page.reload();
  await draftOf(page).toBe("Yes");
  await textOf(page, "#answering").toContain("This is a remark");
  await page.getByRole("checkbox").check();
  await press(page, "Send");
  await textsOf(page, ".person .prose").toEqual(["No", "Yes"]);
  await textsOf(page, ".asking").toEqual([]);
});

test("after Stop a seat reads stopped, its words stay, and nothing is spent until the person speaks", async () => {
  const shop = await project((_, { lastUserText }) =>
    lastUserText.includes("Briefly") ? "Yes." : { text: "On and on. ".repeat(5000), chunkDelay: 60 },
  );
  const page = await open(await viewOf(shop));
  const host = await shop.host();
  const speaking = host.speak({ ...opening, to: ["ui"] });
  await textOf(page, ".running .prose").toContain("On and on.");
  await press(page, "Stop");
  await speaking;
  await textsOf(page, ".seat .state").toEqual(["stopped", "unheard", "unheard"]);
  await textOf(page, ".unfinished .prose").toContain("On and on.");
  await textOf(page, "#prompt").toContain("Nothing more is spent until you say something");
  expect(await page.locator(".running, .note.alert").count()).toBe(0);

  await host.speak({ to: ["ui"], ask: "Again?" });
  expect(shop.requestsOf("ui")).toHaveLength(1);
  await type(page, "Keep it short.");
  await textsOf(page, ".held, .approval").toEqual([]);
  await host.speak({ to: ["ui"], ask: "Briefly?" });
  await textOf(page, "#entries").toMatch(/Briefly\?.*Yes\./s);
});

test("Continue after No lets the meeting go on, and it is not closed over the yes", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak(opening);
  for (const ask of ["And?", "More?", "Tenth?"]) await host.speak({ to: ["all"], ask });
  const page = await open(await viewOf(shop));
  await press(page, "No");
  await textOf(page, "#prompt").toContain("You said no");
  await host.status({ wait: true });
  await press(page, "Continue");
  await textOf(page, ".note.check").toContain("Approved: up to 18 rounds and $10");

  expect((await host.summarize({ decision: "None.", unresolved: ["Out of rounds."] })).isError).toBe(true);
  await host.speak({ to: ["ui"], ask: "Tenth?" });
  await textOf(page, "#meter").toMatch(/10 of 18 rounds.*\$0\.\d+ of \$10/s);
});

test("the person's words are shown as they were typed", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, chatter(1));
  const page = await open(await viewOf(shop));
  const words = "__init__.py\nsrc/*.ts and test/*.ts\nC:\\repo\\_build\n\n1. one\n3. three\n5. five";
  await type(page, words);
  await expect.poll(() => page.locator(".person .prose").innerText()).toBe(words);
});

test("a new meeting does not take the page from under a draft", async () => {
  const shop = await project();
  const first = writeLog(shop.cwd, "first.md", {}, chatter(1));
  const page = await open(await viewOf(shop));
  await boxOf(page).fill("Keep the");
  const second = writeLog(shop.cwd, "second.md", {}, chatter(2));
  await isShown(page, "#newer").toBe(true);
  await page.keyboard.type(" old field.\n");
  await textsOf(page, ".person .prose").toEqual(["Keep the old field."]);
  expect(readFileSync(first, "utf8")).toContain("Keep the old field.");
  expect(readFileSync(second, "utf8")).not.toContain("old field");
  await page.getByRole("link", { name: "Go to it" }).click();
  await textOf(page, "h1").toBe("second.md");
});

test("the page says when nobody is listening, and only then", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak({ ...opening, to: ["You"], ask: "Strict?" });
  const page = await open(await viewOf(shop));
  await type(page, "Yes.");
  await textOf(page, "#prompt").toMatch(/Nobody is listening just now.*tell it to carry on/s);
  await host.status({ wait: true });
  await textsOf(page, ".unheard").toEqual([]);

  await host.speak({ to: ["You"], ask: "Sure?" });
  await textOf(page, "#entries").toContain("Sure?");
  expect(await page.locator(".unheard").count()).toBe(0);
  await host.close();
  await textOf(page, "#prompt").toMatch(/Nobody is listening\..*discuss run --meeting \S+country-code\.md/s);
});

test("a draft outlives its tab and its viewer, and is gone from the disk once it is sent", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, chatter(1));
  const view = await startView({ cwd: shop.cwd, env: shop.box.env });
  onTestFinished(view.close);
  const first = await open(view.url);
  await boxOf(first).fill("Half a thought");
  await savedDrafts(shop).toEqual(["Half a thought"]);
  await first.close();
  await draftOf(await open(view.url)).toBe("Half a thought");

  await view.close();
  const page = await open(await viewOf(shop));
  await draftOf(page).toBe("Half a thought");
  await press(page, "Send");
  await savedDrafts(shop).toEqual([]);
});

test("a suspended viewer shows as not live, with nobody speaking and no Stop, until it is resumed", async () => {
  const held = gate();
  const shop = await project(() => held.then(() => "Done."));
  const view = await startView({ cwd: shop.cwd, env: shop.box.env });
  onTestFinished(() => process.kill(view.pid, "SIGCONT") && view.close());
  const page = await open(view.url);
  const speaking = (await shop.host()).speak({ ...opening, to: ["ui"] });
  await isShown(page, "#stop").toBe(true);

  process.kill(view.pid, "SIGSTOP");
  await textOf(page, "#offline").toContain("no longer live");
  expect(await page.locator("body").innerText()).not.toMatch(/speaking|thinking|Stop\b/);
  expect(await page.locator("#send").isDisabled()).toBe(true);
  process.kill(view.pid, "SIGCONT");
  await textOf(page, "#offline").toBe("");

  await page.locator("#stop").focus();
  held.open();
  await speaking;
  await expect.poll(() => page.evaluate(() => document.activeElement.id), "where Stop leaves the focus").toBe("words");
});

test("eight tabs of one browser all load, and can all speak", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, chatter(1));
  const url = await viewOf(shop);
  const first = await open(url);
  let last = first;
  for (let tab = 2; tab <= 8; tab++) {
    last = await first.context().newPage();
    await last.goto(url);
    await textOf(last, "h1").toBe("a.md");
  }
  await type(last, "From the last.");
  await type(first, "From the first.");
  await textsOf(last, ".person .prose").toHaveLength(2);
});

test("one notch up stops the following, and Latest is there when a round lands", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, chatter(30));
  const page = await open(await viewOf(shop));
  await textsOf(page, ".prose").toHaveLength(30);
  await isInSight(page, "#entry-30").toBe(true);
  await page.mouse.move(700, 300);
  await page.mouse.wheel(0, -100);
  await isShown(page, "#latest").toBe(true);
  writeLog(shop.cwd, "a.md", {}, chatter(36));
  await textOf(page, "#entry-36").toContain("Entry 36");
  expect(await fromEnd(page)).toBeGreaterThan(300);
  await press(page, "Latest");
  await expect.poll(() => fromEnd(page)).toBeLessThan(2);
  await isShown(page, "#latest").toBe(false);
});

test("an error goes once it is no longer true", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, chatter(1));
  const page = await open(await viewOf(shop));
  await type(page, "a".repeat(70_000));
  await textOf(page, "#trouble").toContain("limit of 64 KB");
  await boxOf(page).fill("Shorter.");
  await textOf(page, "#trouble").toBe("");
});

test("a reload after a jump to the question returns to the latest entry", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [{ from: "Facilitator", text: "Strict?", to: ["You"] }, ...chatter(40)]);
  const url = await viewOf(shop);
  const page = await open(url);
  await page.getByRole("link", { name: "Show the question" }).click();
  await isInSight(page, "#entry-1").toBe(true);
  await page.reload();
  await isInSight(page, "#entry-41").toBe(true);
  await isInSight(await open(`${url}#entry-3`), "#entry-3").toBe(true);
});

test("the meeting on show is no link, and a page that stays on another says so", async () => {
  const shop = await project();
  writeLog(shop.cwd, "a.md", {}, [{ from: "ui", text: "Old", at: "2020-01-01T09:00:00Z" }]);
  writeLog(shop.cwd, "b.md", {}, chatter(1));
  const page = await open(await viewOf(shop));
  await textsOf(page, ".meeting[href] bdi").toEqual(["a.md"]);
  expect(await page.locator("#pinned").isVisible()).toBe(false);
  await page.getByRole("link", { name: "a.md" }).click();
  await isShown(page, "#pinned").toBe(true);
});
