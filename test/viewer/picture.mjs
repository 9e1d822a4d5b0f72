// Takes docs/viewer.png again: npm run build && node test/viewer/picture.mjs
import { join } from "node:path";
import { launchBrowser, startView } from "../support/browser.mjs";
import { root } from "../support/sandbox.mjs";
import { holdShopMeeting } from "./shop-meeting.mjs";

const HEIGHT = 1120;
const [PLAN_WIDTH, CHAT_WIDTH, GAP] = [1120, 400, 16];

const browser = await launchBrowser();
const pageOf = (width) => browser.newPage({ viewport: { width, height: HEIGHT }, deviceScaleFactor: 1.25 });
const [plan, chat] = [await pageOf(PLAN_WIDTH), await pageOf(CHAT_WIDTH)];
let view;

/** The two pages, side by side. */
async function takePicture() {
  const page = await pageOf(PLAN_WIDTH + GAP + CHAT_WIDTH);
  const shots = [await plan.screenshot(), await chat.screenshot()];
  const images = shots.map((shot) => `<img height="${HEIGHT}" src="data:image/png;base64,${shot.toString("base64")}">`);
  await page.setContent(`<body style="margin:0;display:flex;gap:${GAP}px;background:#d9d9d5">${images.join("")}`);
  await page.screenshot({ path: join(root, "docs", "viewer.png") });
}

const moments = {
  async start(shop) {
    view = await startView(shop);
    await Promise.all([plan.goto(view.url), chat.goto(view.url)]);
  },
  async question() {
    await chat.getByPlaceholder("Type your answer").fill("Tell them first.");
    await chat.keyboard.press("Enter");
    await chat.waitForSelector(".message.person");
  },
  async closed() {
    for (const id of ["Subscriptions 1", "Rules engine 1"]) {
      await plan.getByRole("checkbox", { name: id }).click();
      await plan.getByRole("checkbox", { name: id, checked: true }).waitFor();
    }
    await plan.locator(".task summary", { hasText: "Subscriptions 2" }).click();
    await plan.evaluate(() => scrollTo(0, 0));

    await chat.getByRole("link", { name: "Chat", exact: true }).click();
    const survey = chat.locator(".reply", { hasText: "Not yet" });
    await survey.locator(".mark summary").first().click();
    await survey.evaluate((reply) => reply.scrollIntoView());
    await takePicture();
  },
};

try {
  await holdShopMeeting((moment, shop) => moments[moment]?.(shop));
} finally {
  await view?.close();
  await browser.close();
}
