import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { formatEntry } from "../../src/log/format.ts";
import { formatHeader } from "../../src/log/header.ts";
import { launchBrowser, startView } from "../support/browser.mjs";
import { entryWith } from "../support/minutes.mjs";

/** One browser for the file. The function that it returns opens a page, which closes with the test. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser?.close());

  return async (url, options = {}) => {
    const page = await (await browser.newContext(options)).newPage();
    const errors = [];
    page.on("pageerror", (error) => errors.push(error.message));
    page.on("console", (line) => line.text().includes("Content Security Policy") && errors.push(line.text()));
    onTestFinished(async () => {
      await page.context().close();
      expect(errors).toEqual([]);
    });
    await page.goto(url);
    return page;
  };
}

/** The address of a `discuss view` in that project, which ends with the test. */
export async function viewOf({ cwd, box }, ...args) {
  const view = await startView({ cwd, env: box.env, args });
  onTestFinished(view.close);
  return view.url;
}

export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function type(page, text) {
  await page.getByRole("textbox").fill(text);
  await page.keyboard.press("Enter");
}

export const fromEnd = (page) => page.evaluate(() => document.documentElement.scrollHeight - scrollY - innerHeight);

export const isShown = (page, selector) => expect.poll(() => page.locator(selector).isVisible());

export const isInSight = (page, selector) =>
  expect.poll(() =>
    page.locator(selector).evaluate((node) => {
      const { top, height } = node.getBoundingClientRect();
      return height > 0 && top >= 0 && top < innerHeight;
    }),
  );

export const textsOf = (page, selector) =>
  expect.poll(async () => (await page.locator(selector).allTextContents()).map((text) => text.trim()));

export const textOf = (page, selector) => expect.poll(() => page.locator(selector).textContent());

/** A log as it might come with a repository. */
export function writeLog(project, name, header, entries) {
  const folder = join(project, ".discuss", "meetings");
  const numbered = entries.map((entry, i) =>
    formatEntry(entryWith({ n: i + 1, at: "2027-01-02T09:00:00Z", ...entry })),
  );
  const front = formatHeader({ discuss: 1, id: name, topic: name, rounds: 9, seats: [{ name: "ui" }], ...header });
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, name), front + numbered.join(""));
  return join(folder, name);
}

/** A summary entry, as a log of format 1 has it. */
export const summaryOf = (decision, stages = []) => ({
  from: "Summary",
  text: `**Agreed**\n\n${decision}`,
  outcome: "Agreed",
  agreed: true,
  stages,
});

export const exportOf = async (shop, ...args) =>
  pathToFileURL((await shop.cli(["view", ...args, "--export"])).stdout).href;

/** Sends a command as the page would. */
export async function command(url, log, body) {
  const headers = { origin: new URL(url).origin };
  const response = await fetch(`${url}commands?log=${encodeURIComponent(log)}`, {
    method: "POST",
    headers,
    body: JSON.stringify(body),
  });
  return { status: response.status, text: await response.text() };
}
