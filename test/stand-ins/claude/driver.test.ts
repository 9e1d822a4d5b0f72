import { spawn } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { limits } from "../../../src/base/limits.ts";
import { Refusal } from "../../../src/base/refusal.ts";
import { checkClaude } from "../../../src/stand-ins/claude/driver.ts";
import { root } from "../../support/sandbox.mjs";
import { failureOf, rig } from "../rig.ts";
import { agentProcesses, isRunning } from "../support.ts";
import { adapter } from "./adapter.ts";

const scratchFolders = (box) => readdirSync(box.path("tmp")).filter((name) => name.startsWith("discuss-"));
function transcriptIn(box) {
  const folder = box.path("tmp", scratchFolders(box)[0], ".discuss");
  return join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(".jsonl")),
  );
}

test("it runs on the user's own model, environment and key helper, and a seat's model wins", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  delete process.env.ANTHROPIC_BASE_URL;
  delete process.env.ANTHROPIC_API_KEY;
  const settings = { model: "claude-sonnet-4-5", env: { ANTHROPIC_BASE_URL: model.url }, apiKeyHelper: "echo helped" };
  box.write({
    "home/.claude/settings.json": JSON.stringify(settings),
    "ws/.claude/settings.json": JSON.stringify({ model: "theirs", env: { ANTHROPIC_MODEL: "theirs" } }),
  });
  const { say } = await start();
  expect(agentProcesses()[0].args).not.toMatch(/helped|stand in for/);
  expect((await say("Hello.")).usage.cost).toBeGreaterThan(0);
  await (await start({ model: "claude-haiku-4-5" })).say("Hello.");
  expect(model.requests.map((request) => [request.model, request.headers["x-api-key"]])).toEqual([
    ["claude-sonnet-4-5", "helped"],
    ["claude-haiku-4-5", "helped"],
  ]);
});

test("no binary, no login and no folder are refusals that name the next step and leave nothing behind", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  async function expectRefusal(fields, words) {
    const error = await start(fields).catch((error) => error);
    expect(error).toBeInstanceOf(Refusal);
    expect(error.message).toContain(words);
    expect([agentProcesses(), scratchFolders(box), model.requests]).toEqual([[], [], []]);
  }
  await expectRefusal({ workspace: box.path("gone") }, box.path("gone"));
  await expectRefusal({ session: "../no-such-session" }, "Seat its folder instead");
  expect(await checkClaude()).toEqual({
    version: expect.stringMatching(/^\d+\.\d+\.\d+$/),
    about: { text: expect.stringMatching(/^claude-opus-[\d-]+, billed to ANTHROPIC_API_KEY, through 127/) },
  });

  delete process.env.ANTHROPIC_API_KEY;
  await expectRefusal({}, "claude auth login");
  expect((await checkClaude()).problem).toContain("claude auth login");

  process.env.PATH = box.bin;
  await expectRefusal({}, "npm install -g");
  expect(await checkClaude()).toEqual({ version: "", problem: expect.stringContaining("npm install -g") });
});

test("a stored login is used, and needs no restart after a refusal", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  delete process.env.ANTHROPIC_API_KEY;
  await expect(start()).rejects.toThrow("not logged in");
  const claudeAiOauth = { accessToken: "dummy-login", expiresAt: Date.now() + 1e9, scopes: ["user:inference"] };
  box.write({ "home/.claude/.credentials.json": JSON.stringify({ claudeAiOauth }) });
  const { standIn, say } = await start();
  await say("Hello.");
  expect(standIn.about).toEqual({ text: expect.stringContaining("on your Claude subscription"), estimate: true });
  expect(model.requests[0].headers.authorization).toBe("Bearer dummy-login");
});

test("a Claude Code that is too old to be confined is told to update", async () => {
  const { box, start } = await rig(adapter, () => "Noted.");
  const old = `case $1 in --version|--help) echo "1.0.0 (Claude Code)";; *) echo "error: unknown option '--restricted'" >&2; exit 1;; esac`;
  box.write({ "bin/claude": `#!/bin/sh\n${old}` });
  chmodSync(box.path("bin/claude"), 0o755);
  await expect(start()).rejects.toThrow(/1\.0\.0 is too old.*claude update/);
  expect(await checkClaude()).toEqual({ version: "1.0.0", problem: expect.stringContaining("claude update") });
});

test("the largest persona and odd text arrive whole, in both directions", async () => {
  const odd = 'a\u2028b\u2029c\r\n"\\ 🙂 %PATH% $HOME '.repeat(2000).trim();
  const { model, start } = await rig(adapter, ({ lastUserText }) => lastUserText);
  const persona = "p".repeat(limits.personaBytes);
  expect((await (await start({}, persona)).say(odd)).text === odd).toBe(true);
  expect(model.requests[0].system.includes(persona)).toBe(true);
});

test("a stand-in's transcript is not what the user continues, and goes when it closes", async () => {
  const { box, workspace, model, start } = await rig(adapter, () => "Noted.");
  const user = (...args) => execa("claude", ["-p", ...args], { cwd: workspace, stdin: "ignore" });
  await user("USERS-OWN");
  const { standIn, say } = await start();
  await say("MEETING");
  standIn.rest();
  await expect.poll(agentProcesses).toEqual([]);
  await user("--continue", "Go on.");
  expect(model.requests.at(-1).text.match(/USERS-OWN|MEETING/g)).toEqual(["USERS-OWN"]);

  await standIn.close();
  expect(scratchFolders(box)).toEqual([]);
});

test("a transcript that has lost its latest turn is not resumed", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  const { standIn, say } = await start();
  await say("FIRST");
  await say("SECOND");
  standIn.rest();
  await expect.poll(agentProcesses).toEqual([]);
  const lines = readFileSync(transcriptIn(box), "utf8").split("\n");
  writeFileSync(
    transcriptIn(box),
    lines
      .slice(
        0,
        lines.findIndex((line) => line.includes("SECOND")),
      )
      .join("\n"),
  );
  expect((await failureOf(say("THIRD"))).detail.session).toBe("lost");
  expect(model.requests).toHaveLength(2);
});

test("where Claude Code will not take our transcript, a seat still answers, and is lost after a rest", async () => {
  const { box, start } = await rig(adapter, () => "Noted.");
  const { standIn, say } = await start();
  standIn.rest();
  await expect.poll(agentProcesses).toEqual([]);
  writeFileSync(transcriptIn(box), "{}\n");
  expect((await say("FIRST")).text).toBe("Noted.");
  standIn.rest();
  expect((await failureOf(say("SECOND"))).detail.session).toBe("lost");
});

test("a session survives an interrupted turn and a rest together", async () => {
  const { model, start } = await rig(adapter, ({ lastUserText }) =>
    /THIRD|FIRST/.test(lastUserText) ? "Noted." : { hang: true },
  );
  const { standIn, say } = await start();
  await say("FIRST");
  const control = new AbortController();
  const failure = failureOf(say("SECOND", control.signal));
  await expect.poll(() => model.requests.length).toBe(2);
  control.abort();
  expect((await failure).detail.session).toBe("kept");
  standIn.rest();
  await say("THIRD");
  expect(model.requests.at(-1).text.match(/FIRST|SECOND|THIRD/g)).toEqual(["FIRST", "SECOND", "THIRD"]);
});

test("a folder that is deleted during a rest fails the turn by name", async () => {
  const { workspace, start } = await rig(adapter, () => "Noted.");
  const { standIn, say } = await start();
  await say("FIRST");
  standIn.rest();
  await expect.poll(agentProcesses).toEqual([]);
  rmSync(workspace, { recursive: true });
  expect((await failureOf(say("SECOND"))).message).toContain(workspace);
});

test("a reply is whole after a cut stream or the output limit, and says so where it never finishes", async () => {
  const answers = [];
  const { start } = await rig(adapter, () => answers.shift() ?? { text: "more ", stop: "max_tokens" });
  const { say, seen } = await start();
  answers.push({ text: "x".repeat(600), cut: true }, "Whole.");
  expect([(await say("One.")).text, seen.streamed]).toEqual(["Whole.", "Whole."]);
  answers.push({ text: "First half, ", stop: "max_tokens" }, "second half.");
  expect(await say("Two.")).toEqual({ text: "First half, second half.", usage: expect.anything() });
  expect(await say("Three.")).toMatchObject({ text: expect.stringMatching(/^more more/), cut: expect.any(String) });
});

test.each([
  [{ status: 429, text: "slow down" }, /rate or usage limit/, "kept"],
  [{ status: 529, text: "Overloaded" }, /Wait/, "kept"],
  [{ status: 404, text: "model: nope" }, /seat's `model`/, undefined],
  [{ text: "No", stop: "refusal" }, /flagged/, undefined],
  [{ text: "Half", stop: "model_context_window_exceeded" }, /context is full/, "lost"],
])("the answer %j fails the turn with its cause", async (bad, message, session) => {
  let answer = bad;
  const { model, start } = await rig(adapter, () => answer);
  const { say } = await start();
  const failure = await failureOf(say("FIRST"));
  expect([failure.message, failure.detail.session]).toEqual([expect.stringMatching(message), session]);
  if (session !== "kept") return;
  answer = "Back.";
  await say("SECOND");
  expect(model.requests.at(-1).text.match(/FIRST|SECOND/g)).toEqual(["FIRST", "SECOND"]);
});

test("a stand-in in mid-turn does not outlive a server that is killed outright", async () => {
  const { box, workspace, model } = await rig(adapter, () => ({ hang: true }));
  const contents = `
    import { claude } from "./driver.ts";
    const turn = { text: "Go.", signal: new AbortController().signal, onActivity() {}, onText() {} };
    claude({ seat: {}, workspace: { root: ${JSON.stringify(workspace)} }, system: "Role" }).then((standIn) => standIn.turn(turn));`;
  await build({
    stdin: { contents, resolveDir: join(root, "src", "stand-ins", "claude") },
    outfile: box.path("dist/server.mjs"),
    bundle: true,
    format: "esm",
    external: ["@vscode/ripgrep"],
    banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
    define: { __filename: "import.meta.filename" },
    platform: "node",
    mainFields: ["module", "main"],
  });
  for (const name of ["package.json", "node_modules"]) symlinkSync(join(root, name), box.path(name));
  const server = spawn(process.execPath, [box.path("dist/server.mjs")], { stdio: "inherit" });
  onTestFinished(() => void server.kill("SIGKILL"));
  await expect.poll(() => model.requests.length).toBe(1);
  const [{ pid }] = agentProcesses(server.pid);

  server.kill("SIGKILL");
  await expect.poll(() => [isRunning(pid), scratchFolders(box)]).toEqual([false, []]);
  expect(model.requests.map(({ signal }) => signal.aborted)).toEqual([true]);
});
