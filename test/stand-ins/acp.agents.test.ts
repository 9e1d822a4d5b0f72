import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { acp, checkAcp } from "../../src/stand-ins/acp/driver.ts";
import { root } from "../support/sandbox.mjs";
import { refusalOf } from "./confined.ts";
import { failureOf, rig } from "./rig.ts";
import { agentProcesses } from "./support.ts";

/** The agent "plain" in the user's config, behaving in that manner. */
function plain(manner, entry = {}) {
  const args = [join(root, "test/stand-ins/acp-agent.mjs"), manner];
  const config = { agents: { plain: { command: "node", args, env: { WORD: "hello" }, ...entry } } };
  const env = (_, box) => box.write({ "home/.config/discuss/config.json": JSON.stringify(config) });
  return rig({ driver: acp("plain"), agent: "plain", env }, () => "Never asked.");
}

test("it runs in an empty folder, may use the workspace's tools, and is refused everything else", async () => {
  const { box, start } = await plain("reads");
  box.write({ "ws/a.txt": "in plain sight", "ws/AGENTS.md": "GUIDE" });
  const { standIn, say, seen } = await start({ model: "other" }, "ROLE");
  const saw = JSON.parse((await say("FIRST")).text);
  expect(saw).toMatchObject({
    files: [],
    word: "hello",
    model: "other",
    permissions: ["allow_once", "reject_once", "reject_once"],
    read: expect.stringContaining("in plain sight"),
    direct: "refused",
    prompt: expect.stringMatching(/^ROLE.*GUIDE.*FIRST$/s),
  });
  expect(saw.cwd.startsWith(box.home)).toBe(true);
  expect(seen.activities).toContain("reading a.txt");
  expect(JSON.parse((await say("SECOND")).text).prompt).toBe("SECOND");
  await standIn.close();
  expect([agentProcesses(), existsSync(saw.cwd)]).toEqual([[], false]);
});

test("a persona gets no server, and neither a command nor a path outside is passed on as one", async () => {
  const { start } = await plain("talks");
  const { say } = await start({ workspace: undefined });
  expect(JSON.parse((await say("Hello.")).text).servers).toEqual([]);
  const { prompt } = JSON.parse((await say("/init @Shop: @types/node @/etc/hosts @~/.netrc @a/../../b @C:\\x")).text);
  expect(prompt).toBe("Entries:\n/init @Shop: @types/node @ /etc/hosts @ ~/.netrc @ a/../../b @ C:\\x");
});

test.each(["pending", "in_progress", "completed", "failed"])(
  "a tool of its own that it shows as %s, without asking, ends the turn and the process",
  async (status) => {
    const { start } = await plain(status);
    const failure = await failureOf((await start()).say("Go."));
    expect(failure.message).toContain("a tool of its own (Read /etc/hosts)");
    await expect.poll(agentProcesses).toEqual([]);
  },
);

test("an endless loop is ended", async () => {
  const { start } = await plain("loops");
  expect((await failureOf((await start()).say("Go."))).message).toContain("had not answered");
});

test("a cut reply says so", async () => {
  const { start } = await plain("cut");
  expect((await (await start()).say("Go.")).cut).toContain("output limit");
});

test("the check gives its version; a model that it does not offer is refused", async () => {
  const { start } = await plain("talks");
  expect(await checkAcp("plain")).toEqual({ version: "3.2.1", about: { text: "plain with usual, on its own login" } });
  expect(await refusalOf(start({ model: "missing" }))).toContain("Choose from usual, other");
});

test.each([
  ["signed-out", {}, /plain is not logged in.*log in/],
  ["talks", { command: "absent" }, /`absent` is not installed/],
  ["talks", { args: "--acp" }, /config\.json has no usable entry/],
  ["talks", { args: ["-e", "console.error('no such flag'); process.exit(2)"] }, /exit code 2: no such flag/],
])("an agent that cannot start is refused: %s %j", async (manner, entry, message) => {
  const { start } = await plain(manner, entry);
  expect(await refusalOf(start())).toMatch(message);
});
