import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { formatCard, newKeys } from "../../src/pods/client/card.ts";
import { startHost } from "../support/host.mjs";
import { binary, root, sandbox } from "../support/sandbox.mjs";

const cardOf = (name) => formatCard({ inbox: `https://pods.example/${name}/discuss-inbox/`, ...newKeys() });

test("peers are trusted, listed and forgotten, and a pinned card is never replaced in passing", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  const options = { cwd: box.dir, env: box.env, extendEnv: false, reject: false, all: true };
  const discuss = async (...args) => (await execa(process.execPath, [binary, ...args], options)).all;
  const card = cardOf("bo");

  expect(await discuss("pod", "trust", card)).toBe(`Trusted bo: ${card}`);
  expect(await discuss("pod", "trust", cardOf("bo"))).toContain("discuss pod forget bo");
  expect(await discuss("pod", "trust", "https://pods.example/cy/inbox/")).toContain("--plain");
  expect(await discuss("pod", "trust", cardOf("you"))).toContain("reserved");
  await discuss("pod", "trust", card, "--name", "Billing", "--no-review");
  expect((await discuss("pod", "list")).split("\n").slice(1)).toEqual([`Billing (replies not reviewed): ${card}`]);
  expect(await discuss("attend", ".", "--open", "Hello", "--to", "billing")).toContain("discuss pod init");
  expect(await discuss("pod", "forget", "billing")).toContain("Forgot Billing");
  expect(await discuss("pod", "forget", "billing")).toContain("you have: none");
});

test("attend refuses at once where its stand-in could not start", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  // Never reached: the refusal comes first.
  const server = await startModel(() => "");
  onTestFinished(() => server.close());
  const pod = `${server.url}/bo/`;
  const credentials = { pod, inbox: `${pod}discuss-inbox/`, ...newKeys(), login: { token: "dummy" } };
  box.write({ "home/.config/discuss/pods/credentials.json": JSON.stringify(credentials), "api/a.txt": "" });
  const options = { cwd: box.dir, env: box.env, extendEnv: false, reject: false, timeout: 20_000 };
  for (const [agent, cause] of Object.entries({ zz: "no agent", claude: "not installed", api: "ANTHROPIC_API_KEY" })) {
    const result = await execa(process.execPath, [binary, "attend", "api", "--agent", agent], options);
    expect(result).toMatchObject({ exitCode: 1, stdout: "", stderr: expect.stringContaining(cause) });
  }
});

test("a meeting with no peer loads no pod code, and the package depends on no pod server", async () => {
  const model = await startModel(() => "I AM HAPPY FOR NOW!!!");
  const box = sandbox({ env: { ANTHROPIC_BASE_URL: model.url } });
  onTestFinished(() => model.close().finally(box.remove));
  box.write({ "work/ui/a.txt": "" });
  // V8's coverage report names every script that was loaded.
  const host = await startHost({ cwd: box.path("work"), env: { ...box.env, NODE_V8_COVERAGE: box.path("coverage") } });
  await host.speak({ topic: "Local", seats: ["ui"], to: ["all"], ask: "Well?" });
  expect((await host.summarize({ decision: "Yes." })).text).toContain("**Agreed**");
  await host.close();

  const report = readdirSync(box.path("coverage")).find((name) => name.includes(`-${host.pid}-`));
  const scripts = JSON.parse(readFileSync(box.path("coverage", report), "utf8")).result.map(({ url }) => url);
  const loaded = scripts.flatMap((url) => (url.startsWith("file:") ? readFileSync(new URL(url), "utf8") : [])).join();
  expect(loaded.includes("Who does what")).toBe(true);
  expect(loaded.match(/Ed25519|application\/ld\+json|pods\/credentials|no redirect is followed/)?.[0]).toBeUndefined();
  expect(readFileSync(join(root, "package-lock.json"), "utf8")).not.toMatch(/@solid\/|solid-server/);
});
