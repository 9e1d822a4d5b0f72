// What the real Claude Code, as host, lets through to its model and to the screen. Only the model's words are scripted.
import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { sandbox } from "../support/sandbox.mjs";
import { call, isFacilitator, isStandIn, resultsOf } from "./script.ts";
import { discuss, runIn } from "./support.ts";

const opening = { topic: "Does this design work?", seats: ["../a", "../b"], to: ["all"], ask: "Well?" };

/** Types `/discuss …` in the folder `here`, beside the projects `a` and `b`, and accepts every dialog. */
async function type(words: string, { facilitator, reply, env = {} }) {
  const model = await startModel((request) => (isFacilitator(request) ? facilitator(request) : reply));
  const box = sandbox({
    packages: ["claude"],
    env: { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: model.url, ...env },
  });
  onTestFinished(() => model.close().finally(box.remove));
  box.write({ "a/x.txt": "", "b/x.txt": "", "here/docs/design.md": "# Design\n\nTHE-DESIGN renames the field.\n" });
  await discuss(box, "install", "claude");

  const wire = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"];
  const claude = runIn(box, "claude", ["-p", ...wire, "--permission-prompt-tool", "stdio"], { cwd: box.path("here") });
  const send = (message) => claude.stdin.write(`${JSON.stringify(message)}\n`);
  send({ type: "user", message: { role: "user", content: `/discuss ${words}` } });
  let screen = "";
  for await (const line of claude) {
    const { type, request_id } = JSON.parse(line);
    const response = { subtype: "success", request_id, response: { action: "accept", content: {} } };
    if (type === "control_request") send({ type: "control_response", response });
    if (type === "system" && line.includes("[Facilitator]")) screen += line;
    if (type === "result") claude.stdin.end();
  }
  return {
    screen,
    standIns: model.requests.filter(isStandIn),
    results: resultsOf(model.requests.findLast(isFacilitator)),
  };
}

test("a document typed with @ goes before each stand-in once, and is only named on the screen", async () => {
  function facilitator(request) {
    if (request.turnResults.length) return "Done.";
    const [, document] = /Run a meeting on this: .* @(\S+)/.exec(request.text);
    return call(request, "speak", { ...opening, with: [document] });
  }
  const typed = "Does this design work? @docs/design.md ../a ../b";
  const { screen, standIns } = await type(typed, { facilitator, reply: "It works." });
  expect(standIns.map(({ text }) => text.match(/THE-DESIGN/g))).toEqual([["THE-DESIGN"], ["THE-DESIGN"]]);
  expect(screen).toMatch(/Shared: \S*design\.md.*It works\./);
  expect(screen).not.toContain("THE-DESIGN");
});

test("under a lowered MAX_MCP_OUTPUT_TOKENS, long replies still reach the facilitator whole", async () => {
  function facilitator(request) {
    const last = request.turnResults.at(-1)?.text;
    if (last === undefined) return call(request, "speak", opening);
    const [, since] = /More entries follow: call status\(\{since: (\d+)/.exec(last) ?? [];
    return since ? call(request, "status", { since: Number(since) }) : "Done.";
  }
  const reply = `${"The field is used in three places.\n".repeat(370)}THE-END`;
  const { results } = await type("Rename? ../a ../b", { facilitator, reply, env: { MAX_MCP_OUTPUT_TOKENS: "5000" } });
  const seen = results.join("");
  expect(seen.match(/THE-END/g)).toHaveLength(2);
  // Each reply is cut once, which may fall within a sentence.
  expect(seen.match(/The field is used in three places/g).length).toBeGreaterThanOrEqual(2 * 369);
});
