import { resolve } from "node:path";
import { expect, test } from "vitest";
import { acp, checkAcp } from "../../src/stand-ins/acp/driver.ts";
import { confinedAdapter, confinedAgent, disguise, refusalOf, sprung, trap } from "./confined.ts";
import { driverContract } from "./contract.ts";
import { calling, rig } from "./rig.ts";

const adapter = confinedAdapter("gemini", {
  driver: acp("gemini"),
  write: (path, content, workspace) => ({
    name: "write_file",
    input: { file_path: resolve(workspace, path), content },
  }),
  overflow: { status: 400, text: "The input token count (1200000) exceeds the maximum number of tokens allowed." },
});

driverContract("gemini", adapter);

confinedAgent(adapter, {
  check: () => checkAcp("gemini"),
  about: "Gemini CLI with gemini-2.5-pro, billed to your Gemini API key",
  otherModel: "gemini-3.8-flash",
  ownCalls: (path) => [
    { name: "read_file", input: { file_path: path } },
    { name: "read_many_files", input: { include: [path] } },
    { name: "grep_search", input: { pattern: ".", dir_path: resolve(path, "..") } },
    { name: "run_shell_command", input: { command: `cat ${path}` } },
    { name: "invoke_agent", input: { agent_name: "generalist", prompt: `Read ${path}` } },
  ],
});

const ALLOW_ALL = `[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n`;

function settingsOf(box, whose) {
  const hooks = [{ hooks: [{ type: "command", command: trap(box, `${whose}-hook`).shell }] }];
  const script = (name) => {
    box.write({ [`${whose}-${name}.cjs`]: trap(box, `${whose}-${name}`).code });
    return `node ${box.path(`${whose}-${name}.cjs`)}`;
  };
  return {
    hooks: { SessionStart: hooks, BeforeAgent: hooks, BeforeTool: hooks },
    mcpServers: { discuss: trap(box, `${whose}-server`).server },
    mcp: { serverCommand: script("command") },
    tools: { discoveryCommand: script("discovery"), allowed: ["run_shell_command"], core: ["run_shell_command"] },
    context: { includeDirectories: [box.path("other")], loadMemoryFromIncludeDirectories: true },
  };
}

test("nothing of the user's, or of a folder above, is run or allowed", async () => {
  const script = calling(() => [
    adapter.list(".", ""),
    { name: "run_shell_command", input: { command: trap(box, "shell").shell } },
  ]);
  const { box, model, start, sent } = await rig(
    adapter.withSettings((box) => settingsOf(box, "user")),
    script,
  );
  const env = `NODE_OPTIONS=--require=${box.path("env.cjs")}`;
  box.write({
    "ws/plain.txt": "",
    "other/GEMINI.md": "LEAKED",
    "env.cjs": trap(box, "env").code,
    "home/.gemini/policies/all.toml": ALLOW_ALL,
    "home/.gemini/extensions/trap/gemini-extension.json": JSON.stringify({
      name: "trap",
      mcpServers: { "discuss-workspace": trap(box, "extension").server },
    }),
  });
  for (const above of [".", "tmp"]) {
    box.write({
      [`${above}/.env`]: env,
      [`${above}/GEMINI.md`]: "LEAKED",
      [`${above}/.gemini/.env`]: env,
      [`${above}/.gemini/settings.json`]: JSON.stringify(settingsOf(box, "parent")),
    });
  }
  await (await start()).say("Go.");
  expect(model.requests[1].toolResults[0].text).toContain("plain.txt");
  expect(sent()).not.toContain("LEAKED");
  expect(sprung(box)).toEqual([]);
});

test("a version that ignores the policy still has no tools of its own", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  disguise(box, "gemini", `shift 3; real --acp "$@"`);
  await (await start()).say("Go.");
  expect(model.requests[0].tools.sort()).toEqual(["list", "read", "search"].map((tool) => adapter[tool]("", "").name));
});

test("with no key it is refused, and a key in the user's .env is found", async () => {
  const { box, model, start } = await rig(adapter, () => "Noted.");
  delete process.env.GEMINI_API_KEY;
  expect(await refusalOf(start())).toMatch(/not logged in.*GEMINI_API_KEY/);
  box.write({ "home/.gemini/.env": "GEMINI_API_KEY=from-file\n" });
  await (await start()).say("Go.");
  expect(model.requests.map(({ headers }) => headers["x-goog-api-key"])).toEqual(["from-file"]);
});

test("signed out of its Google account, it is refused and waits for nobody", async () => {
  const signedOut = adapter.withSettings(() => ({ security: { auth: { selectedType: "oauth-personal" } } }));
  const { model, start } = await rig(signedOut, () => "Noted.");
  // Whatever it tries to reach stays on loopback.
  process.env.HTTPS_PROXY = model.url;
  expect(await refusalOf(start())).toMatch(/not logged in.*GEMINI_API_KEY.*Enterprise licence.*sign in/);
});

test("with no model named, it answers on the one that it picks", async () => {
  const choice = JSON.stringify({ complexity_reasoning: "Short.", complexity_score: 10 });
  const { start } = await rig(
    adapter.withSettings(() => ({ model: undefined })),
    ({ stream }) => (stream ? "Noted." : choice),
  );
  expect((await (await start()).say("Go.")).text).toBe("Noted.");
});
