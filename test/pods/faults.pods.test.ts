import { describe, expect, test } from "vitest";
import { conversationIn, listInbox, readInbox } from "../support/solid.mjs";
import { introduce, QUIET } from "./people.mjs";
import { askFrom, dropAs, spokenIn, useWorld } from "./world.ts";

const world = useWorld();
const opening = (...guests) => ({ topic: "Faults", seats: guests.map(({ name }) => name), to: ["all"], ask: "First." });

async function expectWholeCopies(host, ...users) {
  const whole = await spokenIn(host.path);
  for (const { pod } of users) expect(conversationIn(await readInbox(pod))).toEqual(whole);
}

/** Holds the next reply back until `release`. */
function holdReply() {
  const { script } = world;
  const held = { begun: false, release: undefined };
  const released = new Promise((resolve) => {
    held.release = resolve;
  });
  world.script = async (request) => {
    held.begun = true;
    await released;
    return script(request);
  };
  return held;
}

describe.each([
  ["jss", "css"],
  ["css", "jss"],
])("with the host on %s and the guest on %s", (near, far) => {
  test("pods that go down and come back lose nothing", { timeout: 240_000 }, async () => {
    const [ann, bo] = await world.users(`${near}:ann`, `${far}:bo`);
    await introduce(ann, bo);
    const guest = await bo.attend();
    const host = await ann.host();
    const answered = async () => (await host.status({ wait: true, since: 1 })).text;
    const held = holdReply();

    await world[far].stop();
    const progress = [];
    const asked = host.speak(opening(bo), { onprogress: ({ message }) => progress.push(message) });
    await expect.poll(() => progress.join()).toContain("waiting for a pod");
    await guest.prints("cannot be reached");
    await world[far].start();
    await expect.poll(() => held.begun, { timeout: 60_000 }).toBe(true);

    await world[near].stop();
    held.release();
    await guest.prints(`${new URL(world[near].url).origin} cannot be reached`);
    await world[near].start();
    await asked;
    await expect.poll(answered, { timeout: 90_000 }).toContain(`Reply 1 from ${bo.name}`);
    expect((await host.summarize({ decision: "Back." })).text).toContain("**Agreed**");
    expect(world.model.requests).toHaveLength(1);
    await expectWholeCopies(host, ann, bo);
  });

  test("a guest killed in mid-turn says so when it is back, and does not run that turn again", async () => {
    const [ann, bo] = await world.users(`${near}:ann`, `${far}:bo`);
    await introduce(ann, bo);
    const { script } = world;
    world.script = () => ({ hang: true });
    const guest = await bo.attend();
    const host = await ann.host();
    const asked = host.speak(opening(bo));
    await expect.poll(() => world.model.requests).toHaveLength(1);
    await guest.close("SIGKILL");

    world.script = script;
    await bo.attend();
    expect((await asked).text).toContain("its stand-in gave no reply");
    expect(world.model.requests).toHaveLength(1);
    expect((await host.speak({ to: ["all"], ask: "Second." })).text).toContain("Reply 2");
    expect(world.model.requests[1].text).toMatch(/First\.[\s\S]*Second\./);
    await host.summarize({ decision: "Done." });
    await expectWholeCopies(host, ann, bo);
  });
});

test("a reply that was paid for survives the guest's death, and the summary survives a pod that is down", async () => {
  const [ann, bo] = await world.users("jss:ann", "jss:bo");
  await introduce(ann, bo);
  const held = holdReply();
  const guest = await bo.attend();
  const host = await ann.host();
  const asked = host.speak(opening(bo));
  await expect.poll(() => held.begun).toBe(true);
  await world.jss.stop();
  held.release();
  await guest.prints("Reply 1");
  await guest.close("SIGKILL");
  await world.jss.start();
  await bo.attend();
  expect((await asked).text).toContain("Reply 1");
  expect(world.model.requests).toHaveLength(1);

  await world.jss.stop();
  expect((await host.summarize({ decision: "Late." })).text).toContain("discuss pod send");
  await host.close();
  await world.jss.start();
  expect((await ann.run(["pod", "send"])).all).toBe("All delivered.");
  await expectWholeCopies(host, ann, bo);
});

test("a reply that comes after its host has died goes into the log with the next one", async () => {
  const [ann, bo] = await world.users("css:ann", "jss:bo");
  await introduce(ann, bo);
  const held = holdReply();
  await bo.attend();
  const first = await ann.host();
  const lost = first.speak(opening(bo)).catch(() => {});
  await expect.poll(() => held.begun).toBe(true);
  process.kill(first.pid, "SIGKILL");
  await lost;
  held.release();
  await expect.poll(() => listInbox(ann.pod)).toHaveLength(1);

  const host = await ann.host();
  const { text } = await host.speak({ meeting: ann.logs()[0], to: ["all"], ask: "Second." });
  expect(text).toMatch(/Reply 1[\s\S]*Reply 2/);
  expect((await host.speak({ to: ["all"], ask: "Third." })).text).not.toMatch(/Reply [12]/);
  expect(world.model.requests).toHaveLength(3);
  expect(bo.log().match(/^First\.$/gm)).toHaveLength(1);
});

test("messages that come twice and out of order are read once, in order, and answered once", async () => {
  const [ann, bo] = await world.users("jss:ann", "css:bo");
  await introduce(ann, bo);
  const guest = await bo.attend();
  const entry = (position) =>
    askFrom(ann, bo, `Entry ${position}.`, { position, intent: position < 4 ? "tell" : "ask" });
  for (const position of [4, 3, 1, 4]) await dropAs(ann, bo, entry(position));
  await guest.prints("Entry 1.");
  expect(bo.log()).not.toContain("Entry 3.");
  for (const position of [2, 1, 2]) await dropAs(ann, bo, entry(position));

  await expect.poll(() => listInbox(ann.pod)).toHaveLength(1);
  expect(world.model.requests.map(({ text }) => text.match(/Entry \d/g).join())).toEqual([
    "Entry 1,Entry 2,Entry 3,Entry 4",
  ]);
});

test("wrong clocks, and entries too many for one message, leave every inbox in order", async () => {
  const [ann, bo, cy] = await world.users("css:ann", "css:bo", "jss:cy");
  await introduce(ann, bo);
  await introduce(ann, cy);
  await introduce(bo, cy);
  const clock = ({ box }, days) => {
    const shift = `const Real = Date, now = () => Real.now() + ${days} * 864e5;
      globalThis.Date = class extends Real { static now = now; constructor(...args) { super(...(args.length ? args : [now()])); } };`;
    box.write({ "clock.cjs": shift });
    return { NODE_OPTIONS: `--require ${box.path("clock.cjs")}` };
  };
  world.script = () => `${world.model.requests.length} ${"é ".repeat(20_000)}\n${QUIET}`;
  const slow = await bo.attend("persona.md", { env: clock(bo, -400) });
  await cy.attend("persona.md", { env: clock(cy, 400) });
  const host = await ann.host(clock(ann, 30));
  const speak = async (args) => {
    let { text } = await host.speak(args);
    while (text.includes("More entries follow")) ({ text } = await host.status());
  };
  await speak(opening(bo, cy));
  for (const { name } of [cy, cy, cy, cy, bo]) await speak({ to: [name], ask: "More." });
  expect((await host.summarize({ decision: "On time." })).text).toContain("**Agreed**");
  expect(world.model.requests).toHaveLength(7);
  await expectWholeCopies(host, ann, bo, cy);

  await slow.close();
  world.script = () => (world.model.requests.length < 10 ? `Chat ${world.model.requests.length}` : QUIET);
  const chat = bo.start(["attend", "persona.md", "--open", "Time", "--to", cy.name], { env: clock(bo, -400) });
  expect((await chat.exited).exitCode).toBe(0);
  const chatted = conversationIn((await readInbox(bo.pod)).filter(({ intent }) => intent === "chat"));
  expect(chatted.map(([, text]) => text)).toEqual(["Chat 8", "Chat 9", QUIET, QUIET]);
});
