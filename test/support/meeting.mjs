import { execa, execaSync } from "execa";
import { onTestFinished } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "./host.mjs";
import { binary, sandbox } from "./sandbox.mjs";
import { inTerminal } from "./terminal.mjs";

export const QUIET = "I AM HAPPY FOR NOW!!!";
export const opening = {
  topic: "Require a country code?",
  seats: ["ui", "rules", "billing"],
  to: ["all"],
  ask: "Well?",
};
export const yes = () => ({ action: "accept", content: {} });
export const no = () => ({ action: "decline" });

/** A promise that a test settles by hand, to hold a model or a person in mid-answer. */
export function gate() {
  let open;
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  return Object.assign(opened, { open });
}

/**
 * A project with three workspaces, and a scripted model whose `script(seat, request)` answers for every stand-in.
 * With no agent on PATH, stand-ins use the api driver. Everything is ended with the test.
 */
export async function project(script = (seat) => `This is ${seat}.`, { config, packages, files } = {}) {
  const seatOf = (request) => /^You are (.+?), (?:the stand-in|in a meeting)/m.exec(request.system)?.[1];
  const model = await startModel((request) => script(seatOf(request), request));
  const box = sandbox({
    packages,
    env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" },
  });
  box.write({
    "shop/ui/form.ts": "export const fields = ['name', 'street'];\n",
    "shop/rules/rules.ts": "// Rules\nconst country = order.countryCode;\n",
    "shop/billing/tax.py": "rate = RATES[country]\n",
    ...(config && { "home/.config/discuss/config.json": JSON.stringify(config) }),
    ...files,
  });
  const cwd = box.path("shop");
  const hosts = [];
  onTestFinished(async () => {
    await Promise.all(hosts.map((host) => host.close()));
    await model.close();
    box.remove();
  });
  const options = { cwd, env: box.env, extendEnv: false, reject: false };
  return {
    box,
    cwd,
    model,
    requestsOf: (seat) => model.requests.filter((request) => seatOf(request) === seat),
    async host(given) {
      const host = await startHost({ cwd, env: box.env, ...given });
      hosts.push(host);
      return host;
    },
    /** A host whose server's clock can be moved on with `host.skip(ms)`. */
    async hostWithClock(given) {
      box.write({ clock: "0" });
      const preload = new URL("clock.mjs", import.meta.url).href;
      const command = [process.execPath, "--import", preload, binary, "mcp"];
      const host = await this.host({ command, env: { ...box.env, CLOCK_FILE: box.path("clock") }, ...given });
      return Object.assign(host, { skip: (ms) => box.write({ clock: String(ms) }) });
    },
    git: (folder, ...args) =>
      execaSync("git", ["-C", folder, "-c", "user.name=t", "-c", "user.email=t@example.com", ...args], options).stdout,
    cli: (args, given) => execa(process.execPath, [binary, ...args], { ...options, ...given }),
    /** `discuss approve` in a real terminal, answered with these keys. */
    async approveInTerminal(keys, ...args) {
      const terminal = execa(...inTerminal([process.execPath, binary, "approve", ...args]), options);
      terminal.stdout.on("data", (chunk) => String(chunk).includes("[y/N]") && terminal.stdin.write(keys));
      return terminal;
    },
  };
}
