// Checking quotes and searching, in a git repository of 50,000 files.
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { rgPath } from "@vscode/ripgrep";
import { execa } from "execa";
import { binary } from "../test/support/sandbox.mjs";
import { medians, time } from "./support/measure.mjs";
import { askOf, commitAll, onStage, source, startIdleServer, TOPIC } from "./support/scenario.mjs";
import { atMost, targets, under } from "./support/tables.mjs";

const FILES = 50_000;
const pathOf = (i) => `packages/p${i % 50}/m${i % 1000}/file${i}.ts`;
const everyThousandth = Array.from({ length: 50 }, (_, i) => i * 1001);

/** Each cited file has its own words. The others share theirs, which git stores far sooner. */
function writeRepository(box) {
  const text = source(20);
  for (let i = 0; i < FILES; i++) {
    box.write({ [`shop/big/${pathOf(i)}`]: everyThousandth.includes(i) ? `${text}const marker${i} = 1;\n` : text });
  }
  commitAll(box, "shop/big");
}

async function citations(stage, runs) {
  const lines = everyThousandth.map((i) => `Evidence: ${pathOf(i)}:21 \`const marker${i} = 1\``);
  const [cited, plain] = await Promise.all(
    [lines.join("\n"), "No quotes."].map((reply) => startIdleServer(stage, "shop", reply)),
  );
  try {
    const opening = { topic: TOPIC, seats: ["big"], to: ["big"], ask: askOf(0) };
    await plain.speak(opening);
    const checked = await cited.speak(opening);
    if (!checked.includes("Evidence found") || /not found/i.test(checked)) throw new Error(checked);
    const turn = (server) => (run) => time(() => server.speak({ to: ["big"], ask: askOf(run) }));
    const ms = await medians(runs, { cited: turn(cited), plain: turn(plain) });
    return under(100, "What 50 citations add to a turn", ms.cited - ms.plain);
  } finally {
    await Promise.all([cited.close(), plain.close()]);
  }
}

async function search({ box }, runs) {
  const cwd = box.path("shop", "big");
  const client = new Client({ name: "bench", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [binary, "workspace", cwd], env: box.env }),
  );
  const finding = (work) => () =>
    time(async () => {
      if ((await work()).match(/marker\d+/g)?.length !== 50) throw new Error("The search did not find 50 lines.");
    });
  const pattern = String.raw`marker\d+`;
  try {
    const { ours, bare } = await medians(runs, {
      ours: finding(async () => (await client.callTool({ name: "search", arguments: { pattern } })).content[0].text),
      bare: finding(
        async () =>
          (await execa(rgPath, ["--no-config", "-n", pattern, "."], { cwd, env: box.env, extendEnv: false })).stdout,
      ),
    });
    return atMost(2, "A stand-in's search", ours, "ripgrep", bare);
  } finally {
    await client.close();
  }
}

export const repository = ({ runs = 9 }) =>
  onStage([], async (stage) => {
    writeRepository(stage.box);
    return targets([await citations(stage, runs), await search(stage, runs)]);
  });
