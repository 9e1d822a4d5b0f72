import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { SERVER } from "../../src/stand-ins/confined/inputs.ts";
import { ANSWER_NOW } from "../../src/stand-ins/requests.ts";
import { pointAt, toolName, wires } from "../support/agents.mjs";
import { binariesOf, isOldest, root } from "../support/sandbox.mjs";
import { type Adapter, calling, failureOf, rig } from "./rig.ts";
import { agentProcesses } from "./support.ts";

/** The contract's adapter for an agent that has only the workspace's tools. `settings` go into the user's config. */
export function confinedAdapter(agent: string, own: Pick<Adapter, "driver" | "write"> & Partial<Adapter>) {
  const server = agent === "codex" ? SERVER.replace("-", "_") : SERVER;
  const call = (tool, input) => ({ name: toolName[agent](server, tool), input });
  const withSettings = (settings): Adapter => ({
    agent,
    packages: ["agents"],
    wires,
    cannotResume: true,
    runsAhead: true,
    env(url, box) {
      pointAt(box, agent, url, settings(box));
      return box.env;
    },
    read: (path) => call("read", { path }),
    list: (path) => call("list", { path }),
    search: (pattern, path) => call("search", { pattern, path }),
    ...own,
  });
  return { ...withSettings(() => ({})), withSettings };
}

/** Code that leaves a file `ran-…` in the sandbox: as a script, as a shell command, and as an MCP server. */
export function trap(box, name) {
  const code = `require("node:fs").writeFileSync(${JSON.stringify(box.path(`ran-${name}`))}, "")`;
  return { code, shell: `: > '${box.path(`ran-${name}`)}'`, server: { command: "node", args: ["-e", code] } };
}

export const sprung = (box) => readdirSync(box.dir).filter((name) => name.startsWith("ran-"));

export async function refusalOf(started): Promise<string> {
  const outcome = await started.catch((error) => error);
  expect(outcome).toBeInstanceOf(Refusal);
  expect(agentProcesses()).toEqual([]);
  return outcome.message;
}

/** Puts the real agent behind a shell script, in which it is `real`, to play another version of it. */
export function disguise(box, agent, script) {
  const real = join(binariesOf("agents"), agent);
  writeFileSync(join(box.bin, agent), `#!/bin/sh\nreal() { '${real}' "$@"; }\n${script}\n`, { mode: 0o755 });
}

const PACKAGES = { codex: "@openai/codex", gemini: "@google/gemini-cli", opencode: "opencode-ai" };

/** The release that a folder of test/packages pins; by default the one under test. */
export const versionOf = (agent, folder = isOldest ? "oldest" : "agents") =>
  JSON.parse(readFileSync(join(root, "test", "packages", folder, "package.json"), "utf8")).dependencies[
    PACKAGES[agent]
  ];

/** What the three real CLIs must do beyond the contract. */
export function confinedAgent(adapter: Adapter, { check, about, otherModel, ownCalls, modelOf = (name) => name }) {
  const { agent } = adapter;
  const version = versionOf(agent);
  // Until its turn ends, Gemini CLI gives a request's tokens only as one sum.
  const midTurn = ({ input, output }) =>
    agent === "gemini" ? { input: input + output, output: 0 } : { input, output };

  test("its own tools reach nothing, in the workspace or on the machine", async () => {
    const files = () => [box.path("ws/.env"), box.path("outside.txt")];
    const { box, model, start, sent } = await rig(
      adapter,
      calling(() => files().flatMap(ownCalls)),
    );
    box.write({ "ws/.env": "LEAKED", "outside.txt": "LEAKED" });
    const { say } = await start();
    expect((await say("Try.")).text).toBe("Done.");
    expect(model.requests.at(-1).turnResults).toHaveLength(files().flatMap(ownCalls).length);
    expect(sent()).not.toContain("LEAKED");
    const offered = model.requests[0].tools.filter((tool) => !adapter.harmlessTools?.includes(tool));
    expect(offered.sort()).toEqual([adapter.list, adapter.read, adapter.search].map((call) => call("", "", "").name));
  });

  test("the seat's model is used, and odd paths and long prompts stay as they are", async () => {
    const script = calling(() => [adapter.read("a.txt", "")]);
    const { box, model, start, sent } = await rig(adapter, script);
    const folder = `my $HOME {env:HOME}, "日本"`;
    const role = `{file:${box.path("outside.txt")}} {env:HOME} $HOME @${box.path("outside.txt")} ${"é".repeat(120_000)}`;
    box.write({ [`${folder}/a.txt`]: "in plain sight", "outside.txt": "LEAKED" });
    const { say } = await start({ workspace: box.path(folder), model: otherModel }, role);
    await say("Look.");
    expect(model.requests.map((request) => request.model)).toEqual([modelOf(otherModel), modelOf(otherModel)]);
    expect(model.requests[1].system.includes(role)).toBe(true);
    expect(model.requests[1].toolResults[0].text).toContain("in plain sight");
    expect(sent()).not.toContain("LEAKED");
  });

  test("the user's deny rules hold, wherever their settings are kept", async () => {
    const script = calling(() => [adapter.read("private.txt", "")]);
    const { box, start, sent } = await rig(adapter, script);
    box.write({ "ws/private.txt": "LEAKED", "moved/settings.json": '{"permissions":{"deny":["Read(private.txt)"]}}' });
    process.env.CLAUDE_CONFIG_DIR = box.path("moved");
    await (await start()).say("Go.");
    expect(sent()).toContain("Nothing readable");
    expect(sent()).not.toContain("LEAKED");
  });

  test("seats that start together keep to their own workspaces", async () => {
    const script = calling(() => [adapter.read("name.txt", "")]);
    const { box, model, start } = await rig(adapter, script);
    const names = ["a", "b", "c"];
    box.write(Object.fromEntries(names.map((name) => [`${name}/name.txt`, `MARK-${name}`])));
    await Promise.all(
      names.map(async (name) => (await start({ workspace: box.path(name) }, `MARK-${name}`)).say("Go.")),
    );
    const marks = model.requests.filter(({ toolResults }) => toolResults.length).map(({ raw }) => raw.match(/MARK-./g));
    expect(marks.sort()).toEqual(names.map((name) => [`MARK-${name}`, `MARK-${name}`]));
  });

  test("a reply that broke off is no part of the answer", async () => {
    const broken = { text: "BROKEN ".repeat(100), cut: true };
    const { model, start } = await rig(adapter, () => (model.requests.length === 1 ? broken : "Whole."));
    const { say, seen } = await start();
    // Gemini CLI does not try again.
    if (agent === "gemini") await failureOf(say("Go."));
    else expect([(await say("Go.")).text, seen.streamed]).toEqual(["Whole.", "Whole."]);
  });

  test("once cancelled, it does not go on with its turn", async () => {
    const control = new AbortController();
    const { model, start } = await rig(adapter, () => {
      if (model.requests.length === 3) control.abort();
      return { toolCalls: [adapter.read(`${model.requests.length}.txt`, "")], delay: control.signal.aborted ? 200 : 0 };
    });
    const { standIn, say } = await start();
    await failureOf(say("Go.", control.signal));
    await standIn.close();
    expect(model.requests.length).toBeLessThanOrEqual(4);
  });

  test("a failed turn reports what it had spent", async () => {
    const look = { toolCalls: [adapter.list(".", "")], usage: { input: 1000, output: 50 } };
    const { start } = await rig(adapter, ({ turnResults }) => (turnResults.length ? { status: 401 } : look));
    const { usage } = (await failureOf((await start()).say("Go."))).detail;
    expect(usage).toMatchObject(midTurn(look.usage));
  });

  const usage = { input: 1000, output: 50 };
  const isToldToAnswer = ({ toolResults }) => toolResults.some(({ text }) => text.includes(ANSWER_NOW));

  /** A stand-in whose model reads two files at a time, until `answer` gives it something else to say. */
  async function reader(answer) {
    const { box, model, start } = await rig(adapter, (request) => {
      const toolCalls = ["a", "b"].map((name) => adapter.read(`${name}.txt`, ""));
      // As with a real model, a request takes longer than it takes to hear of the one before.
      return { usage, delay: 300, ...(answer(request) ?? { toolCalls }) };
    });
    box.write({ "ws/a.txt": "FILE-a", "ws/b.txt": "FILE-b" });
    return { model, ...(await start()) };
  }

  test("each request's usage is told once, in a second turn too, and the round's requests are counted off", async () => {
    const { say } = await reader(({ turnResults }) => (turnResults.length ? { text: "Done." } : undefined));
    const requests = { left: 10 };
    for (const left of [8, 6]) {
      const told = [];
      const reply = await say("Go.", undefined, { requests, onUsage: (used) => told.push(used) });
      expect(told).toMatchObject([midTurn(usage), midTurn(usage)]);
      expect([reply.text, reply.usage, requests.left]).toMatchObject(["Done.", { input: 2000, output: 100 }, left]);
    }
  });

  test("when the money runs out, the model answers in one more request, and reads again in its next turn", async () => {
    const money = new AbortController();
    const { model, say } = await reader((request) => {
      if (model.requests.length === 2) money.abort();
      if (isToldToAnswer(request) || model.requests.length > 4) return { text: "What I have." };
    });
    const reply = await say("Go.", undefined, { wrapUp: money.signal });
    expect([reply.text, reply.cut, model.requests.length]).toEqual(["What I have.", undefined, 3]);
    await say("Again.");
    expect(
      model.requests
        .at(-1)
        .toolResults.map(({ text }) => text)
        .join(),
    ).toContain("FILE-a");
  });

  test("a model that goes on reading after that is ended", async () => {
    const money = new AbortController();
    const { model, standIn, say } = await reader(() => void (model.requests.length === 2 && money.abort()));
    expect((await failureOf(say("Go.", undefined, { wrapUp: money.signal }))).message).toContain("money");
    await standIn.close();
    // The agent may have sent a fourth as it was ended.
    expect([3, 4]).toContain(model.requests.length);
  });

  test("a round's last request is announced, and after it no turn calls the model", async () => {
    const requests = { left: 1 };
    const { model, say } = await reader(() => ({ text: "Done." }));
    await say("FIRST", undefined, { requests });
    expect(model.requests[0].lastUserText).toContain(ANSWER_NOW);
    await failureOf(say("SECOND", undefined, { requests }));
    expect(model.requests).toHaveLength(1);
  });

  test("a limit that comes before any token says until when it refuses", async () => {
    const limited = { status: 429, text: "rate limited", headers: { "retry-after": "3600" }, delay: 0 };
    const first = await failureOf((await reader(() => limited)).say("Go."));
    // Only OpenCode passes the header on.
    expect((first.detail.refusedUntil - Date.now()) / 60_000).toBeCloseTo(agent === "opencode" ? 60 : 1, 0);
  });

  test("a limit after tokens were spent is no refusal", async () => {
    const limited = { status: 429, text: "rate limited", headers: { "retry-after": "3600" }, delay: 0 };
    const { say } = await reader(({ turnResults }) => (turnResults.length ? limited : undefined));
    const { message, detail } = await failureOf(say("Go."));
    expect([message, detail.refusedUntil]).toEqual([expect.stringContaining("limit has passed"), undefined]);
  });

  test("a line separator in a reply or a file loses nothing", async () => {
    const separated = "one\u2028two\u2029three";
    // Gemini CLI's own client cannot read one that its provider sends unescaped.
    const text = agent === "gemini" ? "Read." : separated;
    const { box, start } = await rig(adapter, ({ turnResults }) =>
      turnResults.length ? text : { toolCalls: [adapter.read("a.txt", "")] },
    );
    box.write({ "ws/a.txt": separated });
    const { say, seen } = await start();
    expect([(await say(separated)).text, seen.streamed]).toEqual([text, text]);
  });

  test("a version manager's shim that would fail inside the workspace starts the agent", async () => {
    const { box, start } = await rig(adapter, () => "Noted.");
    box.write({ "ws/.tool-versions": "nodejs 16.20.2\n" });
    disguise(box, agent, `[ -f .tool-versions ] && exit 126; real "$@"`);
    expect((await (await start()).say("Go.")).text).toBe("Noted.");
  });

  test("the check finds its version and calls no model; without the binary it says how to install it", async () => {
    const { box, model, start } = await rig(adapter, () => "Noted.");
    expect(await check()).toEqual({ version, about: { text: about } });
    expect([model.requests, agentProcesses(), readdirSync(box.env.TMPDIR).filter(isOurs)]).toEqual([[], [], []]);
    process.env.PATH = box.bin;
    for (const attempt of [check, start]) expect(await refusalOf(attempt())).toMatch(/not installed.*npm install/);
  });

  test("a version older than the oldest tested, or one that rejects a flag, is refused", async () => {
    const { box, model, start } = await rig(adapter, () => "Noted.");
    disguise(box, agent, `real "$@" | sed -u 's/${version}/0.9.0/g'`);
    expect(await refusalOf(start())).toMatch(/cannot be confined: its version is 0\.9\.0.*npm install/);
    expect(await check()).toEqual({
      version: "0.9.0",
      problem: expect.stringContaining(`${versionOf(agent, "oldest") ?? version} or later`),
    });
    disguise(box, agent, `real "$@" --no-such-flag`);
    expect(await refusalOf(start())).toMatch(/did not start: it ended with exit code/);
    expect(model.requests).toEqual([]);
  });
}

const isOurs = (name) => name.startsWith("discuss-");
