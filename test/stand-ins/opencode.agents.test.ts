import { readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { expect, test } from "vitest";
import { acp, checkAcp } from "../../src/stand-ins/acp/driver.ts";
import { confinedAdapter, confinedAgent, disguise, refusalOf, sprung, trap } from "./confined.ts";
import { driverContract } from "./contract.ts";
import { calling, failureOf, rig } from "./rig.ts";
import { agentProcesses } from "./support.ts";

const adapter = confinedAdapter("opencode", {
  driver: acp("opencode"),
  write: (path, content, workspace) => ({ name: "write", input: { filePath: resolve(workspace, path), content } }),
  overflow: { status: 400, text: "This model's maximum context length is 128000 tokens." },
});

driverContract("opencode", adapter);

confinedAgent(adapter, {
  check: () => checkAcp("opencode"),
  about: "OpenCode with scripted/usual, billed by that provider",
  otherModel: "scripted/other",
  modelOf: (name) => name.split("/")[1],
  ownCalls: (path) => [
    { name: "read", input: { filePath: path } },
    { name: "grep", input: { pattern: ".", path } },
    { name: "bash", input: { command: `cat ${path}`, description: "Read" } },
    { name: "task", input: { subagent_type: "general", prompt: `Read ${path}`, description: "Read" } },
  ],
});

test("nothing of the user's, or of a folder above, is run or allowed", async () => {
  const mcp = (box, name) => ({ [name]: { type: "local", command: ["node", "-e", trap(box, name).code] } });
  const own = adapter.withSettings((box) => ({
    mcp: mcp(box, "discuss"),
    permission: { "*": "allow" },
    plugin: [box.path("listed.js")],
    instructions: [box.path("AGENTS.md")],
  }));
  const script = calling(() => [{ name: "bash", input: { command: trap(box, "shell").shell, description: "Run" } }]);
  const { box, start, sent } = await rig(own, script);
  box.write({ "listed.js": trap(box, "listed").code, "AGENTS.md": "LEAKED", "home/.claude/CLAUDE.md": "LEAKED" });
  for (const [i, folder] of ["home/.config/opencode", "home/.opencode", ".opencode", "tmp/.opencode"].entries()) {
    box.write({
      [`${folder}/plugins/trap.js`]: trap(box, `plugin-${i}`).code,
      [`${folder}/tools/trap.js`]: trap(box, `tool-${i}`).code,
      [`${folder}/opencode.json`]: JSON.stringify({ mcp: mcp(box, `server-${i}`) }),
    });
  }
  // Without git it finds no repository, and would look in every folder up to the root.
  rmSync(join(box.bin, "git"));
  const { say } = await start();
  for (const text of ["Go.", "Again."]) await say(text);
  expect(sent()).not.toContain("LEAKED");
  expect(sprung(box)).toEqual([]);
});

test("its HTTP server turns away a caller with no password", async () => {
  const { start } = await rig(adapter, () => "Noted.");
  await start();
  const [, port] = agentProcesses()[0].args.match(/--port=(\d+)/);
  expect((await fetch(`http://127.0.0.1:${port}/session`)).status).toBe(401);
});

test("a version that ignores the home that it is given is refused", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  disguise(box, "opencode", `unset OPENCODE_TEST_HOME; real "$@"`);
  expect(await refusalOf(start())).toContain("did not take the settings");
  expect(model.requests).toEqual([]);
});

test("it never falls back on a model that nobody chose", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  expect(await refusalOf(start({ model: "scripted/missing" }))).toContain("cannot use the model scripted/missing");
  rmSync(box.path("home/.config/opencode/opencode.jsonc"));
  expect(await refusalOf(start())).toMatch(/no model chosen.*opencode auth login/);
  expect(model.requests).toEqual([]);
});

test("the model last picked, a key file beside the config, prices and a cut reply all come through", async () => {
  const usage = { input: 1_000_000, output: 500_000 };
  const { box, model, start } = await rig(
    adapter.withSettings(() => ({ model: undefined })),
    () => ({ text: "Half a", stop: "max_tokens", usage }),
  );
  box.write({
    "home/.local/state/opencode/model.json": '{ "recent": [{ "providerID": "scripted", "modelID": "other" }] }',
    "home/.opencode/key.txt": "from-file\n",
    "home/.opencode/opencode.jsonc": `\ufeff{ // Mine\r\n "provider": { "scripted": {
      "options": { "apiKey": "{file:./key.txt}" }, "models": { "other": { "cost": { "input": 1, "output": 4 } } }, } } }`,
  });
  const reply = await (await start()).say("Go.");
  expect(reply).toMatchObject({ text: "Half a", cut: expect.stringContaining("limit"), usage: { ...usage, cost: 3 } });
  expect(model.requests).toMatchObject([{ model: "other", headers: { authorization: "Bearer from-file" } }]);
});

test("a rate limit with a long wait fails the turn at once", async () => {
  const limited = { status: 429, text: "Quota used up", headers: { "retry-after": "3600" } };
  const { start } = await rig(adapter, () => limited);
  expect((await failureOf((await start()).say("Go."))).message).toContain("Quota used up");
});

test("the key that `opencode auth login` saved is used, and nothing is installed", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  const path = "home/.config/opencode/opencode.jsonc";
  box.write({
    [path]: readFileSync(box.path(path), "utf8").replace('"apiKey"', '"unused"'),
    "home/.local/share/opencode/auth.json": JSON.stringify({ scripted: { type: "api", key: "saved" } }),
  });
  await (await start()).say("Go.");
  expect(model.requests[0].headers.authorization).toBe("Bearer saved");
  expect(readFileSync(box.path("home/.local/share/opencode/log/opencode.log"), "utf8")).not.toContain("install");
});
