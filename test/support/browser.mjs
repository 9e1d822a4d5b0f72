import { once } from "node:events";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { execa } from "execa";
import { chromium } from "playwright-core";
import { binary } from "./sandbox.mjs";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Starts the machine's Chromium, headless and with an empty profile. Without one it throws, and says what to do. */
export function launchBrowser() {
  const onPath = (process.env.PATH ?? "").split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const executablePath = [
    process.env.CHROMIUM,
    ...onPath,
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe",
  ].find((path) => path && existsSync(path));
  if (!executablePath) {
    throw new Error(
      "The viewer's tests need Chromium or Chrome, and there is none on this machine. Install one (apt-get install chromium), or set CHROMIUM to its path.",
    );
  }
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Starts `discuss view`, and resolves once it has printed its address. */
export async function startView({ cwd, env, args = [] }) {
  const child = execa(process.execPath, [binary, "view", ...args], { cwd, env, extendEnv: false, reject: false });
  const ended = child.then(({ stderr }) => Promise.reject(new Error(`discuss view ended: ${stderr}`)));
  const [url] = await Promise.race([once(createInterface(child.stdout), "line"), ended]);
  return {
    url,
    pid: child.pid,
    async close() {
      child.kill();
      await child;
    },
  };
}
