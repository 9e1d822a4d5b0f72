import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { opening, project, QUIET } from "../support/meeting.mjs";
import {
  command,
  exportOf,
  isInSight,
  isShown,
  press,
  summaryOf,
  textOf,
  textsOf,
  useBrowser,
  viewOf,
  writeLog,
} from "./support.ts";

const open = useBrowser();
const shownTexts = (page, selector) => textsOf(page, `${selector} >> visible=true`);
const statesOf = (page) => textsOf(page, ".task summary > .pill");

const REPLIES = {
  ui: `- The form has no country.\n  Evidence: form.ts:1 \`fields = ['name', 'street']\`\n\n- Action 1: Send a country.\n  - src/__init__.py:3: add it.\n  - Done when: the form has the field.\n\n${QUIET}`,
  rules: `- Action 1: Require it.\n\n${QUIET}`,
  billing: `Nothing for us.\n\n${QUIET}`,
};
const DECISION =
  "**Yes, once ui sends it.**\n\n- It is cheap.\n\n**The contract**\n\n| Field | Form |\n|-|-|\n| country | ISO |";

async function closedMeeting(script = (seat) => REPLIES[seat]) {
  const shop = await project(script);
  for (const args of [["init"], ["add", "."], ["commit", "-m", "First"]]) shop.git("ui", ...args);
  const host = await shop.host();
  await host.speak(opening);
  await host.summarize({ decision: DECISION, order: [["ui 1"], ["rules 1"]] });
  return { shop, host };
}

test("a closed meeting and its export open on the decision, with notes folded and the chat a step away", async () => {
  const { shop } = await closedMeeting();
  for (const url of [await viewOf(shop), await exportOf(shop)]) {
    const page = await open(url);
    await isInSight(page, "#plan .answer").toBe(true);
    await textOf(page, "#plan .answer").toContain("Yes, once ui sends it.");
    await textOf(page, "#detail").toMatch(/The contract.*ISO/s);
    await textOf(page, "#findings").toMatch(/The form has no country.*Found\s+form.ts:1/s);
    await statesOf(page).toEqual(["ready", "waiting"]);
    await shownTexts(page, ".task .inside li").toEqual([]);
    await page.locator(".task summary").first().click();
    await shownTexts(page, ".task .inside li").toEqual([
      "src/__init__.py:3: add it.",
      "Done when: the form has the field.",
    ]);

    await isShown(page, "#entry-1").toBe(false);
    await page.getByRole("link", { name: "Chat", exact: true }).click();
    await isInSight(page, "#entry-1").toBe(true);
    await isShown(page, "#plan").toBe(false);
    await shownTexts(page, ".notes summary").toEqual(["2 notes"]);
  }
});

test("the board follows ticks from the page and the command line, and a review", async () => {
  const review = "Review 1: differs. It sends a city.\nEvidence: form.ts:1 `fields = ['name', 'city']`";
  let isBuilt = false;
  const { shop, host } = await closedMeeting((seat) => (isBuilt ? review : REPLIES[seat]));
  const url = await viewOf(shop);
  const page = await open(url);
  const tick = page.getByRole("checkbox", { name: "ui 1 is done" });
  await tick.press("Space");
  await statesOf(page).toEqual(["done", "ready"]);
  await textsOf(page, ".seat .state").toEqual(["1 of 1 done", "0 of 1 done", "quiet"]);
  const { actions } = JSON.parse((await shop.cli(["status", "--json"])).stdout);
  expect(actions.map(({ state }) => state)).toEqual(["done", "ready"]);
  await page.keyboard.press("Space");
  await statesOf(page).toEqual(["ready", "waiting"]);
  const name = host.path.split(/[\\/]/).at(-1);
  expect((await command(url, name, { do: "tick", shown: "ui 1 #99" })).text).toContain("nothing was marked");

  await shop.cli(["done", "rules 1", "--ref", "PR 7"]);
  await textOf(page, ".task[data-state=done]").toMatch(/Built ahead.*Ticked by the person, in PR 7/s);

  isBuilt = true;
  shop.box.write({ "shop/ui/form.ts": "export const fields = ['name', 'city'];\n" });
  await shop.cli(["review", "ui"]);
  await statesOf(page).toEqual(["differs", "done"]);
  await textOf(page, ".task .review").toMatch(/differs.*It sends a city.*Found/s);
  await isShown(page, "#plan").toBe(true);
});

test("one project can be seen alone, and its brief copied or read in an export", async () => {
  const { shop } = await closedMeeting();
  const page = await open(await viewOf(shop), { permissions: ["clipboard-read", "clipboard-write"] });
  await page.locator(".seat", { hasText: "rules" }).click();
  await isInSight(page, "#action-1-1").toBe(true);
  await shownTexts(page, ".task .id").toEqual(["rules 1"]);
  await press(page, "Copy brief");
  await isShown(page, ".copied").toBe(true);
  const { stdout } = await shop.cli(["brief", "rules"]);
  expect((await page.evaluate(() => navigator.clipboard.readText())).trim()).toBe(stdout.trim());

  await shop.cli(["done", "ui 1"]);
  await statesOf(page).toEqual(["done", "ready"]);
  await shownTexts(page, ".task .id").toEqual(["rules 1"]);

  const exported = await open(await exportOf(shop));
  await exported.getByRole("radio", { name: "ui" }).check();
  await shownTexts(exported, ".task .id").toEqual(["ui 1"]);
  await exported.getByText("The brief for ui").click();
  await shownTexts(exported, ".brief pre").toEqual([expect.stringMatching(/^# Brief for ui.*the form has the field/s)]);
});

test("each question of a meeting with a follow-up stands over its own decision", async () => {
  const shop = await project();
  const log = shop.box.path("shop/.discuss/meetings/old.md");
  shop.box.write({ "shop/.discuss/meetings/old.md": readFileSync("test/released/0.1.0/meeting.md", "utf8") });
  for (const url of [await viewOf(shop), await exportOf(shop, log)]) {
    const page = await open(url);
    await textsOf(page, "h1, #plan .follow-up bdi, #plan .answer").toEqual([
      "Require a country code?",
      "Yes, once ui sends it.",
      "And returns?",
      "Returns need none.",
    ]);
    await textsOf(page, "#chat .answer").toEqual(["Yes, once ui sends it.", "Returns need none."]);
    await textOf(page, "#chat").not.toContain("[ ]");

    // This log was also held on another machine, and has an entry that a crash cut short.
    await textOf(page, "#entry-8").toContain("An entry was cut off here");
    await textOf(page, "#entry-16").toContain("Approved elsewhere: up to 18 rounds");
    await textOf(page, "main").not.toContain("does not count");
    await textOf(page, ".rounds").toContain("14 of 18 rounds");
  }
});

test("twelve lanes keep their order over six stages, and Back returns from a jump to an action", async () => {
  const shop = await project();
  const names = Array.from({ length: 12 }, (_, i) => `service-${i}`);
  const replies = names.map((from) => ({ from, text: "Action 1: Start.\nAction 2: Finish." }));
  const backwards = [2, 1].flatMap((number) => names.toReversed().map((name) => `${name} ${number}`));
  const stages = Array.from({ length: 6 }, (_, i) => backwards.slice(4 * i, 4 * i + 4));
  writeLog(shop.cwd, "a.md", { seats: names.map((name) => ({ name })) }, [...replies, summaryOf("Yes.", stages)]);
  const page = await open(await viewOf(shop));
  await textsOf(page, ".lanes bdi").toEqual(names);
  expect((await page.locator(".lanes").boundingBox()).height).toBeLessThan(600);

  const chip = page.getByTitle("service-0 1");
  await chip.scrollIntoViewIfNeeded();
  const top = () => page.evaluate(() => scrollY);
  const before = await top();
  await chip.click();
  await isInSight(page, "#action-0-1").toBe(true);
  const atAction = await top();
  await page.locator("#action-0-1").getByRole("link", { name: "Show in the chat" }).click();
  await isInSight(page, "#entry-1").toBe(true);
  await page.goBack();
  await expect.poll(top).toBe(atAction);
  await page.goBack();
  await expect.poll(top).toBe(before);
});

test("shared documents and seats that joined show in the chat", async () => {
  const shop = await project(undefined, { files: { "shop/design.md": "# Design\n\nUse **ISO** codes." } });
  const host = await shop.host();
  await host.speak({ ...opening, seats: ["ui"], with: ["design.md"] });
  const page = await open(await viewOf(shop));
  await page.locator(".document summary", { hasText: "design.md" }).click();
  await shownTexts(page, ".document strong").toEqual(["ISO"]);
  await host.speak({ seats: ["rules"], to: ["rules"], ask: "And you?" });
  await textOf(page, "#entries").toMatch(/rules joined the meeting.*This is rules/s);
  await textsOf(page, ".seat .name").toEqual(["ui", "rules"]);
});
