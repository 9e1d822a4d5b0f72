import { expect, onTestFinished, test } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { agentOf, pointAt, wires } from "../support/agents.mjs";
import { startHost } from "../support/host.mjs";
import { QUIET } from "../support/meeting.mjs";
import { descendants, isRunning } from "../support/processes.mjs";
import { sandbox } from "../support/sandbox.mjs";

const seats = { claude: "Checkout", codex: "Rules", gemini: "Billing", opencode: "Shipping" };
const names = Object.values(seats);
const opening = { topic: "Require a country code", to: ["all"], ask: "What would you change?" };

/** A project with a seat file and a folder for each agent, and a host that has it open. */
async function mixed(script) {
  const box = sandbox({ packages: ["claude", "agents"] });
  const model = await startModel((request) => script(seats[agentOf[request.wire]], request), { wires });
  Object.assign(box.env, { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" });
  for (const [agent, name] of Object.entries(seats)) {
    if (agent !== "claude") pointAt(box, agent, model.url);
    box.write({
      [`shop/.discuss/seats/${name}.md`]: `---\nname: ${name}\nworkspace: ${name}\nagent: ${agent}\n---\n`,
      [`shop/${name}/main.ts`]: `export const only${name} = true;\n`,
    });
  }
  const host = await startHost({ cwd: box.path("shop"), env: box.env });
  onTestFinished(async () => {
    await host.close();
    await model.close().finally(box.remove);
  });
  return { box, model, host };
}

/** Every process below that one, the agents' own children included. */
const descendantsOf = (server: number) => descendants(server).map(({ pid }) => pid);

const stillRunning = (pids) => pids.filter(isRunning);

test("a Claude, a Codex, a Gemini and an OpenCode seat reach one summary", async () => {
  const { model, host } = await mixed((seat, { lastUserText, turnResults, tools }) => {
    if (lastUserText.includes("Any objection?")) return `None.\n${QUIET}`;
    if (turnResults.length === 0) {
      const name = tools.find((tool) => /read$/i.test(tool));
      return { toolCalls: [{ name, input: { path: "main.ts" } }] };
    }
    const [quote] = turnResults[0].text.match(/only\w+/);
    return `${seat} is ready.\n\nEvidence: main.ts:1 \`${quote}\`\nAction 1: Send the code from ${seat}.`;
  });
  async function round(args) {
    let result = await host.speak(args);
    while (/still speaking/i.test(result.text)) result = await host.status({ wait: true });
    expect(result.isError, result.text).toBe(false);
  }
  await round(opening);
  await round({ to: ["all"], ask: "Any objection?" });
  const processes = descendantsOf(host.pid);
  const summary = await host.summarize({ decision: "Every request carries a country code." });

  expect(summary.text).toMatch(/^\W*Agreed/m);
  expect(host.log().match(/Evidence found/g)).toHaveLength(4);
  for (const [agent, name] of Object.entries(seats)) {
    expect(summary.text).toContain(`Send the code from ${name}.`);
    const requests = model.requests.filter(({ wire }) => agentOf[wire] === agent);
    expect(requests).toHaveLength(3);
    expect(requests[1].text.match(/only[A-Z]\w+/g)).toEqual([`only${name}`]);
    const heard = names.filter((other) => requests[2].lastUserText.includes(`${other} is ready.`));
    expect(heard).toEqual(names.filter((other) => other !== name));
  }
  expect(processes.length).toBeGreaterThan(4);
  await expect.poll(() => stillRunning(processes)).toEqual([]);
});

test("each of the four joins late, has a doubtful reply read back, and keeps its session when another joins", async () => {
  const { box, model, host } = await mixed((seat, { lastUserText }) => {
    if (lastUserText.includes("In doubt:")) return `Evidence: main.ts:1 \`only${seat} = true\``;
    return lastUserText.includes("What would you change?")
      ? `Evidence: main.ts:1 \`nothing like this\`\n${QUIET}`
      : QUIET;
  });
  box.write({
    "shop/.discuss/seats/First.md": "---\nagent: api\n---\n",
    "shop/.discuss/seats/Last.md": "---\nagent: api\n---\n",
    "home/.config/discuss/config.json": '{"callSeconds": 100}',
  });
  await host.speak({ ...opening, seats: ["First"], ask: "Any objection?" });
  const { text } = await host.speak({ seats: names, to: names, ask: "What would you change?" });
  expect(text.match(/Evidence found/g), text).toHaveLength(4);
  await host.speak({ seats: ["Last"], to: names, ask: "Any objection?" });

  for (const [agent, name] of Object.entries(seats)) {
    const [first, readBack, last, ...more] = model.requests.filter(({ text }) => text.includes(`You are ${name},`));
    expect(first.lastUserText, agent).toMatch(/Any objection\?[\s\S]*joined the meeting/);
    expect(readBack.lastUserText, agent).toContain("was not found there");
    expect([last.system, more], agent).toEqual([first.system, []]);
    expect(last.lastUserText, agent).toMatch(/^(?![\s\S]*What would you change)[\s\S]*Last joined the meeting/);
  }
});

test("none of the four outlives a server that is killed in mid-turn", async () => {
  const { model, host } = await mixed(() => ({ hang: true }));
  host.speak(opening).catch(() => {});
  await expect.poll(() => model.requests.length, { timeout: 90_000 }).toBe(4);
  const processes = descendantsOf(host.pid);
  expect(processes.length).toBeGreaterThan(4);
  process.kill(host.pid, "SIGKILL");
  await expect.poll(() => stillRunning(processes)).toEqual([]);
});
