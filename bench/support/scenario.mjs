// What every contender is given: the same workspaces, question, asks and replies.
import { randomUUID } from "node:crypto";
import { mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { execaSync } from "execa";
import { startModel } from "../../scripted-model/server.mjs";
import { startHost } from "../../test/support/host.mjs";
import { sandbox } from "../../test/support/sandbox.mjs";

export const TOPIC = "Should every order carry a country code?";
export const askOf = (turn) => `Question ${turn + 1}: what would this break on your side, and what do you propose?`;

export const sourceLine = (i) => `export const rule${i} = (order) => order.total > ${i} && order.countryCode;`;
export const source = (lines) => Array.from({ length: lines }, (_, i) => `${sourceLine(i + 1)}\n`).join("");

/** A reply as the stand-in's prompt asks for one: prose, a quote to check and an action. */
export function replyOf(turn, bytes = 1024) {
  const line = (turn % 20) + 1;
  const end = `\n\nEvidence: src/rules.ts:${line} \`order.total > ${line}\`\nAction 1: Check the code in rule ${line}.`;
  const sentence = `On question ${turn + 1}, the rules read the country from the order before any tax is worked out. `;
  return `${sentence.repeat(Math.ceil(bytes / sentence.length)).slice(0, bytes - end.length - 1)}.${end}`;
}

export const seatOf = (request) => /You are (\S+), the stand-in/.exec(request.system)?.[1];

const turnOf = ({ lastUserText }) => Number([...lastUserText.matchAll(/Question (\d+):/g)].at(-1)?.[1] ?? 1) - 1;

/** acpx's adapter asks for a session's title after each turn, until it has one that no other session has. */
const title = () => JSON.stringify({ title: `Country code ${randomUUID().slice(0, 8)}` });

export const instant = (request) => (seatOf(request) ? replyOf(turnOf(request)) : title());

/** Reads a file and then replies, at the given pace. It throws if the contender could not read the file. */
export const reading = (box, pace) => (request) => {
  if (!seatOf(request)) return title();
  if (request.toolResults.length > 0) {
    const failed = request.toolResults.find(({ text }) => !text.includes(sourceLine(1)));
    if (failed) throw new Error(`A tool call failed: ${failed.text}`);
    return { text: instant(request), ...pace };
  }
  // Claude Code answers a second read of one file with a pointer to the first.
  const path = box.path("shop", seatOf(request), "src", `part${turnOf(request) % 9}.ts`);
  const call = request.tools.includes("Read")
    ? { name: "Read", input: { file_path: path } }
    : { name: "read", input: { path } };
  return { toolCalls: [call], ...pace };
};

/** About two seconds a turn, which is quicker than a real model and so harder on us. */
export const DELAYED = { delay: 450, chunkDelay: 40 };

export function commitAll(box, folder) {
  const identity = ["-c", "user.name=bench", "-c", "user.email=bench@localhost", "-c", "gc.auto=0"];
  for (const args of [
    ["init", "-qb", "main"],
    ["add", "."],
    ["commit", "-qm", "Start"],
  ]) {
    execaSync("git", [...identity, ...args], { cwd: box.path(folder), env: box.env, extendEnv: false });
  }
}

/**
 * Runs `work` in a sandbox with a git repository under shop/ for each seat, and a scripted model that answers with
 * `stage.script`. Clears both away afterwards.
 */
export async function onStage(seats, work) {
  const stage = { seats, script: instant };
  const model = await startModel((request) => stage.script(request));
  const env = { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy", BROWSER: "none" };
  const box = sandbox({ packages: ["claude"], env });
  try {
    for (const seat of seats) {
      const names = ["rules", ...Array.from({ length: 9 }, (_, i) => `part${i}`)];
      box.write(Object.fromEntries(names.map((name) => [`shop/${seat}/src/${name}.ts`, source(20)])));
      commitAll(box, `shop/${seat}`);
    }
    return await work(Object.assign(stage, { box, model }));
  } finally {
    box.remove();
    await model.close();
  }
}

/** Our server, up and listed as in a host whose person approves everything. A refusal throws. */
export async function startServer({ box }, driver, options) {
  const host = await startHost({
    cwd: box.path("shop"),
    // With no agent on PATH, seats use the API.
    env: driver === "api" ? { ...box.env, PATH: box.bin } : box.env,
    name: driver === "api" ? "bench" : "claude-code",
    roots: [box.path("shop")],
    dialog: () => ({ action: "accept", content: {} }),
    ...options,
  });
  await host.client.listTools();
  const verb = (name) => async (args) => {
    const { text, isError } = await host[name](args, { onprogress: () => {} });
    if (isError || / failed: /.test(text)) throw new Error(text);
    return text;
  };
  const [speak, status, summarize] = ["speak", "status", "summarize"].map(verb);
  return { pid: host.pid, close: host.close, path: () => host.path, speak, status, summarize };
}

/** A server in `project` whose `claude` does no work, and always gives that reply. */
export function startIdleServer(stage, project, reply) {
  const { box } = stage;
  const folder = mkdtempSync(box.path("tmp", "agent-"));
  symlinkSync(fileURLToPath(new URL("idle-agent.mjs", import.meta.url)), join(folder, "claude"));
  writeFileSync(join(folder, "reply"), reply);
  const env = { ...box.env, PATH: [folder, box.bin].join(delimiter), BENCH_REPLY: join(folder, "reply") };
  return startServer(stage, "claude", { cwd: box.path(project), env });
}
