// The viewer in Chromium, on a log of 2,000 entries. Alone: npm run build && node bench/viewer.mjs
import { appendFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { launchBrowser, startView } from "../test/support/browser.mjs";
import { sandbox } from "../test/support/sandbox.mjs";
import { seatNames, writeLog } from "./support/history.mjs";
import { median } from "./support/measure.mjs";
import { replyOf } from "./support/scenario.mjs";
import { targets, under } from "./support/tables.mjs";

const ENTRIES = 2000;
const APPENDS = 40;
const FRAMES = 300;
/** A brisk turn of the wheel: 6,000 pixels a second. */
const PIXELS_A_FRAME = 100;
/** A frame that takes two of a 60 Hz screen's is a dropped one. */
const DROPPED_MS = 33;

const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** Runs in the page before its own script. `painted(…ids)` resolves to when a frame first held all those elements. */
function watchFrames() {
  window.painted = (...ids) =>
    new Promise((resolve) => {
      const look = () =>
        ids.every((id) => document.getElementById(id))
          ? setTimeout(() => resolve({ sinceStart: performance.now(), at: Date.now() }))
          : requestAnimationFrame(look);
      requestAnimationFrame(look);
    });
  window.opening = Promise.all([window.painted("entry-2000"), window.painted("entry-1", "entry-2000")]);
}

/** Runs in the page: the time of each frame while scrolling up through entries that were never laid out. */
async function scrollUp([frames, pixels]) {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  for (let last = await frame(); times.length < frames; ) {
    scrollBy(0, -pixels);
    const now = await frame();
    times.push(now - last);
    last = now;
  }
  return times;
}

async function timeAppends(page, log, first) {
  const times = [];
  for (let n = first; n < first + APPENDS; n++) {
    await page.evaluate((id) => void Object.assign(window, { next: window.painted(id) }), `entry-${n}`);
    // Uneven gaps, so that appends do not fall in step with the server's timer.
    await sleep(100 + ((n * 37) % 80));
    const start = Date.now();
    appendFileSync(
      log,
      `\n---\n\n[seat1]\n\n${replyOf(n)}\n\n<!-- discuss {"n":${n},"at":"${new Date().toISOString()}"} -->\n`,
    );
    times.push((await page.evaluate("window.next")).at - start);
  }
  return times;
}

export async function viewer({ runs = 5 } = {}) {
  const box = sandbox();
  const log = writeLog(box, { project: "shop", name: "long", seats: seatNames(5), rounds: ENTRIES / 2 });
  const browser = await launchBrowser();
  const [latest, whole, frames, appends] = [[], [], [], []];
  try {
    for (let run = 1; run <= runs; run++) {
      // A new server and a new page each time, so that nothing is warm.
      const view = await startView({ cwd: box.path("shop"), env: box.env });
      const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
      try {
        await page.addInitScript(watchFrames);
        await page.goto(view.url);
        const [end, all] = await page.evaluate("window.opening");
        latest.push(end.sinceStart);
        whole.push(all.sinceStart);
        if (run === runs) appends.push(...(await timeAppends(page, log, ENTRIES + 1)));
        frames.push(...(await page.evaluate(scrollUp, [FRAMES, PIXELS_A_FRAME])));
      } finally {
        await page.close();
        await view.close();
      }
    }
  } finally {
    await browser.close();
    box.remove();
  }
  return targets([
    under(200, "A new entry shows, median", median(appends)),
    under(200, "A new entry shows, 95th percentile", percentile(appends, 0.95)),
    under(1000, "2,000 entries open, until the latest are on screen", median(latest)),
    under(1000, "2,000 entries open, until all are in the page", median(whole)),
    under(DROPPED_MS, "A frame while scrolling, median", median(frames)),
    under(DROPPED_MS, "A frame while scrolling, 95th percentile", percentile(frames, 0.95)),
  ]);
}

if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log(await viewer());
