import { readFileSync, renameSync, writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { moves, rig, speak, summarize } from "../facilitator/rig.ts";
import { opening, project, QUIET } from "../support/meeting.mjs";

/** Holds a meeting in a server of its own, and returns its log. */
async function hold(shop, topic, closing = {}) {
  const host = await shop.host();
  await host.speak({ ...opening, topic, seats: ["ui", "rules"], ask: topic });
  await host.summarize({ decision: "Go.", ...closing });
  await host.close();
  return host.path;
}

const statesIn = async (shop, log) =>
  JSON.parse((await shop.cli(["status", log, "--json"])).stdout).actions.map(({ state }) => state);

test("done says what it unblocks and can be undone, and a box in the log counts as well", async () => {
  const shop = await project((seat) => `Action 1: Change ${seat}.\n${QUIET}`);
  const log = await hold(shop, "Require it?", { order: [["ui 1"], ["rules 1"]] });
  const tick = (from, to) =>
    writeFileSync(log, readFileSync(log, "utf8").replace(`[${from}] **ui 1`, `[${to}] **ui 1`));

  expect((await shop.cli(["done", "rules 1"])).stdout).toContain("built ahead of ui 1");
  await shop.cli(["done", "rules", "1", "--undo"]);
  expect((await shop.cli(["done", "UI", "1", "--ref", "PR 12"])).stdout).toMatch(/in PR 12\.\nNow ready:\n {2}rules 1/);
  expect((await shop.cli(["summary"])).stdout).toContain("- [x] **ui 1**: Change ui.\n  - Done in: PR 12");
  expect((await shop.cli(["done", "ui 1", "--undo"])).stdout).toMatch(/Waiting again:\n {2}rules 1/);
  expect(await shop.cli(["done", "ui 1", "ui 7"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("nothing was marked. Give one of: ui 1, rules 1."),
  });

  tick(" ", "x");
  expect((await shop.cli(["brief", "ui"])).stdout).toContain("- [x] **ui 1**");
  await shop.cli(["done", "rules 1"]);
  tick("x", " ");
  expect(await statesIn(shop, log)).toEqual(["ready", "done"]);
});

test("with older meetings about, commands mean the latest, whichever log was saved last", async () => {
  const shop = await project((seat, { lastUserText }) => {
    if (lastUserText.endsWith("First?")) return `Action 1: Drop the column.\nAction 2: Tidy ${seat}.\n${QUIET}`;
    return `Action 1: Keep the column.\n${QUIET}`;
  });
  const first = await hold(shop, "First?");
  const second = await hold(shop, "Second?");
  writeFileSync(first, readFileSync(first));
  expect((await shop.cli(["brief", "ui"])).stdout).toMatch(/## Your actions\s+- \[ \] \*\*ui 1\*\*: Keep the column/);

  const { exitCode, stdout } = await shop.cli(["done", "ui", "1"]);
  expect([exitCode, stdout]).toEqual([0, expect.stringContaining("Keep the column")]);
  expect(stdout).toContain(`--log ${first}`);
  // Only the first has this one.
  expect((await shop.cli(["done", "ui 2"])).stdout).toContain(`Log: ${first}`);

  await (await shop.host()).speak({ meeting: second, topic: "A follow-up?", to: ["You"], ask: "Well?" });
  expect((await shop.cli(["done", "rules 1"])).stdout).toContain(`Log: ${second}`);
  expect(await statesIn(shop, first)).toEqual(["ready", "done", "ready", "ready"]);
  expect(await statesIn(shop, second)).toEqual(["done", "done"]);
  expect((await shop.cli(["review"])).stderr).toContain(`${second} is still open`);
});

test("a follow-up cannot put an action ahead of what it waits on by leaving that out of the order", async () => {
  const shop = await project((seat) => `Action 1: Change ${seat}.\n${QUIET}`);
  const host = await shop.host();
  await host.speak(opening);
  await host.summarize({ decision: "Go.", order: [["ui 1"], ["rules 1"], ["billing 1"]] });
  await shop.cli(["done", "ui 1"]);
  await host.speak({ meeting: host.path, topic: "Billing sooner?", to: ["all"], ask: "Well?" });
  expect(await host.summarize({ decision: "Yes.", order: [["billing 1"]] })).toEqual({
    isError: true,
    text: expect.stringContaining("order leaves out rules 1."),
  });
  expect((await host.summarize({ decision: "Yes.", order: [["billing 1"], ["rules 1"]] })).text).toMatch(
    /Stage 1.*\s+- \[x\] \*\*ui 1.*\s+.*Stage 2.*\s+.*billing 1.*\s+.*Stage 3.*\s+.*rules 1/,
  );
});

test("with no such meeting, the pipe from brief carries the cause", async () => {
  const { exitCode, stdout, stderr } = await (await project()).cli(["brief", "ui"]);
  expect([exitCode, stderr]).toEqual([1, expect.stringContaining("No meeting was called")]);
  expect(stdout).toMatch(/No meeting was called[\s\S]*change nothing/);
});

test("check reads the clone that it is run in, follows a rename and a move, and is not fooled by a comment", async () => {
  const code = (line) => `${line}\n${"// pad\n".repeat(400)}// TODO remove order.countryCode from the docs\n`;
  const files = { "api/rules.ts": code("const country = order.countryCode;") };
  const shop = await project(() => `Evidence: rules.ts:1 \`order.countryCode\`\n${QUIET}`, { files });
  const git = (folder, ...args) => shop.git(shop.box.path(folder), ...args);
  git("api", "init", "-b", "main");
  git("api", "add", ".");
  git("api", "commit", "-m", "Start");
  const host = await shop.host({ cwd: shop.box.path("api") });
  await host.speak({ ...opening, seats: ["."] });
  await host.summarize({ decision: "Go." });
  await host.close();
  const check = async (folder, ...args) => {
    const { exitCode, stdout } = await shop.cli(["check", "--json", ...args], { cwd: shop.box.path(folder) });
    return [exitCode, JSON.parse(stdout).evidence[0].status];
  };

  git(".", "clone", "api", "clone");
  git("clone", "rm", "rules.ts");
  expect(await check("clone", host.path)).toEqual([1, "gone"]);
  shop.box.write({ "api/rules.ts": code("const country = 'US';") });
  expect(await check("api")).toEqual([1, "gone"]);
  git("api", "checkout", ".");
  git("api", "mv", "rules.ts", "policy.ts");
  expect(await check("api")).toEqual([0, "moved"]);
  git("api", "reset", "--hard");
  renameSync(shop.box.path("api"), shop.box.path("moved"));
  expect(await check("moved")).toEqual([0, "holds"]);
});

test("a review counts done only with a quote, and waits for the person when the grant does not cover it", async () => {
  const shop = await project((_, { system }) =>
    system.includes("Hold what they built") ? "Review 1: done. Trust me." : `Action 1: Send it.\n${QUIET}`,
  );
  const host = await shop.host();
  await host.speak({ ...opening, seats: ["ui"] });
  for (let used = 1; used < 9; used++) await host.speak({ to: ["ui"], ask: "More?" });
  await host.summarize({ decision: "Go." });

  expect(await shop.cli(["review"])).toMatchObject({ exitCode: 3, stderr: expect.stringContaining("discuss approve") });
  expect(shop.model.requests).toHaveLength(9);
  await shop.approveInTerminal("y\r");
  const { exitCode, stdout } = await shop.cli(["review", "--json"]);
  expect(shop.model.requests.at(-1).lastUserText).toContain("counts only with a quote");
  expect([exitCode, JSON.parse(stdout).actions]).toMatchObject([
    0,
    [{ state: "ready", review: { verdict: "unconfirmed" } }],
  ]);
});

test("run --json has findings and notes, and a follow-up prints its own summary under the first decision", async () => {
  const reply = `- The form says UK.\n  Evidence: form.ts:1 \`country = 'UK'\`\n\n- Action 1: Send GB.\n  - Old drafts too.\n\n${QUIET}`;
  const facilitator = (request) => {
    const decision = request.system.includes("And returns?") ? "Returns need none." : "Require it.";
    return moves(speak("all"), summarize({ decision }))(request);
  };
  const { run, discuss, logs, chaired } = await rig({ facilitator, seat: () => reply });
  expect(await run("Require a country?", "../ui")).toMatchObject({
    findings: [{ seat: "ui", text: "The form says UK.", evidence: [{ path: "form.ts", line: 1, found: true }] }],
    actions: [{ id: "ui 1", text: "Send GB.", notes: ["Old drafts too."], state: "ready" }],
  });
  const { stdout } = await discuss("run", "--meeting", logs()[0], "And returns?");
  expect(stdout.split("\nSummary\n").slice(1)).toEqual([
    expect.stringMatching(/Require a country\?\s+Require it\.[\s\S]*And returns\?[\s\S]*Returns need none\./),
  ]);
  expect(chaired().filter(({ text }) => text.includes("Old drafts"))).toEqual([]);
  // The finding was said twice.
  expect((await discuss("summary")).stdout.match(/The form says UK/g)).toHaveLength(1);
});
