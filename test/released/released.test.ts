// Each folder here holds files as that release wrote or read them. They are never edited, and must always open.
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

  expect((await host.speak({ meeting, topic: "And gifts?", to: ["You"], ask: "Well?" })).isError).toBe(false);
  expect(readFileSync(meeting, "utf8")).toContain(readFileSync(released("0.1.0/meeting.md"), "utf8"));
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
