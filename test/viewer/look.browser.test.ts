import { expect, test } from "vitest";
import { project } from "../support/meeting.mjs";
import { textsOf, useBrowser, viewOf, writeLog } from "./support.ts";

const open = useBrowser();

/** Runs in the page: every piece of text whose contrast with what is behind it falls short of WCAG's 4.5. */
function faintTexts() {
  const canvas = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  const luminance = (colours) => {
    for (const colour of colours) Object.assign(canvas, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
    const [r, g, b] = [...canvas.getImageData(0, 0, 1, 1).data].map(linear);
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const behind = (node) => (node ? [...behind(node.parentElement), getComputedStyle(node).backgroundColor] : []);
  const hasText = ({ childNodes }) => [...childNodes].some((node) => node.nodeType === 3 && node.data.trim());
  return [...document.querySelectorAll("body :not(script)")].filter(hasText).flatMap((node) => {
    const [a, b] = [luminance(behind(node)), luminance([getComputedStyle(node).color])];
    const ratio = Math.max(a / b, b / a);
    return ratio < 4.5 ? `${ratio.toFixed(2)} ${node.outerHTML.slice(0, 100)}` : [];
  });
}

test("sixteen seats each have a colour that can be read, in light and dark, and fit a phone", async () => {
  const shop = await project();
  const seats = Array.from({ length: 16 }, (_, i) => ({ name: `a-service-with-a-long-name-${i}` }));
  const reply = ({ name }) => ({
    from: name,
    text: `@${name} \`${"long".repeat(60)}\`\n\n> Quoted\n\nEvidence: a.ts:1 \`x\`\nAction 1: Mend \`it\`.\nI AM HAPPY FOR NOW!!!`,
  });
  writeLog(shop.cwd, "a.md", { seats, topic: "long".repeat(100) }, [
    { from: "Facilitator", text: "Well?", to: ["You"] },
    { from: "You", text: `Ask @${seats[0].name}.` },
    ...seats.map(reply),
    { from: "Summary", text: "**Closed**\n\nNo.", outcome: "Closed", stages: seats.map(({ name }) => [`${name} 1`]) },
    { from: "Discuss", text: "Paused.", pause: { rounds: 1, folders: [], guests: [] } },
  ]);
  const page = await open(await viewOf(shop));
  await textsOf(page, ".task").toHaveLength(16);

  const tooWide = (all) => all.filter((node) => node.scrollWidth > node.clientWidth).map((node) => node.className);
  expect(await page.locator(".summary, .stage").evaluateAll(tooWide)).toEqual([]);
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    expect(await page.evaluate(faintTexts)).toEqual([]);
    const colours = await page.locator(".reply h3").evaluateAll((all) => all.map((h) => getComputedStyle(h).color));
    expect(new Set(colours).size).toBe(16);
  }
  await page.setViewportSize({ width: 320, height: 640 });
  expect(await page.locator("html, main, .message, .summary").evaluateAll(tooWide)).toEqual([]);
});

test("an action's id stays on one line under a short reply", async () => {
  const shop = await project();
  const header = { seats: [{ name: "checkout" }], topic: "Well?" };
  writeLog(shop.cwd, "a.md", header, [{ from: "checkout", text: "Yes.\n\nAction 1: Wait." }]);
  const page = await open(await viewOf(shop));
  await textsOf(page, ".actions .id").toEqual(["checkout 1"]);
  const lines = (id) => id.clientHeight / Number.parseFloat(getComputedStyle(id).lineHeight);
  expect(await page.locator(".actions .id").evaluate(lines)).toBeCloseTo(1, 0);
});
