import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { moves, rig, speak, summarize } from "../facilitator/rig.ts";
import { no, opening, project, QUIET, yes } from "../support/meeting.mjs";

const occurrences = (text, part) => text.split(part).length - 1;
const DESIGN = "# Design\n\nEvery order carries a PASSPORT.\n";

test.each([
  ["api", []],
  ["claude", ["claude"]],
])("a seat joins an open meeting and a reopened one, and the others keep their session (%s)", async (_, packages) => {
  const shop = await project((seat) => `Only ${seat} knows this.\n${QUIET}`, {
    packages,
    config: { callSeconds: 100 },
  });
  const host = await shop.host({ dialog: no });
  await host.speak({ ...opening, seats: ["ui"] });
  const { text } = await host.speak({ seats: ["ui", "rules"], to: ["all"], ask: "And now?" });
  expect(text).toMatch(/3 used, 6 left.*rules: quiet/);

  const [before, after] = shop.requestsOf("ui");
  expect(after.system).toBe(before.system);
  expect(after.lastUserText).toMatch(/^\[Discuss\] #3\nrules joined the meeting\./);
  expect(shop.requestsOf("rules")[0].text).toMatch(/Also here: ui\.[\s\S]*Only ui knows this\./);

  await host.summarize({ decision: "Go." });
  await host.speak({ meeting: host.path, topic: "And tax?", seats: ["billing"], to: ["billing"], ask: "You?" });
  expect(shop.requestsOf("billing")[0].text).toMatch(/Only rules knows this\.[\s\S]*Go\.[\s\S]*And tax\?/);
  expect(host.dialogs).toEqual([]);
  expect((await shop.cli(["list"])).stdout).toContain("Open · 4 rounds · ui, rules, billing");
});

test("a grant still holds once a seat has joined, and a folder that joins is approved first", async () => {
  const shop = await project(() => QUIET, { files: { "far/x.ts": "" } });
  const answers = [yes, no, yes];
  const host = await shop.host({ dialog: () => answers.shift()() });
  for (let i = 0; i < 4; i++) await host.speak(opening);
  const far = { seats: ["../far"], to: ["far"], ask: "You?" };
  expect((await host.speak(far)).text).toContain("said no to reading");
  expect(host.log()).not.toContain("joined");
  await host.speak(far);
  expect(host.dialogs[2].message).toMatch(/^Let stand-ins read this folder/);
  expect((await (await shop.host()).status({ meeting: host.path })).text).toMatch(/13 used, 5 left.*far: quiet/);
});

test("a document is logged once and sent once to each seat, a late one too", async () => {
  const files = { "shop/docs/design.md": DESIGN, "shop/.gitignore": "docs/\n" };
  const shop = await project(() => QUIET, { files });
  shop.git(".", "init");
  const host = await shop.host();
  await host.speak({ ...opening, seats: ["ui", "rules"], with: ["@docs/design.md", "./docs/design.md"] });
  await host.speak({ seats: ["billing"], to: ["all"], ask: "Again?", with: ["docs/design.md"] });
  const texts = [host.log(), ...opening.seats.map((seat) => shop.requestsOf(seat).at(-1).text)];
  expect(texts.map((text) => occurrences(text, "PASSPORT"))).toEqual([1, 1, 1, 1]);
  expect(texts[1]).toContain("A document that the person shares, docs/design.md");
});

test("a document that cannot be shared is refused at no cost, and one from elsewhere is approved first", async () => {
  const files = {
    "shop/.env": "KEY=1",
    "shop/big.md": "x".repeat(70_000),
    "shop/denied.md": "Private.",
    "shop/.claude/settings.json": '{"permissions": {"deny": ["Read(./denied.md)"]}}',
    "far/design.md": DESIGN,
  };
  const shop = await project(() => QUIET, { files });
  const answers = [no, yes];
  const host = await shop.host({ dialog: () => answers.shift()() });
  const causes = { ".env": "secret", "big.md": "64 KB", "denied.md": "denied", ui: "not a file", "no.md": "not found" };
  for (const [path, cause] of Object.entries(causes)) {
    expect(await host.speak({ ...opening, with: [path] })).toEqual({
      isError: true,
      text: expect.stringContaining(cause),
    });
  }
  expect(existsSync(join(shop.cwd, ".discuss"))).toBe(false);

  const far = { ...opening, with: ["../far/design.md"] };
  expect((await host.speak(far)).text).toContain(`said no to reading ${shop.box.path("far")}`);
  expect(shop.model.requests).toEqual([]);
  await host.speak(far);
  expect(shop.model.requests.map(({ text }) => occurrences(text, "PASSPORT"))).toEqual([1, 1, 1]);
});

test("run takes documents with --with, and adds seats to a meeting that it reopens", async () => {
  const { run, box, seated, chaired, logs } = await rig({ facilitator: moves(speak("all"), summarize()) });
  box.write({ "design.md": DESIGN });
  expect(await run("Does it work?", "../ui", "--with", "../design.md")).toMatchObject({ code: 0 });
  expect(occurrences(chaired().at(-1).text, "PASSPORT")).toBe(1);
  const again = await run("--meeting", logs()[0], "And the API?", "../api", "--with", "../design.md");
  expect(again).toMatchObject({ code: 0, seats: ["ui", "api"], rounds: 3 });
  expect(seated().map(({ text }) => occurrences(text, "PASSPORT"))).toEqual([1, 1, 1]);
});

test("a branch takes a seat without touching the checkout, and check, brief and review follow it", async () => {
  const shop = await project((_, { system, lastUserText, turnResults }) => {
    if (system.includes("Hold what they built")) {
      return `Review 1: done. It is.\nEvidence: rules.ts:2 \`${/^\+(require.*)/m.exec(lastUserText)[1]}\``;
    }
    if (!turnResults.length) return { toolCalls: [{ name: "read", input: { path: "rules.ts" } }] };
    return `Evidence: rules.ts:1 \`${/const .*/.exec(turnResults[0].text)[0]}\`\nAction 1: Require it.\n${QUIET}`;
  });
  const git = (...args) => shop.git("rules", ...args);
  const commitOnRelease = (code) => {
    git("switch", "release/2.1");
    shop.box.write({ "shop/rules/rules.ts": code });
    git("commit", "-am", "Change the release");
    git("switch", "main");
  };
  git("init", "-b", "main");
  git("add", ".");
  git("commit", "-m", "Start");
  git("branch", "release/2.1");
  commitOnRelease("const released = order.region;\n");
  const host = await shop.host();

  expect(await host.speak({ ...opening, seats: ["rules@release/9"] })).toMatchObject({
    isError: true,
    text: expect.stringContaining("release/9"),
  });
  const { text } = await host.speak({ ...opening, seats: ["Old=rules@release/2.1"] });
  expect(text).toContain(`Evidence found at commit ${git("rev-parse", "--short", "release/2.1")}: \`rules.ts:1\``);
  expect(text).toMatch(/order\.region[\s\S]*1 used/);
  await host.summarize({ decision: "Go." });
  expect((await shop.cli(["brief", "Old"])).stdout).toContain("as it is on `release/2.1`");
  expect((await shop.cli(["check"])).stdout).toContain("1 hold, 0 moved, 0 gone");
  expect((await shop.cli(["review"])).stderr).toContain("its code has not changed");

  commitOnRelease("const released = order.region;\nrequireCountry(order);\n");
  expect((await shop.cli(["review"])).stdout).toContain("done, confirmed by its stand-in");
  expect((await shop.cli(["review"])).stderr).toContain("has not changed since its last review");
  await host.close();
  expect([git("status", "--short", "--branch"), git("worktree", "list").split("\n").length]).toEqual(["## main", 1]);
  expect(readdirSync(shop.box.path("tmp"), { recursive: true }).filter((path) => path.endsWith("rules.ts"))).toEqual(
    [],
  );
});
