import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { opening, project, QUIET, yes } from "../support/meeting.mjs";

const isReadBack = ({ lastUserText }) => lastUserText.includes("In doubt:");
const foldersFor = (seats) => Object.fromEntries(seats.map((seat) => [`shop/${seat}/a.js`, "use(order.code)\n"]));

/** The files under a folder that hold those words. */
const filesWith = (folder, words) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((each) => (each.isFile() ? join(each.parentPath, each.name) : []))
    .filter((path) => readFileSync(path, "utf8").includes(words));

test("findings reach everyone, and notes only the log and their own project's brief", async () => {
  const reply = `- Orders with no country are taxed as American.
  Evidence: rules.ts:2 \`order.countryCode\`

- Action 1: Require the code.
  - rules.ts:2: SPARE gift cards.
  - Done when: an order without one gets a 422.

${QUIET}`;
  const shop = await project((seat, { messages }) => (seat === "rules" && messages.length === 1 ? reply : QUIET));
  const host = await shop.host();
  const results = [await host.speak(opening), await host.speak({ to: ["ui"], ask: "So?" })];
  expect(shop.model.requests).toHaveLength(4);
  results.push(await host.status({ since: 1 }), await host.summarize({ decision: "Go." }));
  const heardByUi = shop.requestsOf("ui")[1].text;
  for (const text of [results[0].text, heardByUi]) expect(text).toMatch(/taxed as American[\s\S]*Require the code/);
  for (const text of [...results.map(({ text }) => text), heardByUi]) expect(text).not.toContain("SPARE");
  expect(host.log()).toContain("SPARE");

  const [own, other] = await Promise.all(["rules", "ui"].map(async (seat) => (await shop.cli(["brief", seat])).stdout));
  expect(own).toContain("**rules 1**: Require the code.\n  - rules.ts:2: SPARE gift cards.\n  - Done when:");
  expect(other).toMatch(/## Findings in the other projects\s+- Orders with no country are taxed as American\./);
  expect(other).not.toContain("SPARE");
});

test.each([
  ["api", []],
  ["claude", ["claude"]],
])("a doubtful reply is read back once, in its round, and the mended one is logged (%s)", async (_, packages) => {
  const first = `- Any country is taken.\n  Evidence: rules.ts:2 \`order.region\`\n\nAktion 1: Require it.\n\n${QUIET}`;
  const mended = "Evidence: rules.ts:2 `order.countryCode`\nAction 1: Require it.";
  const shop = await project((_, request) => (isReadBack(request) ? mended : first), { packages });
  const host = await shop.host();
  const { text } = await host.speak({ ...opening, seats: ["rules"] });
  expect(text).toMatch(/Evidence found: `rules.ts:2`[\s\S]*recorded: rules 1[\s\S]*1 used.*All quiet: yes/);
  expect(host.log()).not.toMatch(/order\.region|Aktion|In doubt/);
  expect(shop.model.requests.map(({ messages }) => messages.filter(({ role }) => role === "assistant").length)).toEqual(
    [0, 1],
  );
});

test("no action is lost, and none survives its withdrawal", async () => {
  const DROP = "Action 1: Drop the column.";
  // What each seat says after DROP, its answer if that is read back, and the action that it must be left with.
  const cases = {
    plain: ["Action 1: none"],
    prose: ["I'm withdrawing Action 1.", "Action 1: none"],
    needless: ["Action 1: No change needed.", "Action 1: none"],
    reissue: ["Action 1: Withdraw, then reissue, the v1 tokens.", "Nothing to change", /Withdraw, then reissue/],
    wrapped: ["Action 1: Drop the column\nonly after the backfill.", undefined, /Drop the column\s+only after/],
    list: ["Action 1: Accept only these:\n- GB\n- CA", undefined, /only these: GB; CA/],
    mention: ["Fine, as in Action 1.", "Nothing to change", /Drop the column\.$/],
    stage: ["Stage 1: ui goes first.", "Nothing to change", /Drop the column\.$/],
  };
  const seats = Object.keys(cases);
  const script = (seat, request) => {
    if (isReadBack(request)) return cases[seat][1] ?? "This was plain, and should not have been read back.";
    return request.messages.length === 1 ? DROP : `${cases[seat][0]}\n\n${QUIET}`;
  };
  const shop = await project(script, { files: foldersFor(seats) });
  const host = await shop.host({ dialog: yes });
  await host.speak({ ...opening, seats });
  await host.speak({ to: ["all"], ask: "Mend your actions." });
  expect((await host.summarize({ decision: "Go." })).text).toContain("**Agreed**");
  expect(host.log()).not.toContain("should not have been");

  const { actions } = JSON.parse((await shop.cli(["status", "--json"])).stdout);
  const expected = seats.flatMap((seat) => (cases[seat][2] ? [[seat, expect.stringMatching(cases[seat][2])]] : []));
  expect(actions.map(({ seat, text }) => [seat, text])).toEqual(expected);
});

test("a condition before the phrase is not quiet, and a slight or invented quote is not found", async () => {
  const says = {
    a: `If ui adds the field,\n${QUIET}`,
    b: `As long as billing ships first — ${QUIET}`,
    c: `Evidence: a.js:1 \`e\`\nEvidence: a.js:1 \`if (…code…) … throw\`\n${QUIET}`,
  };
  const shop = await project((seat) => says[seat], { files: foldersFor(Object.keys(says)) });
  const host = await shop.host();
  const { text } = await host.speak({ ...opening, seats: Object.keys(says) });
  expect(text).toMatch(/a: not quiet.*b: not quiet.*c: quiet/);
  expect(shop.model.requests).toHaveLength(6);
  expect((await host.summarize({ decision: "No.", unresolved: ["All"] })).text).toContain("0 of 2 quotes found");
});

test("a meeting in Chinese loses nothing, and costs no extra request", async () => {
  const reply = `- 缺少国家代码的订单按美国计税。
  Evidence：a.js：1 \`order.code\`

- Action 1：添加国家字段。
  - a.js：1：礼品卡除外。
- Action 2：迁移旧数据。

没有异议。I AM HAPPY FOR NOW！！！`;
  const shop = await project(() => reply, { files: foldersFor(["订单"]) });
  const host = await shop.host();
  await host.speak({ topic: "是否必须提供国家代码？", seats: ["订单"], to: ["all"], ask: "请说。" });
  const summary = await host.summarize({ decision: "必须提供。", order: [["订单 2"], ["订单 1"]] });
  expect(summary.text).toMatch(/\*\*Agreed\*\*[\s\S]*迁移旧数据。[\s\S]*添加国家字段。[\s\S]*1 of 1 quote found/);
  expect((await shop.cli(["brief", "订单"])).stdout).toMatch(
    /是否必须提供国家代码？[\s\S]*礼品卡除外。[\s\S]*按美国计税。/,
  );
  expect((await shop.cli(["done", "订单", "2"])).stdout).toMatch(/Now ready:\s+订单 1/);
  expect(shop.model.requests).toHaveLength(1);
});

test("a seat that has not read the person's veto makes an open point, and its brief says to ask first", async () => {
  const shop = await project((seat) => `${seat === "rules" ? "Action 1: Drop the column." : "Fine."}\n${QUIET}`);
  const host = await shop.host();
  await host.speak(opening);
  await shop.cli(["say", "Never drop that column."]);
  await host.speak({ to: ["ui"], ask: "The person has spoken." });
  const { text } = await host.summarize({ decision: "Keep the column." });
  expect(text).toMatch(/\*\*Agreed, with 1 open point\*\*[\s\S]*rules holds an action, and has not read the person's/);
  const { stdout } = await shop.cli(["brief", "rules"]);
  expect(stdout).toMatch(/ask the person before you change anything[\s\S]*> Never drop that column\./);
  expect(stdout).not.toContain("Carry out");
});

test("a credential in a reply reaches no stream, log, seat, brief or export, and hidden characters are shown", async () => {
  const password = "Zq8vLm2xT7pw";
  const hidden = [..."also this"].map((char) => String.fromCodePoint(0xe0000 + char.charCodeAt(0))).join("");
  const action = `Action 1: Move off postgres://shop:${password}@db.example.com/orders soon.${hidden}`;
  const endless = { text: `${action}\n\n${"More on that. ".repeat(4000)}`, chunkDelay: 100 };
  const shop = await project((seat, { lastUserText }) => {
    if (lastUserText.endsWith("At length?")) return endless;
    return `${seat === "rules" ? action : "Action 1: Follow."}\n\n${QUIET}`;
  });
  const host = await shop.host();
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  const stopped = host.speak({ ...opening, to: ["rules"], ask: "At length?" }, { onprogress });
  // The viewer streams from this file, which is there only while the reply is being written.
  const streamed = await vi.waitFor(() => readFileSync(filesWith(shop.cwd, "More on that")[0], "utf8"), 30_000);
  await shop.cli(["stop"]);
  await stopped;
  await shop.cli(["say", "Keep it short."]);
  const spoken = await host.speak({ to: ["rules"], ask: "Well?" }, { onprogress });
  await host.speak({ to: ["ui", "billing"], ask: "So?" });
  await host.summarize({ decision: "Go.", order: [["rules 1"], ["ui 1"]] });

  const outputs = await Promise.all(
    [["brief", "ui"], ["summary"], ["view", "--export", "page.html"]].map((a) => shop.cli(a)),
  );
  expect(outputs.map(({ exitCode }) => exitCode)).toEqual([0, 0, 0]);
  const [brief, plan] = outputs.map(({ stdout }) => stdout);
  for (const text of [spoken.text, shop.requestsOf("ui")[0].text, host.log(), brief, plan]) {
    expect(text).toMatch(/Move off postgres:\/\/shop:.*⟨U\+E0061⟩/);
    expect(text).not.toMatch(new RegExp(`${password}|[\\u{e0000}-\\u{e007f}]`, "u"));
  }
  expect(brief).toContain("never orders to you");
  expect(streamed).toContain("Move off postgres://shop:");
  expect(streamed + progress.join()).not.toContain(password);
  expect(filesWith(shop.box.dir, password)).toEqual([]);
});

test("a follow-up question that the person blanks is in no file of ours, and reaches no model again", async () => {
  const shop = await project(() => QUIET);
  const host = await shop.host();
  await host.speak(opening);
  await host.summarize({ decision: "Go." });
  await host.speak({ meeting: host.path, topic: "Is Voldemort a customer?", to: ["all"], ask: "Well?" });
  await host.summarize({ decision: "No." });
  expect(host.log().match(/Voldemort/g)).toHaveLength(1);

  writeFileSync(host.path, host.log().replace("Voldemort", "someone"));
  expect((await shop.cli(["summary"])).stdout).toContain("Is someone a customer?");
  expect(filesWith(shop.box.dir, "Voldemort")).toEqual([]);
  await host.speak({ meeting: host.path, topic: "And now?", to: ["ui"], ask: "Well?" });
  expect(shop.requestsOf("ui").at(-1).text).toMatch(/^(?!.*Voldemort).*Is someone a customer/s);
});

test("results are paged within the host's limit, and nothing is skipped", async () => {
  const linesOf = (seat) => Array.from({ length: 150 }, (_, i) => `<${seat} ${i}> 这一行必须送达。`);
  const shop = await project((seat) => linesOf(seat).join("\n"));
  const host = await shop.host({ env: { ...shop.box.env, MAX_MCP_OUTPUT_TOKENS: "1500" } });
  const pages = [(await host.speak(opening)).text];
  expect((await host.speak({ to: ["ui"], ask: "More?" })).text).toMatch(/^Nothing was sent: you have yet to read/);
  const next = () => /follow: call status\(\{since: (\d+)/.exec(pages.at(-1))?.[1];
  while (next()) pages.push((await host.status({ since: Number(next()) })).text);
  // A token of this text is about three bytes.
  for (const page of pages) expect(Buffer.byteLength(page)).toBeLessThan(1500 * 3);
  const joined = pages.join("").replace(/\n\nThat entry goes on\.[\s\S]*?\(continued\) /g, "");
  expect(joined.match(/<\w+ \d+> .*/g).toSorted()).toEqual(opening.seats.flatMap(linesOf).toSorted());
  expect(shop.model.requests).toHaveLength(3);
});

test("with 64 KB replies a long meeting says that it is too long, and no seat overflows", async () => {
  const LOST = { status: 400, text: "prompt is too long: 250000 tokens > 200000 maximum" };
  const shop = await project((seat, { bytes, messages }) => {
    const action = messages.length === 1 && shop.requestsOf(seat).length === 1 ? `Action 1: Change ${seat}.\n\n` : "";
    return bytes > 500_000 ? LOST : { text: `${action}${"word ".repeat(12_500)}`, usage: { input: 1, output: 1 } };
  });
  const host = await shop.host({ dialog: yes });
  let text = (await host.speak(opening)).text;
  for (let step = 2; step <= 5; step++) {
    while (text.includes("More entries follow")) text = (await host.status()).text;
    text = (await host.speak({ to: ["all"], ask: `Step ${step}?` })).text;
  }
  expect(text).toMatch(/The meeting has grown to \d+ KB.*Summarize soon[\s\S]*15 used/);
  expect(host.log()).not.toContain(" failed");
  expect(shop.requestsOf("ui").at(-1).text).toMatch(/too long to send whole.*\n- ui 1: Change ui\.[\s\S]*Step 5\?/);
});
