// npm run soak -- [--seed 1] [--count 200] [--parallel 4] [--minutes 30]
import { parseArgs } from "node:util";
import { install, run } from "../../scripts/packages.mjs";

const defaults = { seed: 1, count: 200, parallel: 4, minutes: 30 };
const { values } = parseArgs({
  options: Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: "string" }])),
});
const options = { ...defaults };
for (const [name, value] of Object.entries(values)) {
  if (!/^[1-9]\d*$/.test(value)) throw new Error(`--${name} must be a whole number above 0.`);
  options[name] = Number(value);
}

for (const folder of [".", "test/packages/claude"]) install(folder);
run(process.execPath, ["scripts/build.mjs"]);
const { KINDS, soak } = await import("./soak.mjs");

const started = Date.now();
const results = await soak({
  ...options,
  onMeeting({ seed, agent, turns, faults, log }) {
    console.log(`seed ${seed} (${agent}): ${turns} turns${faults.length ? `, FAILED, see ${log}` : ""}`);
    for (const { kind, detail } of faults) console.log(`  ${kind}: ${detail}`);
  },
});

const sum = (of) => results.reduce((total, result) => total + Number(of(result)), 0);
const done = results.flatMap((result) => result.done);
const faults = results.flatMap((result) => result.faults);
const tally = (names, all) =>
  names.map((name) => `  ${name}: ${all.filter((each) => each === name).length}`).join("\n");
console.log(`
${results.length} of ${options.count} meetings from seed ${options.seed}, against the scripted model, in ${Math.round((Date.now() - started) / 1000)} s.
${sum(({ agent }) => agent === "claude")} had real claude processes. ${sum(({ turns }) => turns)} model turns.
${tally([...new Set(done)].sort(), done)}

Faults:
${tally(
  KINDS,
  faults.map(({ kind }) => kind),
)}`);
process.exitCode = faults.length || results.length < options.count ? 1 : 0;
