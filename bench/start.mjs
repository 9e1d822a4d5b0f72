// From starting a process to its answer, against a `node` that has nothing to do.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { binary } from "../test/support/sandbox.mjs";
import { writePastMeetings } from "./support/history.mjs";
import { medians } from "./support/measure.mjs";
import { onStage } from "./support/scenario.mjs";
import { duration, table, times } from "./support/tables.mjs";

const HANDSHAKE = [
  {
    id: 1,
    method: "initialize",
    params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo: { name: "bench", version: "1" } },
  },
  { method: "notifications/initialized" },
  { id: 2, method: "tools/list" },
].map((message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);

/** Milliseconds until `node` with these arguments exits, or until it prints `expected` if it `serves` and so does not. */
export async function timeNode(args, { expected = "", input, serves, ...options }) {
  const start = performance.now();
  const child = spawn(process.execPath, args, options);
  let output = "";
  let answered;
  const take = (chunk) => {
    output += chunk;
    if (!serves || answered || !output.includes(expected)) return;
    answered = performance.now();
    child.kill();
  };
  child.stdout.on("data", take);
  child.stderr.on("data", take);
  if (serves) child.stdin.write(input);
  else child.stdin.end(input);
  await once(child, "close");
  const end = answered ?? performance.now();
  if (!output.includes(expected)) throw new Error(`${args.join(" ")} did not print "${expected}": ${output}`);
  return end - start;
}

export const start = ({ runs = 25 }) =>
  onStage([], async ({ box }) => {
    writePastMeetings(box, "shop", 10);
    box.write({ "empty.js": "" });
    const job = (args, expected, more) => () =>
      timeNode(args, { cwd: box.path("shop"), env: box.env, expected, ...more });
    const { bare, ...ours } = await medians(runs, {
      bare: job([box.path("empty.js")]),
      "Start to `tools/list`": job([binary, "mcp"], '"summarize"', { input: HANDSHAKE.join(""), serves: true }),
      "`discuss --help`": job([binary, "--help"], "Usage:"),
      "`discuss list`, ten meetings": job([binary, "list"], "past-9"),
    });
    const rows = Object.entries(ours).map(([measure, ms]) => [measure, duration(ms), times(ms / bare)]);
    return table(["Measure", "Time", `Against bare \`node\` (${duration(bare)})`], rows);
  });
