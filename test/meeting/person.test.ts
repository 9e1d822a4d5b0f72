import { existsSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { filesWith } from "../log/support.ts";
import { gate, opening, project, QUIET } from "../support/meeting.mjs";

const question = { to: ["You"], ask: "Reject old orders, or default them?" };
const occurrences = (text, part) => text.split(part).length - 1;

test("the person answers in the host's dialog, for no round, and the next speaker reads it", async () => {
  const shop = await project(() => QUIET);
  const host = await shop.host({ dialog: () => ({ action: "accept", content: { answer: "Default them." } }) });
  await host.speak(opening);
  expect((await host.speak(question)).text).toMatch(/\[You\] #6\nDefault them\.[\s\S]*3 used.*All quiet: no/);
  expect(host.dialogs[0].message).toContain(question.ask);
  expect((await host.speak({ to: ["ui"], ask: "So?" })).text).toContain("All quiet: yes");
  expect(shop.requestsOf("ui")[1].lastUserText).toContain("[You] #6\nDefault them.");
});

test("a person who takes their time is waited for, at no cost, and their first answer counts", async () => {
  const late = gate();
  const shop = await project(() => QUIET);
  const host = await shop.host({ dialog: () => late });
  await host.speak(opening);
  shop.box.write({ "home/.config/discuss/config.json": '{"callSeconds": 0.2}' });
  expect((await host.speak(question)).text).toContain("The person has not answered");
  expect((await host.status({ wait: true })).text).toMatch(/has not answered[\s\S]*All quiet: no/);
  expect((await host.summarize({ decision: "They chose to reject." })).isError).toBe(true);
  expect(host.log()).not.toContain("[You]");
  expect(shop.model.requests).toHaveLength(3);

  await shop.cli(["say", "Default them.", host.path]);
  late.open({ action: "accept", content: { answer: "Too late." } });
  await expect.poll(async () => (await host.status({ wait: true })).text).toContain("Default them.");
  await host.speak({ to: ["ui"], ask: "So?" });
  expect(host.log()).not.toContain("Too late.");
});

test("discuss stop ends the running turns of another process", async () => {
  const shop = await project(() => ({ hang: true }));
  const call = (await shop.host()).speak(opening);
  await expect.poll(() => shop.model.requests.length).toBe(3);
  expect((await shop.cli(["stop"])).stdout).toBe("Stopped ui, rules, billing.");
  expect(occurrences((await call).text, "stopped: the person stopped")).toBe(3);
  expect((await shop.cli(["stop"])).stdout).toBe(
    "Nobody is speaking. Nothing more is spent until you speak or approve.",
  );
});

test("discuss say does not guess between two meetings under way", async () => {
  const shop = await project();
  const [first, second] = await Promise.all([shop.host(), shop.host()]);
  await first.speak(opening);
  await second.speak(opening);
  expect(await shop.cli(["say", "Hello"])).toMatchObject({
    exitCode: 1,
    stderr: expect.stringContaining("Several meetings"),
  });
  await first.speak(question);
  await shop.cli(["say", "Default", "them."]);
  expect(first.log()).toContain("[You]\n\nDefault them.");
  expect(second.log()).not.toContain("[You]");
});

test("a summary that is saved over comes back, at once from its server, or with the next command", async () => {
  const shop = await project(() => `Action 1: Do it.\n${QUIET}`);
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  const buffer = host.log();
  await host.speak({ to: ["all"], ask: "More?" });
  await host.summarize({ decision: "The decision." });
  const whole = host.log();
  writeFileSync(host.path, buffer);
  await expect.poll(host.log).toBe(whole);
  await host.close();
  writeFileSync(host.path, `${buffer}\nMy note.\n`);
  expect((await shop.cli(["list"])).stdout).toContain("Agreed · 4 rounds");
  expect(host.log()).toMatch(/My note\.[\s\S]*The decision\./);
});

test("a server puts back the log that git clean deletes, each time, and goes on watching it", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak(opening);
  const whole = host.log();
  shop.git(".", "init");
  for (let i = 0; i < 2; i++) {
    shop.git(".", "clean", "-fdX");
    await expect.poll(() => existsSync(host.path) && host.log()).toBe(whole);
  }
  expect(shop.git(".", "status", "--porcelain")).not.toContain(".discuss");
  writeFileSync(host.path, `${whole}Still there?`);
  await expect.poll(host.log).toContain("— [You]");
});

test("discuss delete in mid-turn ends the turn, and the server does not bring the log back", async () => {
  const shop = await project((seat) => (seat === "ui" ? "A paid reply." : { hang: true }));
  const host = await shop.host();
  await host.speak({ ...opening, to: ["ui"] });
  const call = host.speak({ to: ["rules"], ask: "So?" });
  await expect.poll(() => shop.model.requests.length).toBe(2);
  expect((await shop.cli(["delete", host.path])).stdout).toContain("Deleted");
  await call;
  expect(await host.status()).toMatchObject({ isError: true, text: expect.stringContaining("Open a new meeting") });
  await host.close();
  expect(filesWith(shop.box, "A paid reply.")).toEqual([]);
  expect((await shop.cli(["list"])).stdout).toContain("No meeting");
});

test.each([
  ["rm", (_, path) => rmSync(path), 0],
  ["discuss delete", (shop, path) => shop.cli(["delete", path]), 1],
])("discuss run ends after %s of its log in mid-turn", async (_, remove, exitCode) => {
  const shop = await project(async (seat, { toolResults }) => {
    const calling = (name, input) => ({ toolCalls: [{ name, input }] });
    if (!seat && toolResults.length) return calling("summarize", { decision: "Go." });
    if (!seat) return calling("speak", { to: ["all"], ask: "Well?" });
    await remove(shop, JSON.parse((await shop.cli(["list", "--json"])).stdout)[0].path);
    return QUIET;
  });
  const run = await shop.cli(["run", "Ship it?", "ui", "--agent", "api"], { timeout: 60_000, killSignal: "SIGKILL" });
  expect(run).toMatchObject({ timedOut: false, exitCode });
  expect((await shop.cli(["list"])).stdout).toContain(exitCode ? "No meeting" : "Agreed · 1 round");
});

const saves = {
  "in place": writeFileSync,
  "by rename": (path, text) => {
    writeFileSync(`${path}~`, text);
    renameSync(`${path}~`, path);
  },
};

describe.each(Object.entries(saves))("an editor that saves %s", (_, save) => {
  test("answers a question by typing at the end", async () => {
    const host = await (await project()).host();
    await host.speak(opening);
    expect((await host.speak(question)).text).toContain("typing at the end of the log");
    const waiting = host.status({ wait: true });
    save(host.path, `${host.log()}\nDefault them.`);
    expect((await waiting).text).toContain("[You] #6\nDefault them.");
    expect(host.log()).toMatch(/\nDefault them\.\n\n— \[You\]\n\n<!-- discuss \{"n":6,"typed":true,/);
  });

  test("saves an old buffer over new entries, twice, and nothing is lost or doubled", async () => {
    let turn = 0;
    const shop = await project(() => `reply-${++turn}.`);
    const host = await shop.host();
    await host.speak(opening);
    const buffer = `${host.log().replace("reply-1.", "(blanked)")}\nMind the old orders.`;
    await host.speak({ to: ["ui", "rules"], ask: "More?" });
    for (let i = 0; i < 2; i++) {
      save(host.path, buffer);
      await expect.poll(host.log).toContain("reply-5.");
    }
    const { text } = await (await shop.host()).status({ meeting: host.path, since: 1 });
    for (const part of ["(blanked)", "More?", "reply-4.", "reply-5.", "Mind the old orders."])
      expect(occurrences(text, part)).toBe(1);
    expect(text).toMatch(/\(8 entries[\s\S]*5 used/);

    // A stand-in that had read the blanked text starts afresh without it.
    await host.speak({ to: ["ui"], ask: "Again?" });
    expect(shop.model.requests.at(-1).text).not.toContain("reply-1.");
    expect(host.log()).not.toContain("reply-1.");
  });

  test("types an objection after all went quiet, and the flag stays down until a stand-in has read it", async () => {
    const host = await (await project(() => QUIET)).host();
    await host.speak(opening);
    save(host.path, `${host.log()}No, don't!\n`);
    expect(await host.summarize({ decision: "Go.", unresolved: ["x"] })).toMatchObject({
      isError: true,
      text: expect.stringContaining("No, don't!"),
    });
    expect((await host.summarize({ decision: "Go." })).text).toContain(
      "no stand-in has read the person's latest entry",
    );
    expect((await host.speak({ to: ["ui"], ask: "Did you see that?" })).text).toContain("All quiet: yes");
  });

  test("autosaves half a sentence, and the whole one is delivered, even after a long pause", async () => {
    const shop = await project();
    const host = await shop.host();
    await host.speak(opening);
    const buffer = host.log();
    save(host.path, `${buffer}Keep the old`);
    await host.status();
    save(host.path, `${buffer}Keep the old field.`);
    await expect.poll(host.log).toContain("— [You]");
    save(host.path, `${buffer}Keep the old field. For a year.`);
    await host.speak({ to: ["ui"], ask: "So?" });
    expect(shop.model.requests.at(-1).text.match(/Keep the old.*/g)).toEqual(["Keep the old field. For a year."]);
  });

  test("deletes a seat's reply, and the seat can be asked again", async () => {
    const host = await (await project()).host();
    await host.speak({ ...opening, to: ["ui"] });
    await host.speak({ to: ["rules"], ask: "So?" });
    save(host.path, host.log().replace(/---\n\n\[ui\][\s\S]*?-->\n\n/, ""));
    expect((await host.speak({ to: ["ui"], ask: "Again?" })).text).toContain("3 used");
  });

  test("types between two entries, and is heard once", async () => {
    const shop = await project();
    const host = await shop.host();
    await host.speak(opening);
    save(host.path, host.log().replace("-->\n", "-->\nThink of Norway.\n"));
    expect((await host.speak({ to: ["ui"], ask: "So?" })).text).toContain("[You] #5\nThink of Norway.");
    await (await shop.host()).speak({ to: ["rules"], ask: "So?", meeting: host.path });
    expect(occurrences(shop.model.requests.at(-1).text, "Think of Norway.")).toBe(1);
  });

  test("changes line endings, adds a BOM and trims whitespace, and the meeting goes on as it was", async () => {
    const shop = await project(() => `Action 1: Do it.\n\n${QUIET}`);
    const host = await shop.host();
    await host.speak(opening);
    save(host.path, `\ufeff${host.log().replace(/ +$/gm, "").trimEnd().replaceAll("\n", "\r\n")}`);
    expect((await host.speak({ to: ["ui"], ask: "So?" })).text).toMatch(/4 used.*All quiet: yes/);
    expect(shop.requestsOf("ui")[1].messages).toHaveLength(3);
    expect((await (await shop.host()).summarize({ decision: "Go.", meeting: host.path })).text).toContain(
      "**billing 1**: Do it.",
    );
  });
});

test("Prettier leaves a log alone, and a log that it has formatted all the same still reads", async () => {
  const prettier = await import("prettier");
  const shop = await project(
    () => `* It is _so_, <b>and</b> so.\n\nEvidence: form.ts:1 \`fields\`\nAction 1: Do it.\n${QUIET}`,
  );
  const host = await shop.host();
  await host.speak(opening);
  await shop.cli(["say", "Fine."]);
  await host.speak({ to: ["ui"], ask: "So?" });
  const before = (await host.status()).text;
  const log = readFileSync(host.path, "utf8");
  expect(await prettier.format(log, { ...(await prettier.resolveConfig(host.path)), filepath: host.path })).toBe(log);
  writeFileSync(host.path, await prettier.format(log, { filepath: host.path }));
  expect(host.log()).not.toBe(log);
  const fresh = await shop.host();
  expect((await fresh.status({ meeting: host.path })).text).toBe(before);
  expect((await fresh.summarize({ decision: "Go." })).text).toContain("2 of 4 quotes found");
});
