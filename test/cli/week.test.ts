import { copyFileSync, cpSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project, QUIET, yes } from "../support/meeting.mjs";
import { root } from "../support/sandbox.mjs";

const PROJECTS = ["ui", "backend-a", "backend-b"];
const QUESTION = "Should the engine require a country code?";
const CONTRACT = "**Contract**: `countryCode`, and a 422 `missing_country` without it.";

const PLANS = {
  ui: `- Gift-card orders send no country.
  Evidence: src/api.ts:17 \`countryCode: address?.country\`

- Action 1: Send a country with every order.
  - src/api.ts:17: gift-card orders have no address.`,
  "backend-a": `- Orders with no country are taxed as if at home.
  Evidence: src/rules.ts:11 \`order.countryCode ?? HOME_COUNTRY\`

- Action 1: Answer 422 \`missing_country\` to an order with no country.`,
  "backend-b": `- A 422 cancels the subscription.
  Evidence: subscriptions/rules_client.py:19 \`response.status_code == 422\`

- Action 1: Send \`countryCode\` with every renewal.`,
};

/** A review's verdict, by what the stand-in is shown of the change. */
const REVIEWS: [RegExp, string][] = [
  [/^\+.*\?\? shopCountry/m, "done. Every order has one.\nEvidence: src/api.ts:17 `address?.country ?? shopCountry`"],
  [
    /^\+.*"country":/m,
    'differs. The key is `country`.\nEvidence: subscriptions/rules_client.py:14 `"country": subscription`',
  ],
  [
    /^\+.*"countryCode":/m,
    'done. It is sent.\nEvidence: subscriptions/rules_client.py:14 `"countryCode": subscription`',
  ],
  [
    /^\+.*missing_country/m,
    'done. It is refused.\nEvidence: src/validate.ts:6 `return "missing_country"`\nReview 2: not started.',
  ],
];

function script(seat, { system, lastUserText }) {
  if (system.includes("Hold what they built"))
    return `Review 1: ${REVIEWS.find(([sign]) => sign.test(lastUserText))[1]}`;
  const ask = lastUserText.split("\n").at(-1);
  if (ask === "Your plan?") return `${PLANS[seat]}\n\n${QUIET}`;
  return ask === "Who logs it?" && seat === "backend-a"
    ? `- Action 2: Count the refusals.\n  - By country.\n\n${QUIET}`
    : QUIET;
}

test("the week after a meeting, for the person who called it and for a colleague", { timeout: 300_000 }, async () => {
  const shop = await project(script);
  const { box } = shop;
  const work = box.path("work");
  cpSync(join(root, "examples/shop"), work, { recursive: true });
  for (const name of PROJECTS) {
    shop.git(join(work, name), "init", "-b", "main");
    shop.git(join(work, name), "remote", "add", "origin", `https://github.com/example/${name}.git`);
    shop.git(join(work, name), "add", ".");
    shop.git(join(work, name), "commit", "-m", "Start");
  }
  const plannedAt = shop.git(join(work, "backend-b"), "rev-parse", "HEAD");
  const edit = (path, before, after) => writeFileSync(path, readFileSync(path, "utf8").replace(before, after));
  const discuss = (folder, ...args) => shop.cli(args, { cwd: join(work, folder) });
  const statesIn = ({ stdout }) => Object.fromEntries(JSON.parse(stdout).actions.map(({ id, state }) => [id, state]));

  // The meeting.
  const host = await shop.host({ cwd: work, dialog: yes });
  await host.speak({ topic: QUESTION, seats: PROJECTS, to: ["all"], ask: "Your plan?" });
  await host.summarize({ decision: `Yes.\n\n${CONTRACT}`, order: [["ui 1", "backend-b 1"], ["backend-a 1"]] });
  const log = host.path;

  // A brief, from the project's own folder.
  const brief = (await discuss("ui/src", "brief", ".")).stdout;
  for (const part of ["# Brief for ui", CONTRACT, "gift-card orders have no address", "A 422 cancels"]) {
    expect(brief).toContain(part);
  }
  expect(brief).toContain(`discuss done 'ui 1' --log ${log}`);

  // One action is built rightly and committed, and one wrongly.
  const client = join(work, "backend-b/subscriptions/rules_client.py");
  edit(join(work, "ui/src/api.ts"), "address?.country,", "address?.country ?? shopCountry,");
  shop.git(join(work, "ui"), "commit", "-am", "Always send a country");
  edit(client, '            "items"', '            "country": subscription.country,\n$&');
  const review = await discuss(".", "review", "--json");
  expect(review.exitCode).toBe(2);
  expect(review.stderr).toContain("backend-a was not reviewed: its code has not changed since the meeting");
  expect(statesIn(review)).toEqual({ "ui 1": "done", "backend-b 1": "differs", "backend-a 1": "waiting" });
  expect(shop.requestsOf("ui").at(-1).text).toMatch(/missing_country[\s\S]*gift-card orders have no address/);
  expect((await discuss("backend-b", "brief", ".")).stdout).toContain("Review, differs: The key is `country`.");

  // It is mended, and only that seat is reviewed again.
  edit(client, '"country":', '"countryCode":');
  shop.git(join(work, "backend-b"), "commit", "-am", "Send the country");
  const again = await discuss("backend-b", "review", "--json");
  expect([again.exitCode, JSON.parse(again.stdout).reviewed]).toEqual([0, ["backend-b"]]);
  expect(statesIn(again)).toEqual({ "ui 1": "done", "backend-b 1": "done", "backend-a 1": "ready" });

  // The rest is built, which removes a quoted line, and its box is ticked.
  edit(join(work, "backend-a/src/rules.ts"), "order.countryCode ?? HOME_COUNTRY", "order.countryCode");
  edit(
    join(work, "backend-a/src/validate.ts"),
    "  if (!order.items",
    '  if (!order.countryCode) return "missing_country";\n$&',
  );
  shop.git(join(work, "backend-a"), "commit", "-am", "Require a country");
  expect((await discuss(".", "check")).exitCode).toBe(1);
  edit(log, "- [ ] **backend-a 1**", "- [x] **backend-a 1**");
  expect((await discuss("backend-a", "status")).stdout).toMatch(
    /3 of 3 actions done[\s\S]*confirmed by its stand-in[\s\S]*ticked by the person/,
  );
  expect(await discuss(".", "check")).toMatchObject({ exitCode: 0, stdout: expect.stringContaining("1 replaced") });

  // A follow-up amends the plan.
  await host.speak({ meeting: log, topic: "How do we watch it?", to: ["all"], ask: "Who logs it?" });
  expect((await host.summarize({ decision: "Count refusals." })).text).toMatch(/Contract[\s\S]*Count refusals\./);
  expect((await discuss("backend-a", "brief", ".")).stdout).toMatch(
    /Contract[\s\S]*Count refusals\.[\s\S]*Stage 2:\s+- \[x\] \*\*backend-a 1[\s\S]*Stage 3:\s+- \[ \] \*\*backend-a 2/,
  );
  const plan = (await discuss("ui", "summary")).stdout;
  expect(plan).toContain(`(https://github.com/example/backend-b/blob/${plannedAt}/subscriptions/rules_client.py#L19)`);
  expect(plan).not.toContain(box.dir);

  // A second meeting remembers the first, in the seats that attended it.
  box.write({ "work/mobile/app.ts": "" });
  const next = await shop.host({ cwd: work });
  const opened = await next.speak({
    topic: "Gifts?",
    seats: ["backend-a", "backend-b", "mobile"],
    to: ["all"],
    ask: "So?",
  });
  expect(opened.text).toContain(`"${QUESTION}" Agreed: Yes.`);
  const told = (seat) => shop.requestsOf(seat).at(-1).text;
  expect(told("backend-a")).toMatch(/missing_country[\s\S]*not done yet: Count the refusals\.[\s\S]*- By country/);
  expect(told("backend-a")).not.toMatch(/taxed as if at home|A 422 cancels/);
  expect(told("backend-b")).toMatch(/A 422 cancels.*\n {2}Evidence: subscriptions\/rules_client.py:20/);
  expect(told("mobile")).not.toContain(QUESTION);
  await next.summarize({ decision: "Later." });
  expect((await discuss("backend-a", "brief", ".")).stdout).toMatch(/earlier meetings\s+- backend-a 2 \(ready\)/);
  await Promise.all([host.close(), next.close()]);

  // A colleague has the log, another home folder, and clones under other names. The first machine is out of reach.
  const theirs = box.path("colleague/code");
  mkdirSync(theirs, { recursive: true });
  for (const [i, name] of PROJECTS.entries()) {
    shop.git(theirs, "clone", join(work, name), `repo${i}`);
    shop.git(join(theirs, `repo${i}`), "remote", "set-url", "origin", `git@github.com:example/${name}.git`);
  }
  copyFileSync(log, join(theirs, "plan.md"));
  renameSync(work, box.path("home/out-of-reach"));
  const colleague = { cwd: theirs, env: { ...box.env, HOME: box.path("colleague") } };

  expect(statesIn(await shop.cli(["status", "plan.md", "--json"], colleague))).toEqual({
    "ui 1": "done",
    "backend-b 1": "done",
    "backend-a 1": "done",
    "backend-a 2": "ready",
  });
  const checked = await shop.cli(["check", "plan.md", "--json"], colleague);
  expect(JSON.parse(checked.stdout)).toMatchObject({ holds: 1, moved: 1, replaced: 1, gone: 0, unchecked: 0 });
  const reviewed = await shop.cli(["review", "--log", "plan.md", "--json", "--rounds", "1"], colleague);
  expect([reviewed.exitCode, JSON.parse(reviewed.stdout).reviewed]).toEqual([0, ["backend-a"]]);
  expect(JSON.parse(reviewed.stdout).actions[2]).toMatchObject({ id: "backend-a 1", doneBy: "review" });

  const own = await shop.host({ ...colleague, dialog: yes });
  await own.speak({ meeting: "plan.md", topic: "And returns?", to: ["all"], ask: "So?" });
  expect(own.dialogs).toHaveLength(1);
  expect((await own.summarize({ decision: "The same." })).text).toMatch(/Contract[\s\S]*\*\*Agreed\*\*[\s\S]*The same/);
});
