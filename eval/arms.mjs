// The ways to get a plan. Each gives { plan, steps, usage }, or throws.
import { copyFileSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { execa } from "execa";
import { root } from "../scripts/packages.mjs";
import { Conversation, parseEntries, parseHeader } from "../scripts/product.mjs";
import { planOf, serialSteps } from "./plan.mjs";

const BINARY = join(root, "dist", "discuss.mjs");
const PERSON = "I have nothing to add and I trust your judgement: take the option that you recommend.";
/** As many as a stand-in has in five turns, since this agent reads every repository in one. */
const SINGLE_AGENT_REQUESTS = 200;

const prompt = (name) => readFileSync(join(root, "eval", "prompts", `${name}.md`), "utf8").trim();

/** An empty home keeps the user's settings, and the memory of earlier meetings, out of the result. */
function environmentIn(home) {
  const kept = Object.entries(process.env).filter(([name]) => !/^(XDG_|CLAUDE_|DISCUSS_)/.test(name));
  return { ...Object.fromEntries(kept), HOME: home, USERPROFILE: home };
}

async function meeting({ question, seats }, { work, home, out, model, rounds, signal }) {
  const flags = ["--json", "--agent=api", `--rounds=${rounds}`, `--answer=${PERSON}`];
  if (model) flags.push(`--model=${model}`);
  const folders = seats.map(({ name }) => join(work, name));
  const inHome = { cwd: home, env: environmentIn(home), extendEnv: false, stdin: "ignore" };
  const { stdout } = await execa(process.execPath, [BINARY, "run", ...flags, "--", question, ...folders], {
    ...inHome,
    stderr: { file: `${out}.chat.txt` },
    cancelSignal: signal,
    reject: false,
  });
  if (!stdout) throw new Error(`The meeting gave no result. See ${out}.chat.txt.`);

  const result = JSON.parse(stdout);
  if (result.log) copyFileSync(result.log, `${out}.log.md`);
  if (result.error || !result.summary) throw new Error(result.error ?? `The meeting ended as "${result.status}".`);
  const log = readFileSync(result.log, "utf8");
  const { entries } = parseEntries(log.slice(parseHeader(log, result.log).end));
  const printed = await execa(process.execPath, [BINARY, "summary", result.log], inHome);
  return { plan: planOf(printed.stdout), steps: serialSteps(entries), usage: result.usage, status: result.status };
}

/** The tools of an MCP server, in the form that a Conversation takes. */
async function toolsOf(client) {
  const { tools } = await client.listTools();
  return tools.map(({ name, description, inputSchema }) => ({
    name,
    description,
    schema: inputSchema,
    async run(input, { signal }) {
      const { content, isError } = await client.callTool({ name, arguments: input }, undefined, { signal });
      if (isError) throw new Error(content[0].text);
      return content[0].text;
    },
  }));
}

function describeWorkspace(seats, work) {
  const names = seats.map(({ name }) => name);
  const guides = names
    .flatMap((name) => [`${name}/CLAUDE.md`, `${name}/AGENTS.md`])
    .filter((path) => existsSync(join(work, path)));
  const repositories = `Repositories: ${names.join(", ")}.`;
  return guides.length ? `${repositories} Instructions: ${guides.join(", ")}.` : repositories;
}

/** One agent with every repository open, and the same file tools as a stand-in. */
async function singleAgent(prompts, { question, seats }, { work, home, model, signal }) {
  const client = new Client({ name: "eval", version: "1" });
  const server = { command: process.execPath, args: [BINARY, "workspace", work], cwd: home, env: environmentIn(home) };
  await client.connect(new StdioClientTransport(server));
  try {
    const system = [...prompts.map(prompt), describeWorkspace(seats, work)].join(" ");
    const conversation = new Conversation({ system, tools: await toolsOf(client), context: {}, model });
    const { text, usage, cut } = await conversation.say(question, {
      signal,
      requests: { left: SINGLE_AGENT_REQUESTS },
    });
    return { plan: text, steps: 1, usage, status: cut ? "cut short" : "answered" };
  } finally {
    await client.close();
  }
}

export const arms = {
  discuss: meeting,
  plain: (wanted, settings) => singleAgent(["plain"], wanted, settings),
  thorough: (wanted, settings) => singleAgent(["plain", "thorough"], wanted, settings),
};
