// Takes docs/viewer.png again: npm run build && node test/viewer/picture.mjs
import { join } from "node:path";
import { launchBrowser, startView } from "../support/browser.mjs";
import { root } from "../support/sandbox.mjs";
import { holdShopMeeting } from "./shop-meeting.mjs";

const browser = await launchBrowser();
const page = await browser.newPage({ viewport: { width: 1280, height: 1238 }, deviceScaleFactor: 1.25 });
let view;

const moments = {
  async start(shop) {
    view = await startView(shop);
    await page.goto(view.url);
  },
  async question() {
    await page
      .getByPlaceholder("Type your answer")
      .fill("Tell them first. Nobody should be charged more without notice.");
    await page.keyboard.press("Enter");
    await page.waitForSelector(".message.person");
  },
  async pause() {
    await page.getByRole("button", { name: "Continue" }).click();
    await page.waitForSelector(".note.check");
  },
  async closed() {
    await page.locator(".meeting", { hasText: "Agreed" }).waitFor();
    await page.locator(".question").evaluate((question) => question.scrollIntoView());
    await page.screenshot({ path: join(root, "docs", "viewer.png") });
  },
};

try {
  await holdShopMeeting((moment, shop) => moments[moment]?.(shop));
} finally {
  await view?.close();
  await browser.close();
}
