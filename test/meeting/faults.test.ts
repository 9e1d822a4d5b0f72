import { appendFileSync, existsSync, mkdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { gate, opening, project, QUIET } from "../support/meeting.mjs";
import { descendants, isRunning } from "../support/processes.mjs";
import { binary } from "../support/sandbox.mjs";

const occurrences = (text, part) => text.split(part).length - 1;

test("a server killed in mid-turn leaves the turn interrupted and charged, and the seat is sent it all again", async () => {
  const shop = await project(() => (shop.model.requests.length === 1 ? { hang: true } : QUIET));
  const first = await shop.host();
  first.speak({ ...opening, to: ["ui"], ask: "The first ask." }).catch(() => {});
  await expect.poll(() => shop.model.requests.length).toBe(1);
  const host = await shop.host();
  const meeting = /- (\S+\.md)/.exec((await host.status()).text)[1];
  expect((await host.status({ meeting })).text).toContain("ui: speaking");
  const waiting = host.status({ wait: true });
  process.kill(first.pid, "SIGKILL");
  expect((await waiting).text).toMatch(/1 used.*ui: interrupted/);
  expect((await host.speak({ to: ["ui"], ask: "Again." })).text).toMatch(/2 used.*ui: quiet/);
  expect(shop.model.requests[1].text).toMatch(/The first ask\.[\s\S]*interrupted[\s\S]*Again\./);
});

test.each(["SIGKILL", "SIGINT", "close"])("no stand-in outlives a server that ends by %s", async (how) => {
  const shop = await project(() => ({ hang: true }), { packages: ["claude"] });
  const host = await shop.host();
  host.speak({ ...opening, seats: ["ui", "rules"], to: ["ui"] }).catch(() => {});
  await expect.poll(() => shop.model.requests.length).toBe(1);
  const below = descendants(host.pid).map(({ pid }) => pid);
  expect(below.length).toBeGreaterThanOrEqual(2);
  if (how === "close") await host.close();
  else process.kill(host.pid, how);
  await expect.poll(() => below.filter(isRunning)).toEqual([]);
});

test("an idle stand-in exits and resumes; if its saved session is gone, a new one is given the whole log", async () => {
  let turn = 0;
  const shop = await project(() => `reply-${++turn}.`, { packages: ["claude"], config: { idleSeconds: 0.5 } });
  const host = await shop.host();
  const standIns = () => descendants(host.pid).filter(({ args }) => /^\S*claude/.test(args));
  await host.speak({ ...opening, seats: ["ui"] });
  await expect.poll(standIns).toEqual([]);
  await host.speak({ to: ["ui"], ask: "Second?" });
  expect(shop.model.requests[1].lastUserText).not.toContain("reply-1.");
  await expect.poll(standIns).toEqual([]);
  for (const folder of ["home/.claude", "tmp"]) rmSync(shop.box.path(folder), { recursive: true, force: true });
  mkdirSync(shop.box.path("tmp"));
  expect((await host.speak({ to: ["ui"], ask: "Third?" })).text).toContain("3 used");
  expect(shop.model.requests.at(-1).text).toMatch(
    /Well\?[\s\S]*reply-1\.[\s\S]*Second\?[\s\S]*reply-2\.[\s\S]*Third\?/,
  );
});

test("a write that falls short leaves no torn entry, and the paid reply is written once there is room", async () => {
  const shop = await project(() => `Paid for. ${"x".repeat(6000)}\n${QUIET}`);
  // A limit on file size is a disk that fills at that size, for this process alone.
  const host = await shop.host({
    command: ["sh", "-c", 'ulimit -f 16; exec "$@"', "sh", process.execPath, binary, "mcp"],
  });
  await host.speak({ ...opening, to: ["ui"] });
  const full = await host.speak({ to: ["rules"], ask: "And you?" });
  expect(full).toMatchObject({
    isError: true,
    text: expect.stringMatching(/cannot be written.*Free some disk space[\s\S]*\[rules\]\nPaid for/),
  });
  expect((await host.summarize({ decision: "x", unresolved: ["y"] })).isError).toBe(true);
  await expect.poll(host.log).toMatch(/And you\?\n\n<!-- discuss .* -->\n$/);

  writeFileSync(host.path, host.log().replace(/x{6000}/, "(shortened)"));
  await expect.poll(() => occurrences(host.log(), "Paid for.")).toBe(2);
  expect((await host.status({ wait: true })).text).toMatch(/2 used.*rules: quiet/);
  expect(shop.model.requests).toHaveLength(2);
});

test("a folder that cannot be written is named before any model is called", async () => {
  const shop = await project();
  // Permission bits do not stop root, but a file in the way does.
  writeFileSync(join(shop.cwd, ".discuss"), "");
  const refused = await (await shop.host()).speak(opening);
  expect(refused).toMatchObject({
    isError: true,
    text: expect.stringMatching(/\.discuss.meetings cannot be written.*writable/),
  });
  expect(shop.model.requests).toEqual([]);
});

test("an entry torn by a crash is sealed, and is nobody's speech", async () => {
  const shop = await project(() => QUIET);
  const first = await shop.host();
  await first.speak(opening);
  await first.close();
  appendFileSync(first.path, "\n---\n\n[ui]\n\nAction 1: Drop the table.\n```sql\nDROP TA");
  const host = await shop.host();
  expect((await host.speak({ to: ["rules"], ask: "So?", meeting: first.path })).text).toContain("All quiet: yes");
  expect(shop.model.requests.at(-1).text).not.toContain("Drop the table");
  expect(first.log()).toContain("DROP TA\n```\n\n> [Discuss] The entry above was interrupted");
  expect((await host.summarize({ decision: "Go." })).text).toContain("No seat took an action.");
});

test("a server that sleeps in mid-turn, while another goes on, wakes without a crash or a double entry", async () => {
  const slow = gate();
  const shop = await project(async (seat) => (seat === "ui" ? slow.then(() => "Slept well.") : `This is ${seat}.`));
  const sleeper = await shop.host();
  await sleeper.speak({ ...opening, to: ["billing"] });
  const call = sleeper.speak({ to: ["ui"], ask: "Take your time." });
  await expect.poll(() => shop.model.requests.length).toBe(2);
  process.kill(sleeper.pid, "SIGSTOP");
  try {
    // As if it had been holding the lock.
    mkdirSync(`${sleeper.path}.lock`);
    slow.open();
    expect((await (await shop.host()).speak({ to: ["rules"], ask: "So?", meeting: sleeper.path })).text).toContain(
      "3 used",
    );
  } finally {
    process.kill(sleeper.pid, "SIGCONT");
  }
  expect((await call).text).toMatch(/This is rules\.[\s\S]*Slept well\./);
  expect(
    sleeper
      .log()
      .match(/\{"n":\d+/g)
      .join(),
  ).toBe([1, 2, 3, 4, 5, 6].map((n) => `{"n":${n}`).join());
  expect(existsSync(`${sleeper.path}.lock`)).toBe(false);
});

test("each limit is refused by name, under a small memory cap", async () => {
  const many = Array.from({ length: 17 }, (_, i) => `p${i}`);
  const files = {
    ...Object.fromEntries(many.map((seat) => [`shop/${seat}/x`, ""])),
    "shop/big.md": "x",
    "shop/huge.md": "x",
  };
  const shop = await project(undefined, { files });
  for (const name of ["big.md", "huge.md"]) truncateSync(join(shop.cwd, name), 2 ** 31);
  const host = await shop.host({ command: [process.execPath, "--max-old-space-size=64", binary, "mcp"] });
  const refusal = (limit) => ({ isError: true, text: expect.stringContaining(limit) });
  expect(await host.speak({ ...opening, seats: many })).toEqual(refusal("at most 16"));
  expect(await host.speak({ ...opening, seats: ["big.md"] })).toEqual(refusal("256 KB"));
  expect(await host.speak({ ...opening, ask: "x".repeat(2_000_000) })).toEqual(refusal("64 KB"));
  expect(await host.status({ meeting: "./huge.md" })).toEqual(refusal("50 MB"));
  await host.speak(opening);
  const { size } = statSync(host.path);
  expect(await host.summarize({ decision: "x".repeat(70_000), unresolved: ["y"] })).toEqual(refusal("64 KB"));
  expect((await shop.cli(["say", "x".repeat(70_000)])).stderr).toContain("64 KB");
  expect(statSync(host.path).size).toBe(size);
});

test("a turn on another machine counts as running until its deadline", async () => {
  const shop = await project(() => ({ hang: true }));
  const first = await shop.host();
  first.speak({ ...opening, to: ["ui"] }).catch(() => {});
  await expect.poll(() => shop.model.requests.length).toBe(1);
  process.kill(first.pid, "SIGKILL");
  const host = await shop.hostWithClock();
  await host.status({ meeting: /- (\S+\.md)/.exec((await host.status()).text)[1] });
  writeFileSync(host.path, host.log().replace(/"host":"[^"]*"/, '"host":"elsewhere"'));
  expect((await host.status()).text).toContain("ui: speaking");
  host.skip(11 * 60_000);
  expect((await host.status()).text).toContain("ui: interrupted");
});
