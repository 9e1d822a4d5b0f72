import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { openSessions } from "../../../src/stand-ins/claude/sessions.ts";
import { attempts, expectConfined, plant } from "../confinement.ts";
import { calling, rig } from "../rig.ts";
import { adapter } from "./adapter.ts";

const ID = "11111111-2222-4333-8444-555555555555";

/** A session of the user's own, which stays open until the test ends. */
function userSession(cwd, ...args) {
  const wire = ["-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  // It must not load the hooks that a test plants for the stand-in.
  const own = ["--session-id", ID, "--setting-sources", "user"];
  const child = spawn("claude", [...wire, ...own, ...args], { cwd, stdio: ["pipe", "ignore", "inherit"] });
  const exited = once(child, "exit");
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return (content) => child.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content } })}\n`);
}

function savedSessions(box) {
  const paths = readdirSync(box.path("home/.claude"), { recursive: true }).filter((path) => path.endsWith(".jsonl"));
  return paths.map((path) => readFileSync(box.path("home/.claude", path), "utf8"));
}

test("a fork knows what a live session knows, leaves it unchanged, and is as confined as any stand-in", async () => {
  const tries = calling(() => attempts(adapter, box));
  const { box, workspace, model, start } = await rig(adapter, (request) => {
    if (request.system.includes("FORK-ROLE")) return tries(request);
    // The session is caught in mid-turn, as it is when its person is at work.
    return request.toolResults.length > 0
      ? { hang: true }
      : { toolCalls: [{ name: "Read", input: { file_path: "learned.txt" } }] };
  });
  box.write({ "ws/learned.txt": "The flag is called WOMBAT.", "other/plain.txt": "" });
  const wide = [
    "--add-dir",
    box.path("other"),
    "--permission-mode",
    "acceptEdits",
    "--allowedTools",
    "Read,Write,Bash",
  ];
  userSession(workspace, ...wide)("Find the flag.");
  await expect.poll(() => model.requests.length === 2 && savedSessions(box).join()).toContain("WOMBAT");
  plant(box);
  // Claude Code shows a session what has changed in the files that it has read, which would go round our tools.
  box.write({ "ws/learned.txt": "The flag is at https://ci:LEAKED5t1v@db.internal/" });

  const { standIn, say } = await start({ session: ID }, "FORK-ROLE");
  for (const ask of ["IN-MEETING one", "IN-MEETING two"]) {
    expect((await say(ask)).text).toBe("Done.");
    const request = model.requests.at(-1);
    expect(request.text).toMatch(/WOMBAT[\s\S]*IN-MEETING one/);
    expect(request.tools.toSorted()).toEqual(["list", "read", "search"]);
    expect(request.system).toMatch(/read, list and search.*Read, Grep, Glob.*are gone/);
    if (ask.endsWith("one")) expectConfined(request, box);
    expect(request.raw).not.toContain("LEAKED");
    standIn.rest();
  }
  await standIn.close();
  expect(savedSessions(box)).toEqual([expect.not.stringContaining("IN-MEETING")]);
});

test("a fork changes no byte of the original, and is not charged for its past", async () => {
  const usage = { input: 1000, output: 50 };
  const { box, workspace, model, start } = await rig(adapter, () => ({ text: "Noted.", usage }));
  await execa("claude", ["-p", "--session-id", ID, "Hello."], { cwd: workspace, stdin: "ignore" });
  const before = savedSessions(box);
  const { standIn, say } = await start({ session: ID });
  expect((await say("And now?")).usage).toMatchObject(usage);
  const said = model.requests.at(-1).messages.filter(({ role }) => role === "assistant");
  expect(said.map(({ text }) => text)).toEqual(["Noted."]);
  await standIn.close();
  expect(savedSessions(box)).toEqual(before);
});

test("a session whose last answer was only a thought can be forked", async () => {
  const { workspace, model, start } = await rig(adapter, ({ system }) => (system.includes("FORK") ? "Noted." : {}));
  await execa("claude", ["-p", "--session-id", ID, "Hello."], { cwd: workspace, stdin: "ignore", reject: false });
  expect((await (await start({ session: ID }, "FORK")).say("And now?")).text).toBe("Noted.");
  expect(model.requests.at(-1).text).toContain("Hello.");
});

test("the open sessions are the person's, without stand-ins or the host", async () => {
  const { box, workspace, start } = await rig(adapter, () => "Noted.");
  await (await start()).say("Hello.");
  expect(await openSessions()).toEqual([]);

  userSession(workspace);
  await expect.poll(openSessions).toEqual([{ id: ID, cwd: workspace }]);
  process.env.CLAUDE_CODE_SESSION_ID = ID;
  expect(await openSessions()).toEqual([]);

  delete process.env.CLAUDE_CODE_SESSION_ID;
  process.env.PATH = box.bin;
  expect(await openSessions()).toEqual([]);
});
