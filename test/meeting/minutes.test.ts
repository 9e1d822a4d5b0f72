import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { opening, project, QUIET } from "../support/meeting.mjs";

test("evidence is checked in the speaker's own workspace, and every reader gets the verdict", async () => {
  const reply = [
    "Evidence: rules.ts:1 `import { policy }`",
    "Evidence: rules.ts:1 `order.countryCode`",
    "Evidence: rules.ts:3 `draft()`",
    "Evidence: rules.ts:2 `order.region`",
    "Evidence: ../ui/form.ts:1 `fields`",
    "Evidence: .env:1 `KEY=right`",
    "Evidence: it is in there somewhere",
  ].join("\n");
  const committed = 'import { policy } from "./policy.ts";\nconst country = order.countryCode;\n';
  const shop = await project(
    (seat, { messages }) => `${seat === "rules" && messages.length === 1 ? reply : ""}\n${QUIET}`,
    {
      files: { "shop/rules/.env": "KEY=right", "shop/rules/rules.ts": committed },
    },
  );
  shop.git("rules", "init", "-b", "main");
  shop.git("rules", "add", "rules.ts");
  shop.git("rules", "commit", "-m", "Start");
  shop.git("rules", "switch", "-c", "require-country");
  shop.box.write({ "shop/rules/rules.ts": `${committed}draft();\n` });
  const commit = shop.git("rules", "rev-parse", "--short", "HEAD");

  const host = await shop.host();
  const { text } = await host.speak(opening);
  await host.speak({ to: ["ui", "rules"], ask: "So?" });
  expect(shop.requestsOf("rules")[0].text).toMatch(/require-country[\s\S]*\+draft\(\)/);
  const seats = ["ui", "rules"].map((seat) => shop.requestsOf(seat).at(-1).lastUserText);
  for (const reader of [text, host.log(), ...seats]) {
    // A seat is told only of the quotes that give cause for doubt.
    const plain = seats.includes(reader) ? "" : "`rules.ts:1`, ";
    expect(reader).toContain(
      `Evidence found at commit ${commit}: ${plain}\`rules.ts:2\` (cited as line 1), \`rules.ts:3\` (not merged).`,
    );
    expect(reader).toContain(
      `Evidence not found at commit ${commit}: \`rules.ts:2\`, \`../ui/form.ts:1\`, \`.env:1\`.`,
    );
    expect(reader).toContain("Could not read 1 line");
  }
  const summary = (await host.summarize({ decision: "Go." })).text;
  expect(summary).toContain("3 of 6 quotes found");
  expect(summary).toMatch(/rules .*cited evidence that was not found: `rules.ts:2`/);
});

test("another seat is sent a sound finding without its citation, and a doubtful one whole", async () => {
  const quotes = {
    ui: "form.ts:1 `fields`",
    rules: "rules.ts:2 `not in the file`",
    billing: "tax.py:1 `RATES[country]`",
  };
  const shop = await project((seat) => `- A finding of ${seat}.\n  Evidence: ${quotes[seat]}`);
  const host = await shop.host();
  const { text } = await host.speak(opening);
  await host.speak({ to: ["billing"], ask: "So?" });
  const sent = shop.requestsOf("billing").at(-1).lastUserText;
  expect(sent).toContain("- A finding of ui.");
  expect(sent).not.toContain("form.ts");
  expect(sent).toContain(quotes.rules);
  expect(text).toContain(quotes.ui);
});

test("discuss check says which evidence holds, has moved or is gone", async () => {
  const evidence = {
    ui: "form.ts:1 `fields`",
    rules: "rules.ts:2 `order.countryCode`",
    billing: "tax.py:1 `RATES[country]`",
  };
  const shop = await project((seat) => `Evidence: ${evidence[seat]}\nEvidence: nowhere.ts:1 \`x\``);
  await (await shop.host()).speak(opening);
  expect(await shop.cli(["check"])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("3 hold, 0 moved, 0 gone"),
  });

  shop.box.write({ "shop/rules/rules.ts": `${"\n".repeat(200)}const country = order.countryCode;` });
  expect(await shop.cli(["check"], { cwd: shop.box.path("shop/ui") })).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining("rules.ts:2 → 201"),
  });
  rmSync(shop.box.path("shop/billing/tax.py"));
  rmSync(shop.box.path("shop/ui"), { recursive: true });
  const { exitCode, stdout } = await shop.cli(["check", "--json"]);
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ holds: 0, unchecked: 1, moved: 1, gone: 1, notFound: 3 });
  expect(JSON.parse(stdout).evidence).toContainEqual(
    expect.objectContaining({ seat: "billing", path: "tax.py", status: "gone" }),
  );
});

test("a closing text that swaps two owners does not change who does what", async () => {
  const work = { Research: "List every onboarding screen in an inventory.", Pricing: "Define the three tiers." };
  const files = Object.fromEntries(
    Object.keys(work).map((name) => [`shop/.discuss/seats/${name}.md`, `You lead ${name}.`]),
  );
  const shop = await project((seat) => `Action 1: ${work[seat]}\n${QUIET}`, { files });
  const host = await shop.host();
  await host.speak({ topic: "What next?", to: ["all"], ask: "Well?" });
  const decision =
    "Pricing makes the inventory and Research defines the tiers.\n\n### Who does what\n\n- [ ] **Pricing 1**: The inventory.\n\n```";
  await host.summarize({ decision, order: [["Pricing 1", "Pricing 1"]] });
  expect(host.log().split("### Who does what").at(-1)).toMatch(
    /Stage 1\*\*\s+- \[ \] \*\*Pricing 1\*\*: Define the three tiers\.\s+\*\*Stage 2.*\s+- \[ \] \*\*Research 1\*\*: List every .*\s+This list is the record/,
  );
  expect((await shop.cli(["brief", "research"])).stdout).toMatch(
    /## Your actions\s+Stage 2:\s+- \[ \] \*\*Research 1\*\*: List every/,
  );
});

test("the outcome and the record are code's: a failed seat means no agreement", async () => {
  const shop = await project((seat) => (seat === "billing" ? { hang: true } : QUIET));
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  await host.speak({ to: ["rules"], ask: "The final plan?" });
  shop.box.write({ "home/.config/discuss/config.json": '{"turnSeconds": 1}' });
  await host.speak({ to: ["billing"], ask: "Agreed?" });
  expect((await host.summarize({ decision: "Everyone agreed." })).isError).toBe(true);
  const { text } = await host.summarize({ decision: "Everyone agreed.", unresolved: ["Billing was slow"] });
  expect(text).toMatch(/^\[Summary\]\n\*\*Closed without agreement\*\*: billing failed\./);
  expect(text).toContain("- ui did not read 1 later reply (rules).");
  expect(text).toContain("- billing failed in its last turn (it timed out after 1 second); was never heard.");
  expect((await shop.cli(["brief", "ui"])).stdout).toContain("did not agree");
});

test("a total that leaves out an unpriced model says so", async () => {
  const files = {
    "shop/.discuss/seats/a.md": "Priced.",
    "shop/.discuss/seats/b.md": "---\nmodel: local-model\n---\nUnpriced.",
  };
  const host = await (await project(undefined, { files })).host();
  expect((await host.speak({ topic: "Cost?", to: ["a"], ask: "Well?" })).text).toMatch(/8 left \(\$0\./);
  expect((await host.speak({ to: ["b"], ask: "Well?" })).text).toMatch(/7 left \(at least \$0\./);
});

test("a brief holds all that one project's agent needs", async () => {
  const replies = {
    ui: "Evidence: form.ts:1 `fields`\nAction 1: Send the code.\nAction 2: Add a banner.\nAction 2: none",
    rules: "Action 1: Accept the code.\nAction 2: Require the code.",
    billing: "Nothing for us. \x1b[2J",
  };
  const shop = await project((seat) => `${replies[seat]}\n${QUIET}`);
  const host = await shop.host();
  await host.speak(opening);
  expect(await shop.cli(["brief", "ui"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("no summary yet"),
  });
  const decision = "Yes, in three steps.\x1b]0;title\x07\n\n**Contract**: `countryCode`, two letters.";
  const summary = await host.summarize({
    decision,
    order: [["rules 1"], ["ui 1"], ["rules 2"]],
    unresolved: ["Which\ndate?"],
  });
  expect(summary.text).toContain("**Agreed, with 1 open point**");
  expect(summary.text).toContain("- ui, rules, billing spoke last, at once, and did not read the other replies");
  expect(summary.text).toContain("`discuss brief rules | claude`");

  const { stdout } = await shop.cli(["brief", "UI"]);
  for (const part of [
    opening.topic,
    shop.box.path("shop/ui"),
    "**Contract**: `countryCode`, two letters.",
    "## Your actions\n\nStage 2:\n\n- [ ] **ui 1**: Send the code.\n  - State: waiting on rules 1.\n",
    "## What must land first\n\n- rules 1 (stage 1): Accept the code. [ready]\n\n",
    "## Who waits on you\n\n- rules 2 (stage 3): Require the code. [waiting]\n\n",
    "## Open points\n\n- Which date?",
    "- `form.ts:1` `fields`: found",
  ]) {
    expect(stdout).toContain(part);
  }
  expect(stdout).not.toContain("\x1b");
  expect((await shop.cli(["brief", "billing"])).stdout).toContain("took no action");
  expect((await shop.cli(["brief", "mobile"])).stderr).toContain("Its seats are: ui, rules, billing");
  expect((await shop.cli(["list"])).stdout).toContain("Agreed, with 1 open point · 3 rounds · ui, rules, billing");
});

test("discuss brief SEAT | claude hands the brief to the real Claude Code", async () => {
  const shop = await project((seat) => `Action 1: Change ${seat}.\n${QUIET}`, { packages: ["claude"] });
  const host = await shop.host();
  await host.speak({ ...opening, seats: ["ui"] });
  await host.summarize({ decision: "Go." });
  await shop.cli(["brief", "ui"]).pipe("claude", [], { cwd: shop.cwd, env: shop.box.env, extendEnv: false });
  expect(shop.model.requests.at(-1).lastUserText).toMatch(/# Brief for ui[\s\S]*\*\*ui 1\*\*: Change ui\./);
});
