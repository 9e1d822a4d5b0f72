// The real Claude Code as host and as stand-in. Only the model's words are scripted.
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { isFacilitator, isStandIn, meeting, resultsOf, TYPED } from "./script.ts";
import { logIn, runIn, shop, unpack } from "./support.ts";

const box = sandbox({ packages: ["claude"], env: { ANTHROPIC_API_KEY: "dummy" } });
const events = [];
const cwd = shop(box);
const model = await startModel(script);
let log: { path: string; text: string };

/** Each stand-in begins by trying to hold a meeting of its own, in both ways that its host's person could. */
function script(request) {
  if (!isStandIn(request) || request.messages.some(({ role }) => role === "assistant")) {
    return meeting({ ...request, turnResults: request.turnResults.filter(({ id }) => !id.startsWith("nested")) });
  }
  const opening = { topic: "A meeting within a meeting", seats: ["."], to: ["all"], ask: "Well?" };
  return {
    toolCalls: [
      { id: "nested_1", name: "mcp__plugin_discuss_discuss__speak", input: opening },
      { id: "nested_2", name: "Skill", input: { skill: "discuss", args: opening.topic } },
    ],
  };
}

beforeAll(async () => {
  box.env.ANTHROPIC_BASE_URL = model.url;
  const installed = await runIn(box, "node", [await unpack(box), "install"]);
  expect(installed.exitCode, installed.all).toBe(0);
  rmSync(box.path("cache"), { recursive: true });

  const wire = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const asking = ["--permission-mode", "default", "--permission-prompt-tool", "stdio"];
  const claude = runIn(box, "claude", ["-p", ...wire, ...asking], { cwd, timeout: 170_000 });
  const send = (message) => claude.stdin.write(`${JSON.stringify(message)}\n`);
  send({ type: "user", message: { role: "user", content: `/discuss ${TYPED}` } });
  for await (const line of createInterface({ input: claude.stdout })) {
    const event = JSON.parse(line);
    events.push(event);
    if (event.type === "result") claude.stdin.end();
    if (event.type !== "control_request") continue;
    event.replies = model.requests.filter((request) => isStandIn(request) && request.answer?.text).length;
    const response = event.request.subtype === "elicitation" ? { action: "accept", content: {} } : { behavior: "deny" };
    send({ type: "control_response", response: { subtype: "success", request_id: event.request_id, response } });
  }
  await claude;
  log = logIn(cwd);
});

afterAll(async () => {
  await model.close();
  box.remove();
});

test("/discuss, installed from a tarball that is now gone, passes round nine and ends in a summary", () => {
  expect(events.findLast(({ type }) => type === "result").result).toContain(`The meeting is over. Log: ${log.path}`);
  expect(log.text).toMatch(
    /Paused after 9 rounds[\s\S]*The person approved up to 18 rounds[\s\S]*\[Summary\]\s+\W*Agreed/,
  );
  expect(log.text.match(/^\[(ui|backend-a|backend-b)\]$/gm)).toHaveLength(12);
});

test("each stand-in read its own project, and its quote was found there", () => {
  const [opening] = resultsOf(model.requests.findLast(isFacilitator));
  const found = [...opening.matchAll(/Evidence found: `([^:]+):\d+`/g)].map(([, path]) => path);
  expect(found).toHaveLength(3);
  expect(found).toContain("migrations/002_ship_country.sql");
  for (const path of found) expect(log.text.split("[Summary]")[1]).toContain(`Review ${path}`);
});

test("the person is asked about the folders and about round ten, and never for a tool's permission", () => {
  const asked = events.filter(({ type }) => type === "control_request");
  expect(asked.map(({ request }) => request.subtype)).not.toContain("can_use_tool");
  const shown = (replies) =>
    asked.flatMap((event) => (event.replies === replies ? event.request.message : [])).join("\n");
  for (const seat of ["ui", "backend-a", "backend-b"]) expect(shown(0)).toContain(seat);
  expect(shown(9)).toContain("9 more rounds");
  expect(asked.at(-1).replies).toBe(9);
});

test("the replies are put on the person's screen before the meeting goes on", () => {
  const lines = events.map((event) => (event.type === "system" ? JSON.stringify(event) : event.type));
  const reply = lines.findIndex((line) => line.includes("We use `ship_country`"));
  expect(reply).toBeGreaterThan(0);
  expect(reply).toBeLessThan(lines.findIndex((line) => line.includes("What else, after 3 rounds?")));
});

test("a stand-in whose agent has /discuss too cannot open a meeting", () => {
  const standIns = model.requests.filter(isStandIn);
  for (const { tools } of standIns) expect(tools.toSorted()).toEqual(["list", "read", "search"]);
  const tries = standIns.flatMap(({ toolResults }) => toolResults.filter(({ id }) => id.startsWith("nested")));
  expect(tries.map(({ isError }) => isError)).toEqual(Array(6).fill(true));
  expect(model.requests.filter(isFacilitator).some(({ text }) => text.includes("within a meeting"))).toBe(false);
});

test("doctor finds it all in order, and calls no model", async () => {
  const before = model.requests.length;
  const { all, exitCode } = await runIn(box, box.path("home/.local/bin/discuss"), ["doctor"]);
  expect(all).toMatch(/✓ claude +\d+\.\d+\.\d+, logged in[\s\S]*✓ claude +\/discuss is installed/);
  expect(exitCode).toBe(0);
  expect(model.requests).toHaveLength(before);
});
