import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { gate, no, opening, project, QUIET, yes } from "../support/meeting.mjs";
import { root } from "../support/sandbox.mjs";

const one = (seat) => ({ to: [seat], ask: "More?" });
const CONFIG = "home/.config/discuss/config.json";
const closing = { decision: "Done.", unresolved: ["The rest"] };

async function spend(host, rounds) {
  await host.speak(opening);
  for (let used = 3; used < rounds; used++) await host.speak(one("ui"));
}

/** A seat whose agent is a real process. It writes its pid, and gives no handshake until the file "go" exists. */
async function slowSeat(config = {}) {
  const shop = await project(undefined, { files: { "shop/.discuss/seats/slow.md": "---\nagent: slow\n---\nThink." } });
  const [pid, go] = [shop.box.path("pid"), shop.box.path("go")];
  shop.box.write({
    "slow.mjs": `import { existsSync, writeFileSync } from "node:fs";
writeFileSync(${JSON.stringify(pid)}, String(process.pid));
while (!existsSync(${JSON.stringify(go)})) await new Promise((resolve) => setTimeout(resolve, 25));
await import(${JSON.stringify(pathToFileURL(join(root, "test/stand-ins/acp-agent.mjs")))});`,
    [CONFIG]: JSON.stringify({ ...config, agents: { slow: { command: "node", args: [shop.box.path("slow.mjs")] } } }),
  });
  const isRunning = () => {
    try {
      return process.kill(Number(readFileSync(pid, "utf8")) || Number.NaN, 0);
    } catch {
      return false;
    }
  };
  return { shop, isRunning, go: () => shop.box.write({ go: "" }), open: { ...opening, seats: ["slow"] } };
}

test("of several topics opened at once, one is a meeting and the others are refused", async () => {
  const shop = await project();
  const host = await shop.host();
  const results = await Promise.all([1, 2, 3, 4].map((i) => host.speak({ ...opening, topic: `Topic ${i}` })));
  expect(shop.model.requests).toHaveLength(3);
  expect(results.filter(({ text }) => text.includes("A meeting is already open"))).toHaveLength(3);
  expect(readdirSync(join(shop.cwd, ".discuss/meetings")).filter((name) => name.endsWith(".md"))).toHaveLength(1);
});

test("another topic is refused for as long as the call that opened a meeting is waiting", async () => {
  const shop = await project(() => ({ hang: true }));
  const host = await shop.host();
  const first = host.speak(opening);
  await expect.poll(() => shop.model.requests.length).toBe(3);
  expect((await host.speak({ ...opening, topic: "Another?" })).text).toContain("A meeting is already open");
  await shop.cli(["stop"]);
  await first;
  expect(shop.model.requests).toHaveLength(3);
});

test("one topic opened by parallel calls is one meeting", async () => {
  const shop = await project();
  const host = await shop.host();
  await Promise.all(opening.seats.map((seat) => host.speak({ ...opening, to: [seat] })));
  expect((await host.status()).text).toContain("3 used");
});

test("parallel calls to several open meetings share one grant", async () => {
  const shop = await project();
  const logs = [];
  for (let i = 0; i < 4; i++) {
    const earlier = await shop.host();
    await earlier.speak({ ...opening, to: ["You"] });
    logs.push(earlier.path);
    await earlier.close();
  }
  const host = await shop.host();
  await Promise.all(logs.map((meeting) => host.speak({ meeting, to: ["all"], ask: "Well?" })));
  expect(shop.model.requests).toHaveLength(9);
});

test("the dialog says what a yes does to the limit, and the yes does just that", async () => {
  const shop = await project();
  const answers = [yes, no, yes];
  const host = await shop.host({ dialog: () => answers.shift()() });
  await spend(host, 8);
  await host.speak({ to: ["all"], ask: "All?" });
  expect(host.dialogs[0].message).toMatch(
    /^Allow 9 more rounds and \$5\? That raises the limit from 9 to 18, and to \$10\. So far: 8 r/,
  );
  for (let i = 0; i < 3; i++) await host.speak({ to: ["all"], ask: "All?" });
  expect((await host.speak(one("ui"))).text).toContain("18 used, 0 left");
  expect(host.dialogs[2].message).toMatch(/^Allow 1 more round and \$9\.\d\d\? The limit stays at 18, and \$10\./);
});

test("that question fits one of Claude Code's dialogs", async () => {
  const files = Object.fromEntries(
    opening.seats.map((seat) => [`shop/.discuss/seats/${seat}.md`, `---\nagent: api\nworkspace: ${seat}\n---\n`]),
  );
  const shop = await project(undefined, { files });
  const host = await shop.host({ dialog: yes, name: "claude-code" });
  await spend(host, 10);
  expect(host.dialogs.map(({ message }) => message.split("\n").length)).toEqual([4]);
});

test("a dialog that a parallel call has put out of date is shown again", async () => {
  const shop = await project();
  const host = await shop.host({ dialog: () => (host.dialogs.length === 1 ? gate() : yes()) });
  await spend(host, 8);
  const both = host.speak({ to: ["ui", "rules"], ask: "Both?" });
  await expect.poll(() => host.dialogs.length).toBe(1);
  await host.speak(one("billing"));
  expect((await both).text).toContain("11 used, 7 left");
  expect(host.dialogs[1].message).toContain("So far: 9 rounds");
});

test("a yes to a folder in another meeting gives no rounds", async () => {
  const shop = await project(undefined, { files: { "far/x.ts": "" } });
  const earlier = await shop.host();
  await earlier.speak({ ...opening, topic: "Far", seats: ["../far"] });
  const host = await shop.host();
  await spend(host, 9);
  await shop.approveInTerminal("y\r", earlier.path);
  expect((await host.speak({ ...one("far"), meeting: earlier.path })).text).toContain("approve more rounds");
  expect(shop.model.requests).toHaveLength(9);
});

test("a no from a machine whose clock runs ahead is undone by one yes", async () => {
  const shop = await project();
  const earlier = await shop.host({ dialog: no });
  await spend(earlier, 9);
  await earlier.speak(one("ui"));
  await earlier.summarize(closing);
  await earlier.close();
  shop.box.write({ "shop/ahead.md": earlier.log().replace(/"at":"\d{4}/g, '"at":"2999') });
  const host = await shop.host({ dialog: () => (host.dialogs.length > 1 ? no() : yes()) });
  await host.status({ meeting: "ahead.md" });
  expect((await host.speak({ ...opening, topic: "Another" })).text).toContain("3 used");
});

test("a yes counts after the key that signs it was deleted", async () => {
  const shop = await project();
  const host = await shop.host();
  await spend(host, 9);
  await host.speak(one("ui"));
  await shop.approveInTerminal("y\r");
  for (let i = 0; i < 4; i++) await host.speak({ to: ["all"], ask: "All?" });
  rmSync(shop.box.path("home/.config/discuss/approval-key.json"));
  await shop.approveInTerminal("y\r");
  expect((await host.speak(one("ui"))).text).toContain("19 used");
});

test.each([
  [yes, "The person approved", "1 used"],
  [no, "The person said no", "Call speak with the topic and other seats"],
])("an answer about a folder that comes after the call has returned reaches the facilitator (%#)", async (...row) => {
  const [answer, told, repeated] = row;
  const late = gate();
  const shop = await project(undefined, { config: { callSeconds: 0.2 }, files: { "far/x.ts": "" } });
  const host = await shop.host({ dialog: () => late });
  const far = { ...opening, seats: ["../far"] };
  expect((await host.speak(far)).text).toContain("has not answered the dialog");
  shop.box.write({ [CONFIG]: "{}" });
  late.open(answer());
  expect((await host.status({ wait: true })).text).toContain(told);
  expect((await host.speak(far)).text).toContain(repeated);
});

test("a dialog that throws pauses the meeting, and a terminal can approve", async () => {
  const shop = await project();
  const host = await shop.host({ dialog: () => Promise.reject(new Error("No screen.")) });
  await spend(host, 9);
  expect((await host.speak(one("ui"))).text).toContain("discuss approve");
  expect((await host.speak({ to: ["You"], ask: "Go on?" })).text).toContain("discuss say");
  await shop.approveInTerminal("y\r");
  expect((await host.speak(one("ui"))).text).toContain("10 used");
});

test("a no to a follow-up does not send the facilitator to summarize a closed meeting", async () => {
  const shop = await project();
  const host = await shop.host({ dialog: no });
  await spend(host, 9);
  await host.summarize(closing);
  const { text } = await host.speak({ ...one("ui"), meeting: host.path, topic: "And returns?" });
  expect(text).toMatch(/said no.*stays closed\.$/);
});

test("a summary withdraws a dialog, and the call that waited on it is told that the meeting is closed", async () => {
  const shop = await project();
  const host = await shop.host({ dialog: gate });
  await spend(host, 9);
  const waiting = host.speak(one("ui"));
  await expect.poll(() => host.dialogs.length).toBe(1);
  await host.summarize(closing);
  expect((await waiting).text).toContain("This meeting is closed");
});

test("a summary and an ask sent together leave no turn after the summary", async () => {
  const shop = await project(() => QUIET);
  const host = await shop.host();
  await host.speak(opening);
  const results = await Promise.all([host.speak(one("ui")), host.summarize({ decision: "Done." })]);
  expect(results.filter(({ isError }) => isError)).toHaveLength(1);
  expect(host.log()).not.toMatch(/\[Summary\][\s\S]*\n\[(?:ui|Facilitator)\]/);
});

test("a second question does not replace the dialog in which the person is answering", async () => {
  const late = gate();
  const shop = await project();
  const host = await shop.host({ dialog: () => late });
  await host.speak(opening);
  const calls = ["First?", "Second?"].map((ask) => host.speak({ to: ["You"], ask }));
  expect(await Promise.race(calls)).toMatchObject({ isError: true, text: expect.stringContaining("still answering") });
  late.open({ action: "accept", content: { answer: "The first." } });
  expect((await calls[0]).text).toContain("The first.");
  expect(host.dialogs).toHaveLength(1);
});

test("an answer that the log cannot take still reaches the facilitator", async () => {
  const shop = await project();
  const dialog = () => {
    writeFileSync(host.path, "Not a log.");
    return { action: "accept", content: { answer: "Default them." } };
  };
  const host = await shop.host({ dialog });
  await host.speak(opening);
  expect((await host.speak({ to: ["You"], ask: "Which?" })).text).toMatch(/not in the log.*\nDefault them\./);
});

test("a seat that read an entry which was then blanked out starts afresh, without it", async () => {
  const shop = await project((seat) => (seat === "rules" ? "The key is hunter2." : "Noted."));
  const host = await shop.host();
  await host.speak(opening);
  await host.speak(one("ui"));
  expect(shop.requestsOf("ui").at(-1).text).toContain("hunter2");
  writeFileSync(host.path, host.log().replace("hunter2", "blank"));
  await host.speak({ to: ["ui", "rules"], ask: "Again?" });
  for (const seat of ["ui", "rules"]) expect(shop.requestsOf(seat).at(-1).text).toMatch(/^(?!.*hunter2).*blank/s);
});

test("a person who writes back instead of approving ends the facilitator's wait", async () => {
  const shop = await project(undefined, { config: { callSeconds: 600 } });
  const host = await shop.host();
  await spend(host, 9);
  await host.speak(one("ui"));
  const waiting = host.status({ wait: true });
  await shop.cli(["say", "What are they for?"]);
  expect((await waiting).text).toMatch(/What are they for\?[\s\S]*Paused/);
});

test("what the person said while no server ran reaches the facilitator that takes over", async () => {
  const shop = await project(() => QUIET);
  const earlier = await shop.host();
  await earlier.speak(opening);
  await earlier.close();
  await shop.cli(["say", "Not before March."]);
  const host = await shop.host();
  expect(await host.summarize({ ...closing, meeting: earlier.path })).toMatchObject({
    isError: true,
    text: expect.stringContaining("Not before March."),
  });
  expect((await host.summarize(closing)).isError).toBe(false);
});

test("a seat that is slow to start holds no call past its time, and costs nothing until it has started", async () => {
  const { shop, open, go } = await slowSeat({ callSeconds: 0.2 });
  const host = await shop.host();
  expect((await host.speak(open)).text).toMatch(/still starting.*Repeat this call/);
  expect(existsSync(join(shop.cwd, ".discuss/meetings"))).toBe(false);
  go();
  expect((await host.speak(open)).text).toContain("1 used");
});

test("a call cancelled while its seat starts is not in the way of another meeting, which ends that seat", async () => {
  const { shop, open, go, isRunning } = await slowSeat();
  const host = await shop.host();
  const esc = new AbortController();
  host.speak(open, { signal: esc.signal }).catch(() => {});
  await expect.poll(isRunning).toBe(true);
  esc.abort();
  await host.status();
  expect((await host.speak({ ...opening, topic: "Another" })).text).toContain("3 used");
  go();
  await expect.poll(isRunning).toBe(false);
});

test("a meeting closed by another server ends this one's stand-ins, and can be reopened here", async () => {
  const { shop, open, go, isRunning } = await slowSeat();
  go();
  const host = await shop.host();
  await host.speak(open);
  expect(isRunning()).toBe(true);
  await (await shop.host()).summarize({ ...closing, meeting: host.path });
  await expect.poll(isRunning).toBe(false);
  expect((await host.speak({ ...one("slow"), meeting: host.path, topic: "And then?" })).text).toContain("2 used");
});

test("a config that is broken in mid-turn loses no reply, and a bad number in it is named", async () => {
  const slow = gate();
  const shop = await project(() => slow.then(() => "Paid for."));
  const host = await shop.host();
  const call = host.speak({ ...opening, to: ["ui"] });
  await expect.poll(() => shop.model.requests.length).toBe(1);
  shop.box.write({ [CONFIG]: "{" });
  slow.open();
  expect((await call).text).toContain("Paid for.");
  shop.box.write({ [CONFIG]: '{"callSeconds": "2m"}' });
  expect((await host.status()).text).toContain("callSeconds must be a number");
});

test("after its log is deleted, the facilitator is told how a new meeting opens", async () => {
  const shop = await project();
  const host = await shop.host();
  await host.speak(opening);
  await shop.cli(["delete", host.path]);
  expect((await host.speak(opening)).text).toContain("needs another topic");
  expect((await host.speak({ ...opening, topic: "Once more" })).text).toContain("3 used, 3 left");
});
