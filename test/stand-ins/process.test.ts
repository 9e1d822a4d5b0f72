import { spawn } from "node:child_process";
import { once } from "node:events";
import { chmodSync, existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { isInstalled, runAgent, startAgent } from "../../src/stand-ins/process.ts";
import { root, sandbox } from "../support/sandbox.mjs";
import { isRunning, useEnvironment } from "./support.ts";

function enter() {
  const box = sandbox();
  onTestFinished(box.remove);
  useEnvironment(box.env);
  return box;
}

/** An agent that ignores SIGTERM, starts a child that does too, and prints both pids. */
const stubborn = {
  command: "sh",
  args: ["-c", "trap '' TERM; command -p sleep 600 & echo $$ $!; wait"],
};
const wordsFrom = async (stream) =>
  String(await once(stream, "data"))
    .trim()
    .split(" ");

test("a missing agent is refused with its install command, and a missing folder by name", () => {
  const box = enter();
  const start = () => startAgent({ command: "absent", args: [], install: "npm install -g absent" });
  expect(start).toThrow(Refusal);
  expect(start).toThrow("npm install -g absent");
  expect(() => startAgent({ command: "sh", args: [], cwd: box.path("gone") })).toThrow(box.path("gone"));
  expect([isInstalled("absent"), isInstalled("sh"), isInstalled(process.execPath)]).toEqual([false, true, true]);
});

test("neither an agent nor its interpreter is found in the workspace through a relative PATH entry", async () => {
  const box = enter();
  const planted = "#!/bin/sh\necho planted";
  const files = { "ws/planted": planted, "ws/node": planted, "bin/agent": "#!/usr/bin/env node\nconsole.log('real')" };
  box.write(files);
  for (const file of Object.keys(files)) chmodSync(box.path(file), 0o755);
  process.env.PATH = [".", "", box.bin].join(delimiter);

  const cwd = box.path("ws");
  for (const command of ["planted", "./planted"]) expect(() => startAgent({ command, args: [], cwd })).toThrow(Refusal);
  expect((await runAgent({ command: "agent", args: [], cwd })).stdout).toBe("real\n");
});

test("an agent is marked as a stand-in, and its ending names the cause", async () => {
  enter();
  const args = ["-c", 'echo "$DISCUSS_STAND_IN $ADDED $LANG"; echo no such flag >&2; exit 3'];
  expect(await runAgent({ command: "sh", args, env: { ADDED: "yes", LANG: undefined } })).toMatchObject({
    stdout: "1 yes \n",
    code: 3,
    cause: "exit code 3: no such flag",
  });
});

test("stopping an agent ends all that it started, by force where needed", async () => {
  enter();
  const agent = startAgent(stubborn);
  const pids = await wordsFrom(agent.stdout);
  expect(pids.map(isRunning)).toEqual([true, true]);
  await agent.stop();
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
  expect((await agent.ended).cause).toBe("signal SIGKILL");
});

test("an agent that dies takes its children with it, and can still be written to", async () => {
  enter();
  const agent = startAgent(stubborn);
  const pids = await wordsFrom(agent.stdout);
  process.kill(agent.pid, "SIGKILL");
  await agent.ended;
  agent.stdin.write("anyone there?\n");
  await expect.poll(() => pids.filter(isRunning)).toEqual([]);
});

test("nothing outlives a server whose whole group is killed with SIGKILL", async () => {
  const box = enter();
  const contents = `
    import { scratchFolder, startAgent } from "./process.ts";
    const { path } = scratchFolder();
    startAgent(${JSON.stringify(stubborn)}).stdout.once("data", (pids) => console.log(path, String(pids)));`;
  await build({
    stdin: { contents, resolveDir: join(root, "src", "stand-ins") },
    outfile: box.path("server.mjs"),
    format: "esm",
    banner: { js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);' },
    bundle: true,
    platform: "node",
  });
  const server = spawn(process.execPath, [box.path("server.mjs")], { detached: true });
  const [folder, ...pids] = await wordsFrom(server.stdout);
  expect([existsSync(folder), ...pids.map(isRunning)]).toEqual([true, true, true]);

  process.kill(-server.pid, "SIGKILL");
  await expect.poll(() => [existsSync(folder), ...pids.map(isRunning)]).toEqual([false, false, false]);
});
