import { cpSync, readdirSync, readFileSync, symlinkSync, utimesSync } from "node:fs";
import { delimiter, join } from "node:path";
import { execa } from "execa";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { installCommand } from "../../src/stand-ins/command.ts";
import { moves, QUIET, speak, summarize } from "../facilitator/rig.ts";
import { root, sandbox } from "../support/sandbox.mjs";

const box = sandbox();
afterAll(() => box.remove());

// A clone with its packages installed and nothing built.
beforeAll(() => {
  for (const name of "src scripts scripted-model prompts examples package.json package-lock.json".split(" ")) {
    cpSync(join(root, name), box.path("clone", name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), box.path("clone/node_modules"));
  utimesSync(box.path("clone/package-lock.json"), 0, 0);
});

/** As npm runs it, when the user types `npm start` in that folder. */
function start(folder: string, args: string[] = [], env = {}) {
  box.write({ [`${folder}/mine/a.txt`]: "" });
  return execa(process.execPath, ["scripts/start.mjs", ...args], {
    cwd: box.path("clone"),
    env: { ...box.env, INIT_CWD: box.path(folder), ...env },
    extendEnv: false,
    reject: false,
    stdin: "ignore",
  });
}

function logIn(folder: string) {
  const meetings = box.path(folder, ".discuss", "meetings");
  return readFileSync(
    join(
      meetings,
      readdirSync(meetings).find((name) => name.endsWith(".md")),
    ),
    "utf8",
  );
}

async function someModel() {
  const facilitator = moves(speak("all"), summarize());
  const model = await startModel((request) => (request.tools.includes("speak") ? facilitator(request) : QUIET));
  onTestFinished(() => model.close());
  return { ANTHROPIC_BASE_URL: model.url };
}

test("with no model it plays the example, says so, and quotes the files as they are", async () => {
  const client = "clone/examples/shop/backend-b/subscriptions/rules_client.py";
  const moved = `# One.\n# Two.\n${readFileSync(box.path(client), "utf8")}`;
  box.write({ [client]: moved });
  const line = moved.split("\n").findIndex((text) => text.includes("== 422")) + 1;
  // A Claude Code that is logged out is no model.
  const PATH = [box.env.PATH, join(root, "test/packages/claude/node_modules/.bin")].join(delimiter);
  const { exitCode, stdout, stderr } = await start("one", [], { PATH });

  expect(exitCode).toBe(0);
  expect(stderr).toContain(installCommand("claude"));
  expect(stderr).toMatch(/ANTHROPIC_API_KEY[\s\S]*SCRIPTED/);
  expect(stdout).toMatch(/^\[Scripted example\]/);
  expect(stdout).toContain(`Evidence: subscriptions/rules_client.py:${line} `);
  expect(stdout).toMatch(/6 rounds\. (\d+) of \1 quotes found/);
  expect(logIn("one")).toMatch(/Scripted example[\s\S]*This meeting was scripted/);
});

test("with a model it holds the example on that model", async () => {
  const { exitCode, stdout } = await start("two", [], await someModel());
  expect(exitCode).toBe(0);
  expect(stdout).toContain("ui, backend-a, backend-b");
  expect(logIn("two")).not.toMatch(/scripted example/i);
});

test("arguments are the user's own meeting, from where they typed it", async () => {
  const { exitCode, stdout } = await start("three", ["Why?", "./mine"], await someModel());
  expect(exitCode).toBe(0);
  expect(logIn("three")).toContain(box.path("three/mine"));
  expect(stdout).toContain('npm --prefix "../clone" start -- --meeting');
});

test("arguments and no model are an error", async () => {
  const { exitCode, stdout, stderr } = await start("four", ["Why?", "./mine"]);
  expect({ exitCode, stdout }).toEqual({ exitCode: 1, stdout: "" });
  expect(stderr).toContain("no model");
});
