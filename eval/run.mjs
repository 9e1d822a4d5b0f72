// `npm run eval`: see eval/README.md.
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline/promises";
import { install, root, run } from "../scripts/packages.mjs";
import { table } from "./table.mjs";

if (!existsSync(join(root, "node_modules"))) install(".");
const { checkOut } = await import("./checkout.mjs");
const { chosenCases, program } = await import("./options.mjs");
const { hasApiAccess } = await import("../scripts/product.mjs");
const { takeSample } = await import("./sample.mjs");

const options = program.parse().opts();
const chosen = chosenCases(options);
const armNames = [...new Set(options.arm)];

async function confirm() {
  const verdicts = chosen.length * options.samples;
  console.error(`This spends money on your own model. Plans: ${verdicts * armNames.length}. Verdicts: ${verdicts}.`);
  if (options.yes) return;
  if (!process.stdin.isTTY) program.error("Nothing was spent. To go ahead, add --yes.");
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

/** Yields each sample of a case. The repositories are put outside this one, away from the facts. */
async function* samplesOf(wanted, out, signal) {
  const scratch = mkdtempSync(join(tmpdir(), "discuss-eval-"));
  const work = join(scratch, "work");
  try {
    console.error(`${wanted.name}: checking out ${wanted.seats.length} repositories`);
    await checkOut(wanted, work, options.from);
    for (let n = 1; n <= options.samples && !signal.aborted; n++) {
      console.error(`${wanted.name}: sample ${n} of ${options.samples}`);
      const prefix = join(out, `${wanted.name}.${n}`);
      yield { sample: n, ...(await takeSample(wanted, armNames, { ...options, scratch, work, prefix, signal })) };
    }
  } catch (error) {
    yield { error: `It could not be checked out. See --from in eval/README.md. ${error.message}` };
  } finally {
    rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  }
}

if (!hasApiAccess()) {
  program.error("There is no model. Set ANTHROPIC_API_KEY, or ANTHROPIC_BASE_URL for a local server.");
}
await confirm();
buildIfStale();

const startedAt = new Date().toISOString();
const out = options.out ?? join(root, "eval", "results", startedAt.slice(0, 19).replaceAll(":", "-"));
mkdirSync(out, { recursive: true });
console.error(`Plans and results go to ${out}.`);

// Ctrl-C stops the spending, and the table still shows what was judged.
const stop = new AbortController();
process.once("SIGINT", () => stop.abort());

const report = { startedAt, model: options.model, judge: options.judge, rounds: options.rounds, samples: [] };
for (const wanted of chosen) {
  if (stop.signal.aborted) break;
  for await (const sample of samplesOf(wanted, out, stop.signal)) {
    report.samples.push({ case: wanted.name, ...sample });
    writeFileSync(join(out, "results.json"), `${JSON.stringify(report, null, 2)}\n`);
  }
}

console.log(options.json ? JSON.stringify(report, null, 2) : table(report.samples));
if (stop.signal.aborted || report.samples.some(({ error }) => error)) process.exitCode = 1;
