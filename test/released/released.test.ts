// Each folder here holds files as that release wrote or read them. They are never edited, and must always open.
import { createHmac } from "node:crypto";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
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

test("a seat file of 0.1.0 reads the same", () => {
  expect(readSeatFile(released("0.1.0/seat.md"))).toMatchObject({
    name: "Critic",
    description: "Asks what can go wrong",
    workspace: "ui",
    agent: "api",
    model: "sonnet",
    persona: "You ask what can go wrong.",
  });
});
