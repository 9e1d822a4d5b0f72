// The package as npm installs it, outside this checkout. These reach the npm registry; the meeting does not.
import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { root, sandbox } from "../support/sandbox.mjs";
import { facilitator, isFacilitator, meeting, QUESTION, SEATS } from "./script.ts";
import { logIn, runIn, shop } from "./support.ts";

/** A repository of the files as they are now, committed or not, with no dist/ and no node_modules. */
async function repository(box): Promise<string> {
  const { stdout } = await execa("git", ["ls-files", "-z", "--cached", "--others", "--exclude-standard"], {
    cwd: root,
  });
  const folder = box.path("source", "repository");
  for (const file of stdout.split("\0").filter((each) => each && existsSync(join(root, each)))) {
    cpSync(join(root, file), join(folder, file));
  }
  const git = (...args) => runIn(box, "git", args, { cwd: folder, reject: true });
  await git("init");
  await git("add", ".");
  await git("-c", "user.name=test", "-c", "user.email=test@example.com", "commit", "-m", "All");
  return folder;
}

const npm = (cwd: string, ...args: string[]) => execa("npm", [...args, "--no-audit", "--no-fund"], { cwd });

const ways = {
  async "a packed tarball"(box) {
    const folder = await repository(box);
    await npm(folder, "ci", "--include=dev");
    const tarball = (await npm(folder, "pack", "--silent")).stdout.trim().split("\n").at(-1);
    await npm(folder, "install", "--global", "--prefix", box.path("source", "global"), `./${tarball}`);
    rmSync(folder, { recursive: true });
    return box.path("source", "global", "bin", "discuss");
  },
  async "a git URL"(box) {
    box.write({ "source/project/package.json": "{}" });
    await npm(
      box.path("source", "project"),
      "install",
      "--allow-git=all",
      `git+${pathToFileURL(await repository(box))}`,
    );
    return box.path("source", "project", "node_modules", ".bin", "discuss");
  },
};

test.each(Object.keys(ways))("installed from %s, the binary holds a meeting", { timeout: 400_000 }, async (way) => {
  // `discuss run` opens the meeting itself, so its facilitator gives no topic and no seats.
  const model = await startModel((request) => {
    if (!isFacilitator(request)) return meeting(request);
    const isFirst = !request.messages.some(({ role }) => role === "assistant");
    return isFirst
      ? { toolCalls: [{ name: "speak", input: { to: ["all"], ask: "Today?" } }] }
      : facilitator(request, { rounds: 6 });
  });
  const box = sandbox({ env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: model.url } });
  onTestFinished(() => model.close().finally(box.remove));
  const cwd = shop(box);
  const holdMeeting = async (command: string) => {
    const { all, exitCode } = await runIn(box, command, ["run", QUESTION, ...SEATS], { cwd, stdin: "ignore" });
    expect(exitCode, all).toBe(0);
    const { text } = logIn(cwd);
    expect(text.match(/Evidence found/g)).toHaveLength(3);
    expect(text).toMatch(/\[Summary\]\s+\W*Agreed/);
    rmSync(join(cwd, ".discuss"), { recursive: true });
  };

  const command = await ways[way](box);
  await holdMeeting(command);

  // So does the copy that hosts start, once the package is gone.
  expect((await runIn(box, command, ["install", "claude"])).exitCode).toBe(0);
  rmSync(box.path("source"), { recursive: true });
  await holdMeeting(box.path("home", ".local", "bin", "discuss"));
});
