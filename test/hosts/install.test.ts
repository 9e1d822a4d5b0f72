import {
  appendFileSync,
  chmodSync,
  existsSync,
  lstatSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { delimiter } from "node:path";
import matter from "gray-matter";
import { parse as parseJsonc } from "jsonc-parser";
import { parse as parseToml } from "smol-toml";
import { expect, onTestFinished, test } from "vitest";
import { prompt } from "../../src/base/package.ts";
import { startHost } from "../support/host.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { discuss, runIn, snapshot, unpack } from "./support.ts";

const CODEX = "home/.codex/config.toml";
const OPENCODE = "home/.config/opencode/opencode.json";
const SKILL = "home/.claude/skills/discuss/SKILL.md";
const ALL = ["claude", "codex", "gemini", "opencode", "pi"];

const SETTINGS = {
  [CODEX]: `# Mine\nmodel = "x"\n\n[model_providers.p]\nenv_key = "MY_KEY" # here\n\n[mcp_servers.other]\ncommand = "o"`,
  [OPENCODE]: `\ufeff{\r\n\t// Mine\r\n\t"mcp": {\r\n\t\t"other": { "type": "local", "command": ["o"] }, // here\r\n\t},\r\n}\r\n`,
  "home/.gemini/settings.json": "{}",
  "home/.claude/settings.json": "{}",
};

/** A machine with these files, and these hosts on PATH. Installing only looks for a host, and never starts it. */
function machine(files = {}, hosts = ALL) {
  const box = sandbox();
  onTestFinished(box.remove);
  box.write(files);
  for (const name of hosts) writeFileSync(box.path("bin", name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return { ...box, read: (path) => readFileSync(box.path(path), "utf8") };
}

test.each([
  ["an empty home", {}],
  ["settings of the user's own", SETTINGS],
])("with %s, install says what it changes, is safe to repeat, and is undone byte for byte", async (_, files) => {
  const box = machine(files);
  const before = snapshot(box.home);
  const dry = await discuss(box, "install", "--dry-run");
  expect(snapshot(box.home)).toEqual(before);

  const { stdout, exitCode } = await discuss(box, "install");
  expect(exitCode).toBe(0);
  const after = snapshot(box.home);
  const changed = Object.keys(after).filter((name) => after[name] !== before[name] && after[name] !== "(folder)");
  for (const name of changed.filter((each) => !each.includes("discuss/program/"))) {
    for (const said of [dry.stdout, stdout]) expect(said).toContain(name);
  }
  expect((await discuss(box, "install")).stdout).toContain("up to date");
  expect(snapshot(box.home)).toEqual(after);

  expect((await discuss(box, "uninstall")).exitCode).toBe(0);
  expect(snapshot(box.home)).toEqual(before);
  expect((await discuss(box, "uninstall")).stdout).toContain("nothing to take out");
});

test("what the user changes after installing survives both an update and uninstalling", async () => {
  const box = machine(SETTINGS, ["codex", "opencode"]);
  await discuss(box, "install");
  const tuned = box.read(CODEX).replace(/env_vars = .*/, 'env_vars = ["EXTRA"]\ntool_timeout_sec = 90');
  box.write({ [CODEX]: `${tuned}\n# Later\n[projects."/p"]\ntrust_level = "trusted"\n` });

  await discuss(box, "install");
  const entry = parseToml(box.read(CODEX)).mcp_servers.discuss;
  expect(entry.tool_timeout_sec).toBe(90);
  expect(entry.env_vars).toEqual(expect.arrayContaining(["EXTRA", "MY_KEY", "DISPLAY", "BROWSER", "XDG_CONFIG_HOME"]));

  await discuss(box, "uninstall", "codex");
  expect(box.read(CODEX)).toBe(`${SETTINGS[CODEX]}\n\n# Later\n[projects."/p"]\ntrust_level = "trusted"\n`);
  const { command } = parseJsonc(box.read(OPENCODE).slice(1)).mcp.discuss;
  const host = await startHost({ cwd: box.dir, env: box.env, command });
  onTestFinished(host.close);
  expect((await host.status()).text).toContain("No meeting is open");
});

test.each([
  ["codex", CODEX, 'key = "secret-value"\n[broken', /cannot be parsed \(line 2/],
  ["codex", CODEX, 'mcp_servers = { other = { command = "o" } }\n', /cannot be edited safely/],
  ["codex", CODEX, '[mcp_servers.discuss]\ncommand = "forum"\n', /did not add/],
  ["opencode", OPENCODE, '{\n"a": 1\n"key": "secret-value" }', /cannot be parsed \(line 3/],
  ["opencode", OPENCODE, "[]", /not an object/],
  ["opencode", OPENCODE, '{ "mcp": [] }', /cannot be edited safely/],
  ["opencode", OPENCODE, Buffer.from("\ufeff{}", "utf16le"), /not UTF-8/],
  ["claude", SKILL, "My own skill", /not from discuss install/],
])("%s is left alone, and the other hosts are installed, with %s holding %j", async (name, path, content, cause) => {
  const box = machine({ [path]: content }, [name, "gemini"]);
  const before = snapshot(box.home);
  const { stderr, exitCode } = await discuss(box, "install");
  expect(exitCode).toBe(1);
  expect(stderr).toMatch(cause);
  expect(stderr).toContain(box.path(path));
  expect(stderr).not.toContain("secret-value");
  expect(existsSync(box.path("home/.gemini/extensions/discuss"))).toBe(true);
  expect((await discuss(box, "uninstall")).exitCode).toBe(0);
  expect(snapshot(box.home)).toEqual(before);
});

test("a linked settings file stays a link, and a private one stays private", async () => {
  const box = machine({ "dotfiles/codex.toml": SETTINGS[CODEX], "home/.codex/history": "" }, ["codex"]);
  chmodSync(box.path("dotfiles/codex.toml"), 0o600);
  symlinkSync(box.path("dotfiles/codex.toml"), box.path(CODEX));
  await discuss(box, "install");
  expect(lstatSync(box.path(CODEX)).isSymbolicLink()).toBe(true);
  expect(box.read("dotfiles/codex.toml")).toContain("[mcp_servers.discuss]");
  expect(statSync(box.path(CODEX)).mode & 0o777).toBe(0o600);
});

test("each host's own variable moves its folder, and one profile's uninstall leaves the other working", async () => {
  const box = machine();
  const names = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "XDG_CONFIG_HOME", "PI_CODING_AGENT_DIR"];
  const moved = {
    ...box,
    env: { ...box.env, ...Object.fromEntries(names.map((name) => [name, box.path("work", name)])) },
  };
  await discuss(moved, "install");
  for (const name of names) expect(Object.keys(snapshot(box.path("work", name))).join()).toContain("discuss");
  expect(Object.keys(snapshot(box.home)).every((name) => name.startsWith(".local"))).toBe(true);

  await discuss(box, "install", "Claude Code");
  await discuss(box, "uninstall");
  expect((await runIn(box, box.path("home/.local/bin/discuss"), ["--version"])).exitCode).toBe(0);
  await discuss(moved, "uninstall");
  expect(existsSync(box.path("work"))).toBe(false);
  expect(snapshot(box.home)).toEqual({});
});

test("a new build of the same version reaches every host, and the installation outlives its source", async () => {
  const box = machine({}, ["claude", "opencode"]);
  box.env.XDG_DATA_HOME = box.path("it's my data");
  box.env.PATH += delimiter + box.path("home/bin");
  const script = await unpack(box);
  const build = (n: number) => {
    appendFileSync(box.path("cache/package/prompts/facilitator.md"), `\nPrompt ${n}.`);
    writeFileSync(script, readFileSync(script, "utf8").replace("\n", `\nconsole.error("Build ${n}.");`));
  };
  const expectBuild = async (n: number) => {
    expect((await runIn(box, "discuss", ["--version"])).stderr).toMatch(new RegExp(`^Build ${n}`));
    for (const path of [SKILL, "home/.config/opencode/commands/discuss.md"])
      expect(box.read(path)).toContain(`Prompt ${n}.`);
  };
  await runIn(box, "node", [script, "install"]);

  build(1);
  expect((await runIn(box, "node", [script, "doctor"])).stdout).toMatch(/✗ program .*discuss install/);
  await runIn(box, "node", [script, "install", "claude"]);
  await expectBuild(1);

  build(2);
  await runIn(box, "node", [script, "install"]);
  rmSync(box.path("cache"), { recursive: true });
  await expectBuild(2);

  box.write({ "project/a.txt": "needle" });
  const command = [box.path("home/bin/discuss"), "workspace", box.path("project")];
  const { client, close } = await startHost({ cwd: box.dir, env: box.env, command });
  onTestFinished(close);
  const { content } = await client.callTool({ name: "search", arguments: { pattern: "needle" } });
  expect(content[0].text).toBe("a.txt\n1:needle");

  await runIn(box, "discuss", ["uninstall"]);
  for (const path of ["it's my data", "home/bin", SKILL]) expect(existsSync(box.path(path))).toBe(false);
});

test("the command is added only where there is none, and the person is told if it is not on PATH", async () => {
  const npx = machine({}, ["claude"]);
  npx.write({ "node_modules/.bin/discuss": "" });
  chmodSync(npx.path("node_modules/.bin/discuss"), 0o755);
  npx.env.PATH += delimiter + npx.path("node_modules/.bin");
  expect((await discuss(npx, "install")).stdout).toContain(`export PATH=${npx.path("home/.local/bin")}`);

  const global = machine({}, ["claude", "discuss"]);
  await discuss(global, "install");
  expect(existsSync(global.path("home/.local/bin"))).toBe(false);
});

test("with no host, the command is installed all the same, and can be taken out", async () => {
  const box = machine({}, []);
  expect(await discuss(box, "install")).toMatchObject({
    exitCode: 0,
    stdout: expect.stringMatching(/No host is on PATH[\s\S]*npm install -g/),
  });
  const command = box.path("home/.local/bin/discuss");
  expect((await runIn(box, command, ["doctor"])).stdout).toContain("✓ program");
  expect((await runIn(box, command, ["uninstall", "codex"])).stdout).toBe("There is nothing to take out.");
  expect((await runIn(box, command, ["uninstall"])).exitCode).toBe(0);
  expect(snapshot(box.home)).toEqual({});
});

test("with an unknown host, nothing changes and the next step is named", async () => {
  const box = machine({}, []);
  expect(await discuss(box, "install", "vim")).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining(ALL.join(", ")),
  });
  const doctor = await discuss(box, "doctor");
  expect(doctor).toMatchObject({ exitCode: 1, stdout: expect.stringContaining("No stand-in can start") });
  expect(snapshot(box.home)).toEqual({});
});

test("doctor names the fix for no login, a disabled plugin, a missing entry and a damaged file", async () => {
  const box = sandbox({ packages: ["claude"] });
  onTestFinished(box.remove);
  await discuss(box, "install", "claude", "codex", "opencode", "pi");
  box.write({
    "home/.claude/settings.json": '{"enabledPlugins": {"discuss@skills-dir": false}}',
    [CODEX]: "[broken",
    "home/.pi/agent/mcp.json": "{}",
  });
  const { stdout, exitCode } = await discuss(box, "doctor");
  expect(exitCode).toBe(1);
  expect(stdout).toMatch(/✗ claude .*claude auth login/);
  expect(stdout).toMatch(/✗ claude .*claude plugin enable/);
  expect(stdout).toMatch(/✗ codex .*config\.toml cannot be parsed/);
  expect(stdout).toMatch(/✗ pi .*mcp\.json .*discuss install pi/);
  expect(stdout).toMatch(/- gemini .*npm install -g/);
});

test("every host's command is the one facilitator prompt, in a file that its host can parse", async () => {
  const box = machine();
  await discuss(box, "install");
  const markdown = [SKILL, "home/.config/opencode/commands/discuss.md", "home/.pi/agent/prompts/discuss.md"];
  for (const { data, content } of markdown.map((path) => matter(box.read(path), {}))) {
    expect(data.description).toContain("meeting");
    expect(content).toContain(prompt("facilitator", { topic: "$ARGUMENTS" }));
  }
  const codex = matter(box.read("home/.codex/skills/discuss/SKILL.md"), {});
  expect(codex.data.name).toBe("discuss");
  for (const part of prompt("facilitator", { topic: "\0" }).split("\0")) expect(codex.content).toContain(part);
  const gemini = parseToml(box.read("home/.gemini/extensions/discuss/commands/discuss.toml"));
  expect(gemini.prompt).toBe(prompt("facilitator", { topic: "{{args}}" }));
});

test("doctor says when Claude Code's only login would not reach the stand-ins", async () => {
  const box = sandbox({ packages: ["claude"], env: { CLAUDE_CODE_OAUTH_TOKEN: "dummy" } });
  onTestFinished(box.remove);
  await discuss(box, "install");
  expect((await discuss(box, "doctor")).stdout).toMatch(/✗ claude .*CLAUDE_CODE_OAUTH_TOKEN.*claude auth login/);
});
