import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { costing } from "../support/costing.mjs";
import { gate, no, opening, project, QUIET, yes } from "../support/meeting.mjs";
import { root } from "../support/sandbox.mjs";

const CONFIG = "home/.config/discuss/config.json";
const one = (seat) => ({ to: [seat], ask: "More?" });
const closing = { decision: "Done.", unresolved: ["The rest"] };
const LOST = { status: 400, text: "prompt is too long: 250000 tokens > 200000 maximum" };

const isToldToAnswer = ({ toolResults }) => toolResults.some(({ text }) => text.includes("Answer now"));
const listing = ({ tools }) => ({ toolCalls: [{ name: tools.find((name) => name.endsWith("list")) }] });

/** A stand-in that reads until it is told to answer, at a dollar a request. */
const spendthrift = (_, request) =>
  costing(1, request, isToldToAnswer(request) ? { text: "This is what I have." } : listing(request));

describe.each([
  ["api", []],
  ["claude", ["claude"]],
])("at a dollar a request on %s", (_, packages) => {
  test("a turn stops at the grant with a reply, and a yes grants both rounds and dollars", async () => {
    const shop = await project(spendthrift, { packages });
    const answers = [no, yes];
    const host = await shop.host({ dialog: () => answers.shift()() });
    const { text } = await host.speak({ ...opening, seats: ["ui"] });
    expect(text).toMatch(/This is what I have\.[\s\S]*1 used.*\$0 of \$5 left/);
    expect(shop.model.requests).toHaveLength(6);

    expect((await host.speak(one("ui"))).text).toContain("said no to more rounds and dollars");
    expect(host.dialogs[0].message).toMatch(
      /^Allow 9 more rounds and \$5\? .* to 18, and to \$11\. So far: 1 round, \$6/,
    );
    expect(shop.model.requests).toHaveLength(6);
    expect((await host.speak(one("ui"))).text).toMatch(/2 used, 16 left.*\$0 of \$11 left/);
    expect(shop.model.requests).toHaveLength(12);
  });

  test("five seats at once share the grant", async () => {
    const seats = ["a", "b", "c", "d", "e"];
    const files = Object.fromEntries(seats.map((seat) => [`shop/${seat}/main.ts`, ""]));
    const shop = await project(spendthrift, { packages, files, config: { callSeconds: 100 } });
    const { text } = await (await shop.host()).speak({ ...opening, seats });
    expect(text).toMatch(/5 used.*\$0 of \$5 left/);
    // The grant, and for each turn the request in flight and a closing one.
    expect(shop.model.requests.length).toBeLessThanOrEqual(5 + 4 + 5);
  });
});

test("config.json sets the dollars, with comments and a trailing comma, and an empty one sets nothing", async () => {
  const shop = await project(spendthrift, { files: { [CONFIG]: '\ufeff{\n  // Frugal\n  "dollars": 2,\n}\n' } });
  expect((await (await shop.host()).speak({ ...opening, to: ["ui"] })).text).toContain("$0 of $2 left");
  expect(shop.model.requests).toHaveLength(3);
  shop.box.write({ [CONFIG]: "" });
  expect((await (await shop.host()).speak({ ...opening, to: ["ui"] })).text).toContain("$0 of $5 left");
});

test("a model with no known price is counted at the default, and an agent with no tokens says so", async () => {
  const agents = { plain: { command: "node", args: [join(root, "test/stand-ins/acp-agent.mjs")] } };
  const files = {
    "shop/.discuss/seats/local.md": "---\nmodel: local-model\nworkspace: ui\n---\n",
    "shop/.discuss/seats/silent.md": "---\nagent: plain\n---\nThink.",
  };
  const usage = { input: 0, output: 50_000 };
  const script = (_, request) => ({ usage, ...(isToldToAnswer(request) ? { text: "Enough." } : listing(request)) });
  const shop = await project(script, { files, config: { agents } });
  const host = await shop.host({ dialog: no });
  expect((await host.speak({ topic: "Cost?", ...one("silent") })).text).toContain("Its agent reports no tokens");
  expect((await host.speak(one("local"))).text).toContain("$0 of $5 left");
  expect(shop.model.requests).toHaveLength(6);
  await host.speak(one("silent"));
  expect(host.dialogs[0].message).toContain("Only rounds limit silent");
});

test("a round's 40 requests cover its retry and its read-back", async () => {
  const shop = await project((seat, request) => {
    const made = shop.requestsOf(seat).length;
    if (isToldToAnswer(request)) return "That is all.";
    if (made === 30) return seat === "ui" ? LOST : "Evidence: rules.ts:1 `nothing like this`";
    return listing(request);
  });
  const { text } = await (await shop.host()).speak({ ...opening, to: ["ui", "rules"] });
  expect([shop.requestsOf("ui").length, shop.requestsOf("rules").length]).toEqual([40, 40]);
  expect(shop.requestsOf("rules")[30].lastUserText).toContain("In doubt");
  expect(text).toContain("2 used");
});

test("a rate limit gives the round back, and that seat is not asked again until it has passed", async () => {
  let isLimited = true;
  const limit = { status: 429, text: "rate limited", headers: { "retry-after": "3600" } };
  const shop = await project((seat) => (isLimited && seat === "ui" ? limit : QUIET));
  const host = await shop.hostWithClock();
  expect((await host.speak(opening)).text).toMatch(/given back.*\(in 60 minutes\)[\s\S]*2 used, 7 left/);
  expect(await host.speak(one("ui"))).toMatchObject({
    isError: true,
    text: expect.stringContaining("refuses it until"),
  });
  expect((await host.speak(one("rules"))).text).toContain("3 used");
  expect(shop.requestsOf("ui")).toHaveLength(1);

  isLimited = false;
  host.skip(61 * 60_000);
  expect((await host.speak(one("ui"))).text).toMatch(/4 used, 5 left.*All quiet: yes/);
});

test("an approval that went unanswered stays owed, however long ago", async () => {
  const shop = await project((_, request) => costing(5, request, { text: "Dear." }));
  const host = await shop.hostWithClock({ dialog: () => ({ action: "cancel" }) });
  await host.speak({ ...opening, to: ["ui"] });
  expect((await host.speak(one("ui"))).text).toContain("Paused");
  await host.summarize(closing);
  host.skip(24 * 60 * 60_000);
  expect((await host.speak({ ...opening, topic: "Part 2" })).text).toContain("Paused");
  expect(shop.model.requests).toHaveLength(1);
});

test("a new meeting leaves an earlier one open and takes over its spending, and reading an old one changes nothing", async () => {
  const shop = await project((_, request) => costing(1, request, { text: QUIET }));
  const host = await shop.hostWithClock();
  await host.speak(opening);
  const first = host.path;
  host.skip(60 * 60_000);
  const { text } = await host.speak({ ...opening, topic: "Another?", to: ["ui"] });
  expect(text).toMatch(/earlier meeting stays open[\s\S]*1 used, 5 left.*\$1 of \$2 left/);
  const second = host.path;

  expect((await host.status({ meeting: first })).text).toMatch(/^Meeting: Require a country code/);
  expect((await host.summarize(closing)).text).toContain(`Log: ${second}`);
});

test("a turn that runs on in an earlier meeting spends the same grant as the new one", async () => {
  const later = gate();
  const script = (seat, request) =>
    seat === "ui" ? later.then(() => spendthrift(seat, request)) : costing(3, request, { text: "Dear." });
  const shop = await project(script, { config: { callSeconds: 0.2 } });
  const host = await shop.host({ dialog: no });
  await host.speak({ ...opening, to: ["ui"] });
  const first = host.path;
  await host.speak({ ...opening, topic: "Another?", to: ["rules"] });
  await expect.poll(host.log).toContain("Dear.");
  later.open();
  await expect.poll(() => readFileSync(first, "utf8")).toContain("This is what I have.");
  expect(shop.requestsOf("ui")).toHaveLength(3);
  await expect.poll(async () => (await host.speak(one("rules"))).text).toContain("said no to more rounds and dollars");
  expect(shop.requestsOf("rules")).toHaveLength(1);
});

test("after a stop nothing is spent, in any meeting, until the person speaks", async () => {
  let isSlow = true;
  const shop = await project(() => (isSlow ? { hang: true } : QUIET));
  const host = await shop.host();
  const call = host.speak(opening);
  await expect.poll(() => shop.model.requests.length).toBe(3);
  await shop.cli(["stop"]);
  const { text } = await call;
  expect(text).toMatch(/Nothing more is spent[\s\S]*ui: stopped.*rules: stopped.*billing: stopped/);
  expect(host.log()).not.toContain(" failed");

  isSlow = false;
  const stopped = host.path;
  expect((await host.speak(one("ui"))).text).toContain("Paused");
  expect((await host.speak({ ...opening, topic: "Round the stop" })).text).toContain("Paused");
  expect(shop.model.requests).toHaveLength(3);
  await shop.cli(["say", "Go on, but only ui.", "--log", stopped]);
  expect((await host.speak({ ...one("ui"), meeting: stopped })).text).toContain("4 used");
});

test("a yes that follows a no counts, and summarize notices it", async () => {
  const shop = await project((_, request) => costing(5, request, { text: "Dear." }));
  const host = await shop.host({ dialog: no });
  await host.speak({ ...opening, to: ["ui"] });
  expect((await host.speak(one("ui"))).text).toContain("said no");
  await shop.approveInTerminal("y\r");
  expect(await host.summarize(closing)).toMatchObject({
    isError: true,
    text: expect.stringContaining("changed their mind"),
  });
  expect((await host.speak(one("ui"))).text).toContain("2 used, 16 left");
  expect(host.dialogs).toHaveLength(1);
});

test("a config folder that cannot be written is named, and nothing is approved", async () => {
  const shop = await project(undefined, { files: { "far/x.ts": "", "home/.config/discuss": "in the way" } });
  const host = await shop.host({ dialog: yes });
  const far = { ...opening, seats: ["../far"] };
  const cause = /config folder, .*cannot be written.*XDG_CONFIG_HOME/;
  expect(await host.speak(far)).toEqual({ isError: true, text: expect.stringMatching(cause) });
  expect(shop.model.requests).toEqual([]);
  rmSync(shop.box.path("home/.config/discuss"));
  expect((await host.speak(far)).text).toContain("1 used");
});
