// npm run bench -- [section…] [--runs N]. Prints the tables of docs/figures.md.
import { existsSync } from "node:fs";
import { cpus, release, totalmem, type } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { install, root, run } from "../scripts/packages.mjs";

// Each is imported when it runs, since nothing may be installed yet.
const sections = {
  instant: ["The meeting, with a model that answers at once", "./meeting.mjs", "instantMeeting"],
  delayed: ["The meeting, with a delay and tool calls", "./meeting.mjs", "delayedMeeting"],
  memory: ["Memory", "./meeting.mjs", "memory"],
  start: ["Start-up", "./start.mjs", "start"],
  together: ["Five seats at once", "./together.mjs", "together"],
  growth: ["Growth", "./growth.mjs", "growth"],
  repository: ["A repository of 50,000 files", "./repository.mjs", "repository"],
  offer: ["The offer of seats, beside 200 repositories", "./offer.mjs", "offer"],
  commands: ["Other commands", "./commands.mjs", "commands"],
  index: ["A thousand meetings", "./index.mjs", "index"],
  viewer: ["The viewer", "./viewer.mjs", "viewer"],
  pods: ["Pods", "./posts.mjs", "posts"],
};

const { values, positionals } = parseArgs({ allowPositionals: true, options: { runs: { type: "string" } } });
const chosen = positionals.length > 0 ? positionals : Object.keys(sections);
if (!chosen.every((name) => Object.hasOwn(sections, name)) || !/^[1-9]\d*$/.test(values.runs ?? "1")) {
  console.error(`Usage: npm run bench -- [${Object.keys(sections).join(" | ")}]… [--runs N]`);
  process.exit(1);
}

for (const folder of [".", "test/packages/claude"]) install(folder);
if (chosen.includes("pods")) install("test/packages/solid");
const peers = join(root, "bench", "peers");
if (
  chosen.some((name) => sections[name][1] === "./meeting.mjs") &&
  !existsSync(join(peers, "node_modules", ".bin", "acpx"))
) {
  // Not `npm ci`, which fails on acpx's optional packages for other platforms.
  run("npm", ["install", "--no-save", "--no-audit", "--no-fund", "--loglevel=error"], {
    cwd: peers,
    stdio: ["ignore", 2, 2],
  });
}
run(process.execPath, ["scripts/build.mjs"]);

const memory = Math.round(totalmem() / 2 ** 30);
console.log(
  `${type()} ${release()}, ${cpus().length} cores of ${cpus()[0].model}, ${memory} GB, Node ${process.versions.node}.`,
);
for (const name of chosen) {
  const [title, file, measure] = sections[name];
  console.log(`\n### ${title}\n`);
  try {
    console.log(await (await import(file))[measure]({ runs: values.runs && Number(values.runs) }));
  } catch (error) {
    // One section's failure, such as a missing browser, need not cost the others their figures.
    console.error(error);
    process.exitCode = 1;
  }
}
