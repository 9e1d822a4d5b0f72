// Installs what a suite needs, builds, and runs it. Further arguments go to vitest.
import { install, run } from "./packages.mjs";

const suites = {
  quick: { packages: ["claude"], args: ["--project=quick"] },
  browser: { packages: ["claude"], args: ["--project=browser"] },
  agents: { packages: ["claude", "agents"], args: ["--project=agents"] },
  pods: { packages: ["claude", "solid"], args: ["--project=pods"] },
  oldest: { packages: ["oldest"], args: ["test/stand-ins/claude/"], env: { OLDEST_AGENTS: "1" } },
};
const [name, ...rest] = process.argv.slice(2);
const { packages, args, env } = suites[name];

install(".");
for (const folder of packages) install(`test/packages/${folder}`);
run(process.execPath, ["scripts/build.mjs"]);
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", ...args, ...rest], { env: { ...process.env, ...env } });
