import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, symlinkSync } from "node:fs";
import { dirname } from "node:path";
import { build } from "esbuild";
import { execa } from "execa";
import { expect, test } from "vitest";
import { Refusal } from "../../../src/base/refusal.ts";
import { findClaude } from "../../../src/stand-ins/claude/cli.ts";
import { root } from "../../support/sandbox.mjs";
import { calling, rig } from "../rig.ts";
import { adapter } from "./adapter.ts";

const noted = () => "Noted.";
const settings = (values) => ({ "home/.claude/settings.json": JSON.stringify(values) });
const claudeAiOauth = { accessToken: "dummy-login", expiresAt: Date.now() + 1e9, scopes: ["user:inference"] };

function link(target, path) {
  mkdirSync(dirname(path), { recursive: true });
  symlinkSync(target, path);
}

test("Claude Code is found off PATH: where it installs itself, in an editor's extension, and in Desktop", async () => {
  const { box, start } = await rig(adapter, noted);
  const real = findClaude();
  process.env.PATH = box.bin;
  expect(findClaude()).toBeUndefined();
  const worstFirst = [
    "Library/Application Support/Claude/claude-code/2.1.321/ddbdf2/claude.app/Contents/MacOS/claude",
    ".cursor/extensions/anthropic.claude-code-2.1.300-linux-x64/resources/native-binary/claude",
    ".vscode/extensions/anthropic.claude-code-2.1.99-linux-x64/resources/native-binary/claude",
    ".vscode/extensions/anthropic.claude-code-2.1.300-linux-x64/resources/native-binary/claude",
    ".claude/local/claude",
    ".local/bin/claude",
  ];
  for (const place of worstFirst) {
    link(real, box.path("home", place));
    expect(findClaude()).toBe(box.path("home", place));
  }
  expect((await (await start()).say("Hello.")).text).toBe("Noted.");
  delete process.env.ANTHROPIC_API_KEY;
  await expect(start()).rejects.toThrow(`\`"${box.path("home/.local/bin/claude")}" auth login\``);
});

test("a server that Claude Code started finds that Claude Code on Linux, wherever it is", async () => {
  const { box } = await rig(adapter, noted);
  const real = realpathSync(findClaude());
  const contents = `
    import { findClaude } from "./src/stand-ins/claude/cli.ts";
    require("node:fs").writeFileSync(${JSON.stringify(box.path("found"))}, String(findClaude()));`;
  await build({
    stdin: { contents, resolveDir: root },
    outfile: box.path("server.cjs"),
    bundle: true,
    platform: "node",
  });
  const mcpServers = { finder: { command: "node", args: [box.path("server.cjs")] } };
  const args = ["-p", "Hello.", "--mcp-config", JSON.stringify({ mcpServers })];
  await execa(real, args, { cwd: box.dir, env: { PATH: box.bin }, stdin: "ignore" });
  await expect
    .poll(() => readFileSync(box.path("found"), "utf8"))
    .toBe(process.platform === "linux" ? real : "undefined");
});

test("a version manager's shim works for a project that pins another Node", async () => {
  const { box, start } = await rig(adapter, noted);
  const shim = `#!/bin/sh\n[ -f .tool-versions ] && exit 126\nexec '${findClaude()}' "$@"\n`;
  box.write({ "ws/.tool-versions": "nodejs 16.20.2\n", "bin/claude": shim });
  chmodSync(box.path("bin/claude"), 0o755);
  expect((await (await start()).say("Hello.")).text).toBe("Noted.");
});

test.each(["home", "moved"])(
  "a key that the user declined in Claude Code is not billed (config in %s)",
  async (folder) => {
    const { box, model, start } = await rig(adapter, noted);
    const key = "sk-ant-dummy-0123456789abcdefghijKLMNOP";
    process.env.ANTHROPIC_API_KEY = key;
    if (folder === "moved") process.env.CLAUDE_CONFIG_DIR = box.path("moved");
    const state = { padding: "x".repeat(2e6), customApiKeyResponses: { approved: [], rejected: [key.slice(-20)] } };
    box.write({ [`${folder}/.claude.json`]: JSON.stringify(state) });
    await expect(start()).rejects.toThrow("told it not to use this ANTHROPIC_API_KEY");

    box.write({
      [`${folder === "home" ? "home/.claude" : folder}/.credentials.json`]: JSON.stringify({ claudeAiOauth }),
    });
    const { standIn, say } = await start();
    await say("Hello.");
    expect(standIn.about.estimate).toBe(true);
    expect(model.requests[0].headers.authorization).toBe("Bearer dummy-login");
    expect(JSON.stringify(model.requests[0].headers)).not.toContain(key);

    process.env.ANTHROPIC_API_KEY = "another-key";
    expect((await start()).standIn.about).toEqual({ text: expect.stringContaining("billed to ANTHROPIC_API_KEY") });
  },
);

test("the user's language, effort, model overrides and fallback hold", async () => {
  const { box, model, start } = await rig(adapter, ({ model }) => (model === "our-opus" ? { status: 404 } : "Noted."));
  const modelOverrides = { "claude-opus-4-6": "our-opus" };
  const fallbackModel = ["claude-sonnet-4-6"];
  box.write(
    settings({ language: "Portuguese", effortLevel: "low", model: "claude-opus-4-6", modelOverrides, fallbackModel }),
  );
  expect((await (await start()).say("Hello.")).text).toBe("Noted.");
  expect(model.requests[0]).toMatchObject({ model: "our-opus", body: { output_config: { effort: "low" } } });
  expect(model.requests[0].text).toContain("Portuguese");
  expect(model.requests.at(-1).model).toBe("claude-sonnet-4-6");
});

test("the user's helper for a proxy's password is run", async () => {
  const { box, start } = await rig(adapter, noted);
  const env = { CLAUDE_CODE_ENABLE_PROXY_AUTH_HELPER: "1" };
  box.write(settings({ env, proxyAuthHelper: `: > '${box.path("ran")}'; echo Basic ZHVtbXk=` }));
  await (await start()).say("Hello.");
  await expect.poll(() => existsSync(box.path("ran"))).toBe(true);
});

test("a setting that would make Claude Code drop all the others is refused by name", async () => {
  const { box, start } = await rig(adapter, noted);
  box.write(settings({ fallbackModel: "haiku", apiKeyHelper: "echo helped" }));
  const refusal = await start().catch((error) => error);
  expect(refusal).toBeInstanceOf(Refusal);
  expect(refusal.message).toMatch(/fallbackModel.*settings\.json/);
});

test.each([
  ["fable", /^claude-fable-/],
  ["inherit", /^claude-opus-/],
  ["anthropic/claude-sonnet-4-5", /^claude-sonnet-4-5$/],
])("the model %s is resolved, and named", async (wanted, sent) => {
  const { model, start } = await rig(adapter, noted);
  const { standIn, say } = await start({ model: wanted });
  await say("Hello.");
  expect(model.requests[0].model).toMatch(sent);
  expect(standIn.about.text.split(",")[0]).toBe(model.requests[0].model);
});

test("many full pages read at once all reach the model whole", async () => {
  const names = Array.from({ length: 14 }, (_, i) => `${i}.txt`);
  const script = calling(() => names.map((name) => adapter.read(name)));
  const { box, model, start } = await rig(adapter, script);
  box.write(
    Object.fromEntries(names.map((name) => [`ws/${name}`, `${`${"word ".repeat(20)}\n`.repeat(200)}THE-END\n`])),
  );
  await (await start()).say("Read.");
  expect(model.requests.at(-1).text.match(/THE-END/g)).toHaveLength(names.length);
});
