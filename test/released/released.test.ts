// Each folder here holds files as that release wrote or read them. They are never edited, and must always open.
import { createHmac } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { parseEntries } from "../../src/log/format.ts";
import { decode } from "../../src/minutes/events.ts";
import { readSeatFile } from "../../src/seats/seat-file.ts";
import { project, QUIET, yes } from "../support/meeting.mjs";

const released = (path) => join(import.meta.dirname, path);

test("a log of 0.1.0 opens whole, and its meeting can go on", async () => {
  const shop = await project(() => QUIET);
  const meeting = join(shop.cwd, "meeting.md");
  copyFileSync(released("0.1.0/meeting.md"), meeting);
  const host = await shop.host({ dialog: yes });

  const { text } = await host.status({ meeting, since: 1 });
  for (const part of [
    "Closed meeting (Agreed): And returns?",
    "(26 entries",
    "The form has no <select> for it.",
    "const seen: Set<string> = new Set();",
    "Evidence found: `rules.ts:2` (cited as line 1).",
    "billing failed:",
    "[You] #7\nKeep old orders.",
    "[You] #14\nThink of Norway.",
    "**Agreed, with 1 open point**",
    "Actions:\n- ui 1: Send `countryCode`.",
    "Rounds: 14 used",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toContain("Drop the ta");
  expect((await shop.cli(["brief", "rules", meeting])).stdout).toContain("## What must land first\n\n- ui 1 (stage 1)");

  expect(JSON.parse((await shop.cli(["status", meeting, "--json"])).stdout)).toMatchObject({
    outcome: "Agreed",
    actions: [
      { id: "ui 1", stage: 1, text: "Send `countryCode`.", state: "ready" },
      { id: "rules 1", stage: 2, text: "Require it.", state: "waiting" },
    ],
  });
  expect(readFileSync(meeting, "utf8")).toBe(readFileSync(released("0.1.0/meeting.md"), "utf8"));

  expect((await host.speak({ meeting, topic: "And gifts?", to: ["You"], ask: "Well?" })).isError).toBe(false);
  expect(readFileSync(meeting, "utf8")).toContain(readFileSync(released("0.1.0/meeting.md"), "utf8"));
});

test("a grant that 0.1.0 signed still counts, and its meeting takes new replies with their notes", async () => {
  const key = "the user's key";
  const signed = JSON.stringify(["Sh1IRK06FU-N", ["ui", "rules", "billing", "Critic"], 18, []]);
  const signature = createHmac("sha256", key).update(signed).digest("base64url").slice(0, 22);
  const files = {
    "home/.config/discuss/approval-key.json": JSON.stringify(key),
    "shop/meeting.md": readFileSync(released("0.1.0/meeting.md"), "utf8").replace("AyCwU2OzmZU4l3gpZR_XJ4", signature),
  };
  const shop = await project(() => `- Action 2: Wrap gifts.\n  - Not vouchers.\n\n${QUIET}`, { files });
  const host = await shop.host();
  const { text } = await host.speak({ meeting: "meeting.md", topic: "And gifts?", to: ["rules"], ask: "Well?" });
  expect(text).toMatch(/15 used, 3 left.* of \$10 left/);
  expect(text).not.toContain("vouchers");
  await host.summarize({ decision: "Wrap them.", unresolved: ["The others"] });
  expect((await shop.cli(["brief", "rules", "meeting.md"])).stdout).toMatch(
    /Stage 2:\s+- \[ \] \*\*rules 1\*\*: Require it\.[\s\S]*Wrap gifts\.\n {2}- Not vouchers\./,
  );
});

test("a log of 0.2.0 opens whole, and its meeting can go on under the grant that it holds", async () => {
  const original = readFileSync(released("0.2.0/meeting.md"), "utf8");
  const files = {
    // The throwaway key that signed this log's grant.
    "home/.config/discuss/approval-key.json": readFileSync(released("0.2.0/approval-key.json")),
    "shop/meeting.md": original,
  };
  const shop = await project(() => QUIET, { files });
  const meeting = join(shop.cwd, "meeting.md");
  const host = await shop.host();

  const { text } = await host.status({ meeting, since: 1 });
  for (const part of [
    "Closed meeting (Agreed): And returns?",
    "(41 entries",
    "design.md:\n\n# Design\n\nEvery order has a `countryCode`.\n\n---\n\nTwo letters.",
    "The form has no <select> for a country.",
    "Evidence found at commit d88390c: `rules.ts:2` (cited as line 1).",
    "billing stopped:",
    "[You] #9\n(A remark. The question is still unanswered.)\nI am looking it up.",
    "[You] #14\nThink of Norway.",
    "Critic joined the meeting.",
    "Follow-up question: And returns?\n\nMend for returns.",
    "Rounds: 16 used, 2 left ($0.055, 26k tokens in and 282 out; $9.94 of $10 left)",
  ]) {
    expect(text).toContain(part);
  }
  expect(text).not.toMatch(/Drop the ta|gift cards|It goes on/);

  const [status, plan] = await Promise.all([shop.cli(["status", meeting, "--json"]), shop.cli(["summary", meeting])]);
  const notes = ["form.ts:1: gift cards have no address.", "Done when: every order has one."];
  expect(JSON.parse(status.stdout).actions).toMatchObject([
    { id: "ui 1", stage: 1, text: "Send `countryCode`.", notes, state: "done", doneBy: "review" },
    { id: "rules 1", stage: 2, state: "differs", review: { text: "It answers 400, and the contract says 422." } },
    { id: "billing 1", stage: 3, state: "done", doneBy: "person", ref: "https://github.com/example/billing/pull/7" },
  ]);
  expect(plan.stdout).toMatch(/or a 422\.\s+Left open then:\s+- Which date\?[\s\S]*Returns refund the tax\./);
  expect(plan.stdout).toContain(
    "**rules**: Orders with no country pass. ([`rules.ts:2`](https://github.com/example/rules/blob/d88390c7db4070adfd9e62c99b4790fdb3a6b622/rules.ts#L2))",
  );
  expect(readFileSync(meeting, "utf8")).toBe(original);

  const followUp = { meeting, topic: "And gifts?", to: ["ui"], ask: "Well?" };
  expect((await host.speak(followUp)).text).toMatch(/\/code\/shop\/ui, was not found.*seats: \["ui=PATH"\]/);
  expect((await host.speak({ ...followUp, seats: ["ui=ui"] })).text).toContain("17 used");
  expect(readFileSync(meeting, "utf8")).toContain(original);
});

test("the log of 0.2.0 has every kind of entry and section", () => {
  const text = readFileSync(released("0.2.0/meeting.md"), "utf8");
  const { entries } = parseEntries(text.slice(text.indexOf("\n\n---\n") + 1));
  const kinds = "ask declined document failure grant joined mark note pause person reply review stop summary torn";
  expect(new Set(entries.map((entry) => decode(entry).kind))).toEqual(new Set(kinds.split(" ")));
  expect(new Set(entries.flatMap(({ sections = {} }) => Object.keys(sections)))).toEqual(
    new Set("actions ask decision document lead open partial question record ref".split(" ")),
  );
});

test.each(["0.1.0", "0.2.0"])("a seat file of %s reads the same", (release) => {
  expect(readSeatFile(released(`${release}/seat.md`))).toMatchObject({
    name: "Critic",
    description: "Asks what can go wrong",
    workspace: "ui",
    agent: "api",
    model: "sonnet",
    persona: "You ask what can go wrong.",
  });
});
