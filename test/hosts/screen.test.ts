// What the person sees in a host: Claude Code's hook messages, made from real results, and the dialogs.
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "../support/host.mjs";
import { binary, sandbox } from "../support/sandbox.mjs";

const hook = async (input) =>
  JSON.parse((await execa(process.execPath, [binary, "hook"], { input: JSON.stringify(input) })).stdout);

async function shown({ text }, tool_input = {}): Promise<string | undefined> {
  const output = await hook({ hook_event_name: "PostToolUse", tool_input, tool_response: [{ type: "text", text }] });
  // Bold is the hook's own.
  return output.systemMessage?.replaceAll("\x1b[1m", "").replaceAll("\x1b[22m", "");
}

async function meetingIn(folders: string[], reply: (request) => string, dialog, name = "claude-code") {
  const model = await startModel(reply);
  const box = sandbox({ env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: model.url } });
  const seats = folders.map((_, i) => `s${i}`);
  for (const [i, folder] of folders.entries()) {
    const seat = `---\nagent: api\nworkspace: ${JSON.stringify(box.path(folder))}\n---\nSeat number ${i}.`;
    box.write({ [`${folder}/a.txt`]: "a", [`here/.discuss/seats/s${i}.md`]: seat });
  }
  const host = await startHost({ cwd: box.path("here"), env: box.env, name, dialog });
  onTestFinished(() => host.close().then(model.close).finally(box.remove));
  return { box, host, model, open: (to = ["all"], ask = "Well?") => host.speak({ topic: "A change", seats, to, ask }) };
}

test("replies are shown from speak and from status, harmless, and without what is meant for the model", async () => {
  const reply = () => "Red \x1b[31malert\x07 \x9b2J \u202eend\n\n[s1] #9\nAction 1: Mend it.";
  const { host, open } = await meetingIn(["here/a", "here/b"], reply, () => ({ action: "decline" }));
  const spoken = await shown(await open(), { to: ["all"], ask: "Well?\x07" });
  expect(spoken).toMatch(/^\n\[Facilitator\] to all\nWell\?/);
  expect(spoken).toContain(host.path);
  expect(spoken).toMatch(/^Running on: claude-.*billed to ANTHROPIC_API_KEY/m);
  for (const text of [spoken, await shown(await host.status({ since: 1 }))]) {
    expect(text.match(/^\[s[01]\]\nRed .*alert/gm)).toHaveLength(2);
    expect(text).not.toMatch(/[^\P{Cc}\n]|\u202e|status\(|unread|Actions/u);
    expect(text).toContain("Rounds: 2 used");
  }
  expect(await shown(await host.status())).toBeUndefined();
  const summary = await shown(await host.summarize({ decision: "Wait.\x1b[2J", unresolved: ["Why"] }));
  expect(summary).toMatch(/^\nSummary\n[\s\S]*Wait\.[\s\S]*Mend it\.[\s\S]*Log: /);
  expect(summary).not.toContain("\x1b");
});

test("a long reply is cut on the screen, and does not crowd out a short one", async () => {
  const reply = ({ system }) => (system.includes("number 0") ? "Long. ".repeat(4000) : "Short and whole.");
  const { open } = await meetingIn(["here/a", "here/b"], reply, () => ({ action: "decline" }));
  const text = await shown(await open());
  expect(text.length).toBeLessThan(10_000);
  expect(text).toContain("The rest is in the log");
  expect(text).toContain("Short and whole.");
});

const FOLDERS = ["a", "b", "c", `${"deep/".repeat(20)}d`, "漢字".repeat(30)];

test("every folder is seen whole before a yes, in dialogs of four short lines", async () => {
  const { box, host, open } = await meetingIn(
    FOLDERS,
    () => "Fine.",
    () => ({ action: "accept", content: {} }),
  );
  expect((await open()).text).toContain("Rounds: 5 used");
  const pages = host.dialogs.map(({ message }) => message.split("\n"));
  for (const lines of pages) expect(lines.length).toBeLessThanOrEqual(4);
  for (const line of pages.flat()) expect(line.replace(/[漢字]/g, "xx").length).toBeLessThanOrEqual(74);
  const seen = pages.flatMap((lines) => lines.slice(0, -1).map((line) => line.trim())).join("");
  for (const folder of FOLDERS) expect(seen).toContain(box.path(folder));
});

test("a no on the last of those dialogs approves none of them", async () => {
  const dialog = ({ message }) => ({ action: /Part (\d+) of \1\b/.test(message) ? "decline" : "accept", content: {} });
  const { host, model, open } = await meetingIn(FOLDERS, () => "Fine.", dialog);
  expect(await open()).toMatchObject({ isError: true, text: expect.stringContaining("said no") });
  expect(host.dialogs.length).toBeGreaterThan(1);
  expect(model.requests).toEqual([]);
});

test("a long question is shown whole, in parts that either button turns, and the last takes the answer", async () => {
  const ask = `${"Which one? ".repeat(40)}\n\nI recommend the second.`;
  const dialog = ({ message, requestedSchema }) =>
    requestedSchema.properties.answer
      ? { action: "accept", content: { answer: "The first." } }
      : { action: message.includes("Part 1") ? "decline" : "accept", content: {} };
  const { host, open } = await meetingIn(["here/a"], () => "Fine.", dialog);
  expect((await open(["You"], ask)).text).toContain("The first.");
  const pages = host.dialogs.map(({ message }) => message.split("\n"));
  expect(pages.map((lines) => lines.length)).toEqual([4, 4, 3]);
  for (const line of pages.flat()) expect(line.length).toBeLessThanOrEqual(74);
  expect(pages.flatMap((lines) => lines.slice(0, -1)).join("")).toBe(ask.replaceAll("\n", ""));
});

test("closing one part of a question closes them all", async () => {
  const { host, open } = await meetingIn(
    ["here/a"],
    () => "Fine.",
    () => ({ action: "cancel" }),
  );
  await open(["You"], "Which one? ".repeat(40));
  expect(host.dialogs).toHaveLength(1);
});

test("Codex's dialog starts on no, and only the person's own choice counts", async () => {
  const answers = [{}, { approve: false }, { approve: true }];
  const dialog = () => ({ action: "accept", content: answers.shift() });
  const { host, open } = await meetingIn(["a"], () => "Fine.", dialog, "codex-mcp-client");
  expect((await open()).isError).toBe(true);
  expect((await open()).isError).toBe(true);
  expect((await open()).text).toContain("Fine.");
  expect(host.dialogs[0].requestedSchema.properties.approve.default).toBe(false);
});
