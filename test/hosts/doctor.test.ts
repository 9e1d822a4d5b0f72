// Machines as people really have them, and `discuss doctor --try`. Only the model's words are scripted.
import { copyFileSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { defaultAgent, localDriver } from "../../src/stand-ins/drivers.ts";
import { useEnvironment } from "../stand-ins/support.ts";
import { binariesOf, binary, sandbox } from "../support/sandbox.mjs";
import { trial } from "./script.ts";
import { discuss, runIn } from "./support.ts";

async function machine(script = trial, packages = []) {
  const model = await startModel(script);
  const box = sandbox({ packages, env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: model.url } });
  onTestFinished(() => model.close().finally(box.remove));
  return { box, model };
}

test("--try announces what it will spend, and has each agent read one file in two requests", async () => {
  const { box, model } = await machine(trial, ["claude"]);
  const { stdout, exitCode } = await discuss(box, "doctor", "--try");
  for (const name of ["claude", "api"]) {
    expect(stdout).toMatch(new RegExp(`✓ ${name} .*: claude-\\S+, billed to ANTHROPIC_API_KEY`));
  }
  expect(stdout).toMatch(/Trying claude, api: .*two small model requests.*\n {2}✓ claude +It read the file/);
  expect(stdout).toMatch(/✓ api +It read the file and answered \([\d.]+ s, \d+ tokens/);
  expect([exitCode, model.requests.length]).toEqual([0, 4]);
  expect(readdirSync(box.env.TMPDIR).filter((name) => name.startsWith("discuss-"))).toEqual([]);
});

test.each([
  ["a wrong key", () => ({ status: 401, text: "invalid x-api-key" }), /✗ api .*ANTHROPIC_API_KEY/],
  ["a model that calls no tool", () => "heron", /✗ api .*without reading the file.*can call tools/],
])("with %s, doctor passes and --try says what failed and how to mend it", async (_, script, line) => {
  const { box, model } = await machine(script);
  expect(await discuss(box, "doctor")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("doctor --try") });
  expect(model.requests).toEqual([]);
  expect(await discuss(box, "doctor", "--try")).toMatchObject({ exitCode: 1, stdout: expect.stringMatching(line) });
});

test("--try spends only on the agents that are named, and nothing if a name is wrong", async () => {
  const { box, model } = await machine(trial, ["claude"]);
  expect((await discuss(box, "doctor", "--try", "api", "clod")).stderr).toContain('There is no agent "clod"');
  expect(model.requests).toEqual([]);
  expect((await discuss(box, "doctor", "--try", "api")).stdout).toContain("Trying api:");
  expect(model.requests).toHaveLength(2);
});

test("a Claude Code that only an editor has is installed into, checked and chosen", async () => {
  const { box } = await machine();
  const path = box.path("home/.vscode/extensions/anthropic.claude-code-2.1.0-linux-x64/resources/native-binary/claude");
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(join(binariesOf("claude"), "claude"), path);
  expect((await discuss(box, "install")).stdout).toContain("Start Claude Code afresh");
  expect((await discuss(box, "doctor")).stdout).toMatch(/✓ claude .*logged in[\s\S]*✓ claude +\/discuss is installed/);
  useEnvironment(box.env);
  expect(defaultAgent()).toBe("claude");
});

test("a host with no program of its own says which agent is used, but an agent that was asked for is never swapped", async () => {
  const { box } = await machine();
  useEnvironment(box.env);
  const start = (host, agent?) => localDriver(host)({ seat: { name: "ui", agent }, system: "Role." });
  for (const host of ["claude", "codex"]) {
    expect((await start(host)).about.text).toMatch(new RegExp(`^${host} was not found, so api is used`));
    await expect(start(host, host)).rejects.toThrow("not installed");
    expect(() => defaultAgent(host)).toThrow("npm install -g");
  }
});

test("the installation keeps its Node through an upgrade, and takes the one on PATH once that is removed", async () => {
  const { box } = await machine();
  const nodes = box.path("nodes");
  mkdirSync(join(nodes, "20.1.0"), { recursive: true });
  copyFileSync(process.execPath, join(nodes, "20.1.0", "node"));
  symlinkSync("20.1.0", join(nodes, "20"));
  // fnm makes a link for each shell, and removes it with the shell.
  box.write({ "fnm_multishells/x": "" });
  symlinkSync(join(nodes, "20"), box.path("fnm_multishells", "1"));
  const env = { ...box.env, PATH: [box.path("fnm_multishells", "1"), join(nodes, "20"), box.env.PATH].join(delimiter) };
  await runIn(box, "node", [binary, "install", "claude"], { env });
  const manifest = await import(box.path("home/.claude/skills/discuss/.claude-plugin/plugin.json"));
  const nodeOfHost = async () =>
    (await runIn(box, manifest.mcpServers.discuss.command, ["-p", "process.execPath"])).all;

  rmSync(box.path("fnm_multishells"), { recursive: true });
  renameSync(join(nodes, "20.1.0"), join(nodes, "20.1.1"));
  rmSync(join(nodes, "20"));
  symlinkSync("20.1.1", join(nodes, "20"));
  expect(await nodeOfHost()).toBe(join(nodes, "20.1.1", "node"));

  rmSync(nodes, { recursive: true });
  expect(await nodeOfHost()).toBe(process.execPath);
  expect((await runIn(box, box.path("home/.local/bin/discuss"), ["doctor"])).stdout).toContain("✓ program");
});
