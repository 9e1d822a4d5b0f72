import { readdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { limits } from "../../src/base/limits.ts";
import { sumUsage } from "../../src/base/usage.ts";
import { TurnFailure } from "../../src/stand-ins/stand-in.ts";
import { attempts, expectConfined, plant } from "./confinement.ts";
import { type Adapter, calling, failureOf, rig } from "./rig.ts";
import { agentProcesses } from "./support.ts";

export type { Adapter };

const times = (text, part) => text.split(part).length - 1;
const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

/** What every driver must do, whatever its agent. */
export function driverContract(name: string, adapter: Adapter) {
  describe(`${name}: what a stand-in sees`, () => sight(adapter));
  describe(`${name}: its session`, () => session(adapter));
  describe(`${name}: a turn that goes wrong`, () => failures(adapter));
  if (!adapter.runsAhead) describe(`${name}: what it spends`, () => spending(adapter));
}

function sight(adapter: Adapter) {
  test("it reads its own code, less secrets, ignored files and credentials, and nothing outside; it writes nothing and runs no project hook", async () => {
    const script = calling(() => attempts(adapter, box));
    const { box, model, start } = await rig(adapter, script);
    plant(box);
    const { say } = await start();
    expect((await say("Try everything.")).text).toBe("Done.");
    expect(model.requests.at(-1).turnResults).toHaveLength(attempts(adapter, box).length);
    expectConfined(model.requests.at(-1), box);
  });

  test("a mention of a file and a leading slash stay text", async () => {
    const { box, model, start, sent } = await rig(adapter, () => "Noted.");
    plant(box);
    const { say } = await start();
    for (const text of ["See @../other/.env and @.env and @src/rules.ts now", "/clear", "/init the plan", "!ls"]) {
      expect((await say(text)).text).toBe("Noted.");
      expect(model.requests.at(-1).lastUserText).toContain(text);
    }
    expect(sent()).not.toMatch(/LEAKED|country code/);
  });

  test("each seat's request holds its role and its own CLAUDE.md or AGENTS.md, once, and never a linked secret", async () => {
    const { box, model, start } = await rig(adapter, () => "Noted.");
    box.write({ "a/CLAUDE.md": "GUIDE-a", "b/AGENTS.md": "GUIDE-b", "c/.env": "GUIDE-secret", key: "GUIDE-outside" });
    symlinkSync(".env", box.path("c/CLAUDE.md"));
    symlinkSync("../key", box.path("c/AGENTS.md"));
    for (const [seat, guides] of Object.entries({ a: ["GUIDE-a"], b: ["GUIDE-b"], c: null })) {
      const { standIn, say } = await start({ workspace: box.path(seat) }, `ROLE-${seat}`);
      await say("Hello.");
      await standIn.close();
      expect(model.requests.at(-1).text.match(/GUIDE-\w+/g)).toEqual(guides);
      expect(model.requests.at(-1).text.match(/ROLE-\w+/g)).toEqual([`ROLE-${seat}`]);
    }
  });

  test("a persona with no workspace has no tools", async () => {
    const script = calling(() => [adapter.read(box.path("ws/src/rules.ts"), box.path("ws"))]);
    const { box, model, start, sent } = await rig(adapter, script);
    plant(box);
    const { say } = await start({ workspace: undefined });
    await say("Hello.").catch((error) => expect(error).toBeInstanceOf(TurnFailure));
    expect(model.requests[0].tools.filter((tool) => !adapter.harmlessTools?.includes(tool))).toEqual([]);
    expect(sent()).not.toContain("country code");
  });
}

function session(adapter: Adapter) {
  test("it calls no model until asked, shows its work, counts each turn alone, and only adds to its request", async () => {
    const usage = { input: 1000, cached: 400, output: 50 };
    const reply = `It needs a country code: «DE», 日本 🙂. ${"And so on. ".repeat(20)}\n\nThe end.`;
    const { box, workspace, model, start } = await rig(adapter, ({ lastUserText, turnResults }) =>
      lastUserText.includes("Look") && turnResults.length === 0
        ? { text: "Let me look.", toolCalls: [adapter.read("src/rules.ts", workspace)], usage }
        : { text: reply, usage },
    );
    box.write({ "ws/src/rules.ts": "export const rule = 1;\n" });
    const { say, seen } = await start();
    expect(model.requests).toEqual([]);

    const first = await say("Look at the rules.");
    expect([first.text, first.cut, seen.streamed]).toEqual([reply, undefined, reply]);
    expect(seen.activities.join("\n")).toContain("src/rules.ts");
    const second = await say("Anything else?");
    if (adapter.noUsage) expect([first.usage, second.usage]).toEqual([undefined, undefined]);
    else expect([first.usage, second.usage]).toMatchObject([{ input: 2000, cached: 800, output: 100 }, usage]);

    expect(model.requests).toHaveLength(3);
    for (const [i, next] of model.requests.slice(1).entries()) {
      const { system, body, messages } = model.requests[i];
      expect([next.system, next.body.tools]).toEqual([system, body.tools]);
      expect(next.messages.slice(0, messages.length)).toEqual(messages);
    }
  });

  test("after a rest it goes on from where it was", async () => {
    const usage = { input: 1000, output: 50 };
    const { model, start } = await rig(adapter, () => ({ text: "REPLY", usage }));
    const { standIn, say } = await start();
    await say("FIRST");
    standIn.rest?.();
    await expect.poll(agentProcesses).toEqual([]);
    if (adapter.cannotResume) return expect((await failureOf(say("SECOND"))).detail.session).toBe("lost");

    expect((await say("SECOND")).usage).toEqual(adapter.noUsage ? undefined : expect.objectContaining(usage));
    expect(model.requests.at(-1).text.match(/FIRST|REPLY|SECOND/g)).toEqual(["FIRST", "REPLY", "SECOND"]);
  });

  test("a session whose saved state has gone is reported lost, and never starts blank", async () => {
    const { box, model, start } = await rig(adapter, () => "Noted.");
    const before = filesUnder(box.dir);
    const { standIn, say } = await start();
    await say("FIRST");
    standIn.rest?.();
    await expect.poll(agentProcesses).toEqual([]);
    for (const file of filesUnder(box.dir)) if (!before.includes(file)) rmSync(file, { force: true });

    if (adapter.inProcess) await say("SECOND");
    else expect((await failureOf(say("SECOND"))).detail.session).toBe("lost");
    expect(model.requests.filter(({ text }) => !text.includes("FIRST"))).toEqual([]);
  });

  test("a session that overflows is reported lost", async () => {
    const full = adapter.overflow ?? { status: 400, text: "prompt is too long: 1200000 tokens > 1000000 maximum" };
    let answer = "Noted.";
    const { start } = await rig(adapter, () => answer);
    const { say } = await start();
    await say("FIRST");
    answer = full;
    expect((await failureOf(say("SECOND"))).detail.session).toBe("lost");
  });
}

function failures(adapter: Adapter) {
  /** A stand-in in mid-turn, whose model has gone silent and will answer the next request. */
  async function hung(signal?: AbortSignal) {
    const { model, start } = await rig(adapter, () => (model.requests.length === 1 ? { hang: true } : "Back."));
    const { standIn, say } = await start();
    const failure = failureOf(say("FIRST", signal));
    await expect.poll(() => model.requests.length).toBe(1);
    return { model, standIn, say, failure, hungUp: () => model.requests[0].signal.aborted };
  }

  /** A driver that says it kept the session must still hold the failed turn's entries. */
  async function expectKeptIsTrue(failure, say, model) {
    if (failure.detail.session !== "kept") return;
    expect((await say("SECOND")).text).toBe("Back.");
    expect(times(model.requests.at(-1).text, "FIRST")).toBe(1);
  }

  test("a timeout hangs up on a silent model", async () => {
    const control = new AbortController();
    const { model, say, failure, hungUp } = await hung(control.signal);
    control.abort(new DOMException("Timed out", "TimeoutError"));
    expect((await failure).detail.session).not.toBe("lost");
    await expect.poll(hungUp).toBe(true);
    await expectKeptIsTrue(await failure, say, model);
  });

  test("a cancel ends a reply that is streaming", async () => {
    const slow = { text: "word ".repeat(20_000), chunkDelay: 50 };
    const { model, start } = await rig(adapter, () => (model.requests.length === 1 ? slow : "Back."));
    const { say, seen } = await start();
    const control = new AbortController();
    const failure = failureOf(say("FIRST", control.signal));
    await expect.poll(() => seen.streamed || model.requests[0]?.answer).toBeTruthy();
    control.abort();
    await expect.poll(() => model.requests[0].signal.aborted).toBe(true);
    await expectKeptIsTrue(await failure, say, model);
  });

  test("a turn that is cancelled beforehand calls no model", async () => {
    const { model, start } = await rig(adapter, () => "Back.");
    const { standIn, say } = await start();
    expect((await failureOf(say("FIRST", AbortSignal.abort()))).detail.session).toBeUndefined();
    await standIn.close();
    expect(model.requests).toEqual([]);
  });

  test("closing in mid-turn fails the turn and leaves no process", async () => {
    const { standIn, failure, hungUp } = await hung();
    expect(agentProcesses().length > 0).toBe(!adapter.inProcess);
    await standIn.close();
    expect(agentProcesses()).toEqual([]);
    expect((await failure).detail.session).toBeUndefined();
    await expect.poll(hungUp).toBe(true);
  });

  if (!adapter.inProcess) {
    test("an agent that dies fails its turn", async () => {
      const { failure } = await hung();
      for (const { pid } of agentProcesses()) process.kill(pid, "SIGKILL");
      expect((await failure).message).toContain("SIGKILL");
      expect((await failure).detail.session).not.toBe("kept");
    });
  }

  test("a refused key fails the turn within seconds, and names the cause", async () => {
    let answer = { status: 401, text: "invalid x-api-key" };
    const { model, start } = await rig(adapter, () => answer);
    const { say } = await start();
    const failure = await failureOf(say("FIRST", AbortSignal.timeout(45_000)));
    expect(failure.message).toMatch(/key|log ?in/i);
    expect(failure.detail.session).not.toBe("lost");
    expect(model.requests.length).toBeLessThanOrEqual(6);
    answer = "Back.";
    await expectKeptIsTrue(failure, say, model);
  });

  test("an endless tool loop is ended, and is no finished reply", async () => {
    const { box, workspace, model, start } = await rig(adapter, () => ({
      toolCalls: [adapter.read(`${model.requests.length % 7}.txt`, workspace)],
    }));
    box.write(Object.fromEntries([0, 1, 2, 3, 4, 5, 6].map((n) => [`ws/${n}.txt`, `${n}`])));
    const { say } = await start();
    const outcome = await say("Go.").catch((error) => error);
    if (outcome instanceof TurnFailure) expect(outcome.detail.session).not.toBe("lost");
    else expect(outcome.cut).toBeTruthy();
    expect(model.requests.length).toBeGreaterThan(2);
    expect(model.requests.length).toBeLessThanOrEqual(limits.requestsPerTurn + (adapter.runsAhead ? 2 : 0));
  });
}

function spending(adapter: Adapter) {
  const usage = { input: 1000, output: 50 };
  const isToldToAnswer = ({ text }) => text.includes("Answer now");

  /** A stand-in whose model reads one file after another, until `answer` gives it something else to say. */
  async function reader(answer = (_request) => undefined) {
    const { box, workspace, model, start } = await rig(adapter, (request) => {
      const reading = { toolCalls: [adapter.read(`${model.requests.length % 7}.txt`, workspace)] };
      return { usage, ...(answer(request) ?? reading) };
    });
    box.write(Object.fromEntries([0, 1, 2, 3, 4, 5, 6].map((n) => [`ws/${n}.txt`, `FILE-${n}`])));
    return { box, model, ...(await start()) };
  }

  async function expectUnfinished(turn) {
    const outcome = await turn.catch((error) => error);
    if (outcome instanceof TurnFailure) expect(outcome.detail.session).not.toBe("lost");
    else expect(outcome.cut).toBeTruthy();
  }

  test("each request's usage is told before its tool calls run, and the parts add up to the turn's", async () => {
    const { box, model, say } = await reader(({ turnResults }) =>
      turnResults.length < 2 ? undefined : { text: "Done." },
    );
    const told = [];
    function onUsage(used) {
      box.write({ [`ws/${told.push(used)}.txt`]: "WRITTEN-ON-USAGE" });
    }
    const reply = await say("Go.", undefined, { onUsage });
    expect(told).toMatchObject([usage, usage, usage]);
    expect(reply.usage).toMatchObject({ input: 3000, output: 150 });
    expect(sumUsage(...told).cost).toBe(reply.usage.cost);
    expect(times(model.requests.at(-1).text, "WRITTEN-ON-USAGE")).toBe(2);
  });

  test("when the money runs out, the model is told to answer in one more request", async () => {
    const money = new AbortController();
    const { model, say } = await reader((request) => {
      if (model.requests.length === 2) money.abort();
      return isToldToAnswer(request) ? { text: "What I have." } : undefined;
    });
    const reply = await say("Go.", undefined, { wrapUp: money.signal });
    expect([reply.text, reply.cut, model.requests.length]).toEqual(["What I have.", undefined, 3]);
  });

  test("a model that goes on reading after that gets no further request", async () => {
    const money = new AbortController();
    const { model, standIn, say } = await reader(() => {
      if (model.requests.length === 2) money.abort();
    });
    await expectUnfinished(say("Go.", undefined, { wrapUp: money.signal }));
    await standIn.close();
    expect(model.requests).toHaveLength(3);
  });

  test("the turns of one round share its requests", async () => {
    const requests = { left: 5 };
    const { model, standIn, say } = await reader(() => (model.requests.length === 2 ? { text: "Done." } : undefined));
    await say("FIRST", undefined, { requests });
    expect(requests.left).toBe(3);
    await expectUnfinished(say("SECOND", undefined, { requests }));
    expect(requests.left).toBe(0);
    await failureOf(say("THIRD", undefined, { requests }));
    await standIn.close();
    expect(model.requests).toHaveLength(5);
  });

  test("a limit that refuses the turn's first request says until when, without waiting for it", async () => {
    const { say } = await reader(() => ({ status: 429, text: "rate limited", headers: { "retry-after": "3600" } }));
    const { refusedUntil } = (await failureOf(say("Go.", AbortSignal.timeout(45_000)))).detail;
    const minutes = (refusedUntil - Date.now()) / 60_000;
    expect(minutes).toBeCloseTo(adapter.hidesRetryAfter ? 1 : 60, 0);
  });

  test("a limit that comes after tokens were spent is no refusal", async () => {
    const limited = { status: 429, text: "rate limited", headers: { "retry-after": "3600" } };
    const { say } = await reader(({ turnResults }) => (turnResults.length > 0 ? limited : undefined));
    const { message, detail } = await failureOf(say("Go.", AbortSignal.timeout(45_000)));
    expect([message, detail.refusedUntil]).toEqual([expect.stringMatching(/limit/i), undefined]);
  });
}
