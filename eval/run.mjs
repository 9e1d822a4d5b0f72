// `npm run eval`: see eval/README.md.
import { existsSync, mkdirSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { install, root, run } from "../scripts/packages.mjs";
import { table } from "./table.mjs";

if (!existsSync(join(root, "node_modules"))) install(".");
const { cases, program } = await import("./options.mjs");
const { hold, packageFor } = await import("./hold.mjs");
const { score } = await import("./score.mjs");

const options = program.parse().opts();
const chosen = cases.filter(
  ({ name, split }) => (options.case?.includes(name) ?? true) && (options.split ?? split) === split,
);
if (!chosen.length) program.error("No case is both named and in that split.");

async function confirm(meetings) {
  const each = `up to ${options.rounds} rounds each, and the facilitator's calls`;
  console.error(`This spends money on your own model. Meetings: ${meetings}, with ${each}.`);
  if (options.yes) return;
  if (!process.stdin.isTTY) program.error("Nothing was spent. To go ahead: npm run eval -- --yes");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await terminal.question("Go ahead? [y/N] ").catch(() => "");
  terminal.close();
  if (!/^y(es)?$/i.test(answer.trim())) program.error("Nothing was spent.");
}

/** A build empties dist/, which would break a meeting that runs from it. So there is none without need. */
function buildIfStale() {
  const changed = (...parts) => statSync(join(root, ...parts), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const built = changed("dist", "discuss.mjs");
  const sources = readdirSync(join(root, "src"), { recursive: true });
  if (sources.some((file) => changed("src", file) > built)) run(process.execPath, ["scripts/build.mjs"]);
}

async function holdAll() {
  const arms = [...new Set(options.arm)];
  const rows = chosen.flatMap(({ name, split }) => arms.map((arm) => ({ case: name, split, arm })));
  await confirm(rows.length);
  buildIfStale();
  const out = options.out ?? join(root, "eval", "results", new Date().toISOString().slice(0, 19).replaceAll(":", "-"));
  mkdirSync(out, { recursive: true });
  console.error(`Logs and results go to ${out}. Each meeting's .txt file can be followed as it runs.`);

  const given = ["agent", "facilitator", "model", "rounds"].filter((name) => options[name]);
  const flags = given.map((name) => `--${name}=${options[name]}`);
  const report = { startedAt: new Date().toISOString(), flags, meetings: rows };
  const products = new Map(arms.map((arm) => [arm, packageFor(arm)]));
  const waiting = [...rows];
  // Ctrl-C reaches the running meetings from the terminal. What they have is still scored.
  process.on("SIGINT", () => waiting.splice(0));

  async function work() {
    for (let row = waiting.shift(); row; row = waiting.shift()) {
      const wanted = chosen.find(({ name }) => name === row.case);
      const meeting = { wanted, arm: row.arm, product: products.get(row.arm), flags };
      Object.assign(row, await hold({ ...meeting, out: join(out, `${row.case}.${row.arm}`) }));
      console.error(`${row.case}, ${row.arm}: ${row.status}`);
      writeFileSync(join(out, "results.json"), `${JSON.stringify(report, null, 2)}\n`);
    }
  }
  await Promise.all(rows.slice(0, options.jobs).map(work));
  for (const folder of products.values()) rmSync(folder, { recursive: true });
  for (const row of rows) row.status ??= "interrupted";
  return report;
}

async function scoreOne() {
  if (chosen.length > 1) program.error("--score needs one --case.");
  const arm = options.arm.length === 1 ? options.arm[0] : "-";
  const scored = await score(options.score, chosen[0], arm).catch((error) => program.error(error.message));
  return { meetings: [{ case: chosen[0].name, arm, status: scored.outcome, log: options.score, ...scored }] };
}

const report = await (options.score ? scoreOne() : holdAll());
console.log(options.json ? JSON.stringify(report, null, 2) : table(report.meetings));
if (report.meetings.some(({ error, status }) => error || status === "interrupted")) process.exitCode = 1;
