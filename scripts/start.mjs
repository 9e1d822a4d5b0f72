// `npm start`: installs, builds, and holds the example meeting, or with arguments the user's own.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join, relative } from "node:path";
import { usableAgent } from "../examples/agent.mjs";
import { example } from "../scripted-model/example.mjs";
import { question } from "../scripted-model/example-words.mjs";
import { startModel } from "../scripted-model/server.mjs";
import { install, root, run } from "./packages.mjs";

const SEATS = ["ui", "backend-a", "backend-b"].map((name) => join(root, "examples", "shop", name));
const SCRIPTED = `No model was found: no Claude Code login, and no API key.
For a real meeting, do one of these and run npm start again:

  npm install -g --allow-scripts=@anthropic-ai/claude-code @anthropic-ai/claude-code && claude auth login
  set ANTHROPIC_API_KEY (or ANTHROPIC_BASE_URL, for a local server)

Meanwhile, here is the example with SCRIPTED words.
The engine, the file tools and the checks of the quotes are real.
`;

// npm runs a script in the package's folder, and says where the user typed it.
const cwd = process.env.INIT_CWD ?? process.cwd();
const prefix = relative(cwd, root);
const runAs = `npm ${prefix ? `--prefix ${JSON.stringify(prefix)} ` : ""}start --`;

async function discuss(args, env = {}) {
  const child = spawn(process.execPath, [join(root, "dist", "discuss.mjs"), "run", ...args], {
    cwd,
    stdio: "inherit",
    env: { ...process.env, DISCUSS_RUN_AS: runAs, ...env },
  });
  // Ctrl-C reaches it from the terminal, and it ends in its own time.
  process.on("SIGINT", () => {}).on("SIGTERM", () => child.kill());
  process.exitCode = (await once(child, "exit"))[0] ?? 1;
}

async function playExample() {
  console.error(SCRIPTED);
  const model = await startModel(example(process.stdout.isTTY ? 900 : 0));
  const args = [`[Scripted example] ${question}`, ...SEATS, "--agent", "api"];
  await discuss(args, { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_MODEL: "scripted", DISCUSS_RUN_AS: "" });
  await model.close();
  console.error("\nThat meeting was scripted. For a real one, get a model as described at the top.");
  console.error("Next, npm run setup adds /discuss and the discuss command; discuss view then shows this meeting.");
}

install(".", "--ignore-scripts");
run(process.execPath, ["scripts/build.mjs"]);

const args = process.argv.slice(2);
const agent = args.length ? undefined : await usableAgent();
if (args.length) await discuss(args);
else if (agent) await discuss([question, ...SEATS, "--agent", agent]);
else await playExample();
