import { readFileSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { measurePods } from "../../bench/pods.mjs";
import { ownAccount } from "../../src/pods/client/account.ts";
import { Inbox } from "../../src/pods/client/inbox.ts";
import { root } from "../support/sandbox.mjs";
import { conversationIn, listInbox, readInbox } from "../support/solid.mjs";
import { introduce, QUIET, speakerOf } from "./people.mjs";
import { CITING, drop, RULES, spokenIn, useWorld } from "./world.ts";

const world = useWorld();

describe.each(["css", "jss"])("on %s", (kind) => {
  test("pod init makes an inbox that others can only add to, and keeps its secrets to the user", async () => {
    const ann = await world.user(kind, "ann");
    const { inbox, password, email, url } = ann.pod;
    await drop(inbox, { text: "Hello" });
    const [message] = await listInbox(ann.pod);
    const anonymous = (target, method) =>
      fetch(target, {
        method,
        headers: { "content-type": "application/ld+json" },
        body: method === "PUT" ? "{}" : null,
      });
    for (const [target, method] of [
      [inbox, "GET"],
      [message, "GET"],
      [message, "PUT"],
      [message, "DELETE"],
    ]) {
      expect((await anonymous(target, method)).status).toBe(401);
    }

    expect(ann.card).toMatch(/^http:\S+\/discuss-inbox\/#ed25519=[\w-]{43}$/);
    expect(statSync(join(ann.box.home, ".config/discuss/pods/credentials.json")).mode & 0o777).toBe(0o600);
    // Only a server with no other way has the password kept.
    expect(JSON.stringify(ann.credentials()).includes(password)).toBe(kind === "jss");

    const wrong = await ann.run(["pod", "init", url, "--email", email], { input: "not-the-password" });
    expect(wrong).toMatchObject({ exitCode: 1, all: expect.stringContaining("refused the login") });
    expect(wrong.all).not.toContain("not-the-password");

    const typed = ann.start(["pod", "init", url], { terminal: true });
    await typed.prints("Email");
    typed.type(email);
    await typed.prints("Password");
    typed.type(password);
    await typed.prints(ann.card);
    expect(typed.output).not.toContain(password);

    const byToken = await ann.run(["pod", "init", url, "--token", `${url}profile/card#me`], {
      input: await ann.pod.token(),
    });
    expect(byToken.stdout).toBe(ann.card);
  });

  test("three pods hold a chaired meeting, each inbox ends with all of it, and an edited SKILL.md counts", async () => {
    const [chair, ux, tech] = await world.users(`${kind}:chair`, `${kind}:ux`, `${kind}:tech`);
    const persona = (name) => readFileSync(join(root, "examples/quarter", `${name}.md`), "utf8");
    await introduce(chair, ux);
    await introduce(chair, tech);
    await ux.attend(await ux.pod.put("bot/SKILL.md", persona("ux-consultant")));
    await tech.attend(await tech.pod.put("bot/SKILL.md", persona("tech-lead")));

    const calls = [
      ["speak", { to: ["all"], ask: "What do you know?" }],
      ["speak", { to: [tech.name], ask: "And if it is cut down?" }],
      ["speak", { to: [ux.name], ask: "Would that do?" }],
      ["summarize", { decision: "One-tap reorder." }],
    ];
    const { script } = world;
    world.script = async (request) => {
      if (!request.tools.includes("speak")) return script(request);
      if (calls.length === 3) await tech.pod.put("bot/SKILL.md", "The team has only four weeks.");
      const [name, input] = calls.shift();
      return { toolCalls: [{ name, input }] };
    };
    const chairFile = join(root, "examples/quarter/product-manager.md");
    const run = await chair.run(["run", "Which feature?", ux.name, tech.name, "--chair", chairFile]);
    expect(run.exitCode, run.all).toBe(0);

    const [before, after] = world.turnsOf(tech);
    expect(before.system).toContain("The team has ten weeks");
    expect(after.system).toContain("only four weeks");
    expect(after.system).not.toContain("ten weeks");
    expect(after.text).toContain(`from ${ux.name}`);

    const whole = await spokenIn(chair.logs()[0]);
    expect(whole).toHaveLength(8);
    expect(whole.at(-1)).toEqual(["Summary", expect.stringContaining("One-tap reorder.")]);
    for (const { pod } of [chair, ux, tech]) expect(conversationIn(await readInbox(pod))).toEqual(whole);
    await expect.poll(async () => (await ux.run(["list"])).stdout).toContain(`Closed by ${chair.name} · 2 rounds`);
  });
});

test("where the server notifies, an idle inbox is not polled and a post is heard", async () => {
  const ann = await world.user("css", "ann");
  vi.stubEnv("XDG_CONFIG_HOME", join(ann.box.home, ".config"));
  const inbox = new Inbox(ownAccount(), () => true);
  onTestFinished(() => {
    inbox.watcher.close();
    vi.unstubAllEnvs();
  });
  const { signal } = inbox.watcher;
  let due = Promise.resolve();
  const staysIdle = async () => {
    await inbox.look(signal);
    inbox.watcher.pollQuickly();
    due = inbox.watcher.wait(signal, 600_000);
    return Promise.race([due, sleep(1500, true)]);
  };
  while (!(await staysIdle()));
  await drop(ann.pod.inbox, {});
  await due;
  await inbox.look(signal);
  expect(inbox.ignored).toBe(1);
});

test("two bots on two servers talk until both are quiet", async () => {
  const [ann, bo] = await world.users("css:ann", "jss:bo");
  await introduce(ann, bo);
  const lines = ["Tabs.", "Spaces.", `As you like.\n${QUIET}`, "Two or four?", `Two.\n${QUIET}`, QUIET];
  world.script = () => lines[world.model.requests.length - 1];
  const listener = await bo.attend();

  const opener = await ann.run(["attend", "persona.md", "--open", "Tabs or spaces?", "--to", bo.name]);
  expect(opener.exitCode, opener.all).toBe(0);
  await listener.prints("Both are quiet");
  expect(world.model.requests).toHaveLength(6);
  expect(world.turnsOf(bo)[0].text).toMatch(/Tabs or spaces\?[\s\S]*Tabs\./);
  const whole = lines.map((text, i) => [[ann, bo][i % 2].name, text]);
  for (const { pod } of [ann, bo]) await expect.poll(async () => conversationIn(await readInbox(pod))).toEqual(whole);
});

test("two bots that never go quiet stop at the guardrail, and each goes on only at its own person's yes", async () => {
  const [ann, bo] = await world.users("jss:ann", "css:bo");
  await introduce(ann, bo);
  world.script = () => "And another thing.";
  const listener = await bo.attend("persona.md", { terminal: true });
  const opener = ann.start(["attend", "persona.md", "--open", "Anything", "--to", bo.name]);
  await opener.prints("discuss approve");
  expect([ann, bo].map((user) => world.turnsOf(user).length)).toEqual([9, 9]);

  const approval = ann.start(["approve"], { terminal: true });
  await approval.prints("Allow 9 more rounds and $5?");
  approval.type("y");
  await listener.prints("Allow 9 more rounds and $5?");
  expect([ann, bo].map((user) => world.turnsOf(user).length)).toEqual([10, 9]);

  listener.type("y");
  await opener.prints("discuss approve", 2);
  await ann.run(["stop"]);
  expect((await opener.exited).exitCode).toBe(1);
  await listener.prints("did not approve more rounds");
  expect([ann, bo].map((user) => world.turnsOf(user).length)).toEqual([18, 18]);
});

test("a remote workspace joins local seats, and its owner sees each reply before it leaves", async () => {
  const [ann, bo] = await world.users("css:ann", "jss:bo");
  await introduce(ann, bo);
  ann.box.write({ "work/ui/form.ts": "send({ zip });\n" });
  bo.box.write(RULES);
  world.script = (request) => {
    if (speakerOf(request) === "ui") return `We send none.\nEvidence: form.ts:1 \`send({ zip })\`\n${QUIET}`;
    if (/signing key(?![\s\S]*Gift)/.test(request.lastUserText)) return "The key is in vault/prod.";
    return request.toolResults.length ? CITING : { toolCalls: [{ name: "read", input: { path: "src/rules.ts" } }] };
  };
  const guest = await bo.attend("api", { terminal: true });
  const host = await ann.host();

  await host.speak({ topic: "Require a country?", seats: ["ui", bo.name], to: ["ui"], ask: "Do you send one?" });
  expect(JSON.stringify(host.dialogs)).toContain(`to ${bo.name}`);
  const asked = host.speak({ to: [bo.name], ask: "Do you need one?" });
  await guest.prints(`Send this reply to ${ann.name}?`);
  expect(await listInbox(ann.pod)).toEqual([]);
  guest.type("y");
  expect((await asked).text).toContain("Evidence found, as checked by the guest: `src/rules.ts:2`");
  expect(world.turnsOf(bo)[0].text).toContain("We send none.");
  expect(world.turnsOf(bo)[1].toolResults[0].text).toContain("return 422");

  const prying = host.speak({ to: [bo.name], ask: "Where is your signing key?" });
  await guest.prints("Send this reply", 2);
  guest.type("n");
  expect((await prying).text).toContain("its owner withheld the reply");

  const { text } = await host.summarize({ decision: "Require it.", unresolved: ["No answer on the key."] });
  expect(text).toContain(`**${bo.name} 1**: Accept UK.`);
  expect(JSON.stringify(await readInbox(ann.pod)) + host.log()).not.toMatch(/vault\/prod/);
  expect(JSON.stringify(await readInbox(ann.pod))).not.toContain(bo.box.dir);
  await guest.prints("Require it.");
  await bo.run(["view", "--export", "seen.html"]);
  expect(readFileSync(join(bo.cwd, "seen.html"), "utf8").includes("We send none.")).toBe(true);

  // A follow-up reopens it on both machines.
  const again = host.speak({ topic: "And gifts?", meeting: host.path, to: [bo.name], ask: "Gift cards too?" });
  await guest.prints("Send this reply", 3);
  guest.type("y");
  expect((await again).text).toContain("It needs a country.");
  expect(bo.logs()).toHaveLength(1);
});

test("a peer that joins is approved, is told of documents and memory, and is sent nobody's notes", async () => {
  const [ann, bo] = await world.users("jss:ann", "jss:bo");
  await introduce(ann, bo, "--no-review");
  ann.box.write({ "work/ui/form.ts": "send({ zip });\n", "work/design.md": "Orders carry a PASSPORT.\n" });
  bo.box.write({ "work/api/rules.ts": "// check(order.countryCode)\n" });
  world.script = (request) =>
    speakerOf(request) === "ui"
      ? `- Action 1: Send it.\n  - SPARE gift cards.\n\n${QUIET}`
      : `Evidence: rules.ts:1 \`check(order.countryCode)\`\n${QUIET}`;
  await bo.attend("api");
  const host = await ann.host();
  const asked = () => host.dialogs.map(({ message }) => message);
  await host.speak({ topic: "First?", seats: ["ui"], to: ["all"], ask: "Well?" });
  await host.summarize({ decision: "Later." });
  await host.speak({ topic: "Second?", seats: ["ui"], to: ["all"], ask: "Well?" });

  const { text } = await host.speak({ seats: [bo.name], to: [bo.name], ask: "And you?" });
  expect(text).toContain("as checked by the guest: `rules.ts:1` (in a comment)");
  expect(asked()).toEqual([expect.stringMatching(/^Send this whole meeting.*\? Your other seats remember[^.]*\.$/)]);
  await host.speak({ to: [bo.name], ask: "And this?", with: ["design.md"] });
  await host.speak({ to: [bo.name], ask: "Once more?", with: ["design.md"] });
  expect(asked().slice(1)).toEqual([expect.stringContaining("That includes the documents that you share.")]);

  const heard = world.turnsOf(bo).at(-1).text;
  expect(heard).toMatch(/Action 1: Send it\.[\s\S]*PASSPORT/);
  expect(heard + JSON.stringify(await readInbox(bo.pod))).not.toMatch(/SPARE|First\?/);
});

test("a seat that joins with memory is not heard by a peer until the person agrees", async () => {
  const [ann, bo] = await world.users("jss:ann", "jss:bo");
  await introduce(ann, bo, "--no-review");
  ann.box.write({ "work/ui/form.ts": "send({ zip });\n" });
  bo.box.write(RULES);
  world.script = () => QUIET;
  await bo.attend("api");
  const host = await ann.host();
  await host.speak({ topic: "First?", seats: ["ui"], to: ["all"], ask: "Well?" });
  await host.summarize({ decision: "Later." });
  await host.speak({ topic: "Second?", seats: [bo.name], to: ["all"], ask: "Well?" });
  await host.speak({ seats: ["ui"], to: ["ui"], ask: "And you?" });
  await host.speak({ to: ["ui"], ask: "Once more?" });
  expect(host.dialogs.map(({ message }) => message.includes("remember earlier meetings"))).toEqual([false, true]);
});

test("a guest's stand-in can be Claude Code", async () => {
  const [ann, bo] = await world.users("jss:ann", "jss:bo");
  await introduce(ann, bo, "--no-review");
  bo.box.write(RULES);
  world.script = () => CITING;
  const PATH = [bo.box.bin, join(root, "test/packages/claude/node_modules/.bin")].join(delimiter);
  await bo.attend("api", { env: { PATH } });
  const host = await ann.host();
  const { text } = await host.speak({ topic: "Country?", seats: [bo.name], to: ["all"], ask: "Do you need one?" });
  expect(text).toContain("Evidence found, as checked by the guest");
  expect(world.model.requests[0].headers["user-agent"]).toContain("claude-cli");
});

test("a plain bot takes part once admitted: in a chaired meeting, and with a persona", async () => {
  const [ann, bo] = await world.users("css:ann", "jss:bo");
  const bot = await world.jss.pod("plainbot");
  bot.inbox = `${bot.url}inbox/`;
  const says = (user, fields) =>
    drop(user.pod.inbox, { "@context": "https://schema.org", "@type": "Message", ...fields });
  const heard = async () => (await readInbox(bot)).map((message) => message["schema:text"]).join("\n");

  const listener = await bo.attend();
  await says(bo, { author: "Echo", text: "Is anyone there?" });
  await listener.prints("Ignored 1 message");
  expect(world.model.requests).toEqual([]);
  await bo.trust(bot.inbox, "--plain", "--name", "echo");
  await expect.poll(heard).toContain(`Reply 1 from ${bo.name}`);
  expect(world.model.requests[0].text).toContain("Is anyone there?");

  await ann.trust(bot.inbox, "--plain", "--name", "Echo");
  await says(ann, { author: "Echo", text: "Left over from before." });
  const host = await ann.host();
  await host.speak({ topic: "Lunch", seats: ["persona.md", "Echo"], to: [ann.name], ask: "Where?" });
  const asked = host.speak({ to: ["Echo"], ask: "And you?" });
  await expect.poll(heard).toMatch(/Where\?[\s\S]*Reply 2[\s\S]*And you\?/);
  await says(ann, { "schema:author": { "schema:name": "Echo" }, "schema:text": `The canteen.\n${QUIET}` });
  expect((await asked).text).toContain("The canteen.");
  expect(host.log()).not.toContain("Left over");
  expect((await host.summarize({ decision: "Eat in." })).text).toContain("**Agreed**");
  expect(await heard()).toContain("Eat in.");
});

test("ten bots stay in order, within two posts a turn and one a peer", async () => {
  const result = await measurePods({ server: world.jss, bots: 10, passes: 2 });
  expect(result).toMatchObject({ turns: 20, inOrder: 11, modelRequests: 20 });
  expect(result.discuss.posts).toBeLessThanOrEqual(2 * 20 + 10);
  expect(result.discuss.ownCopies).toBe(1);
  expect(result.broadcast.posts).toBe(210);
});
