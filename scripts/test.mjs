// Installs what a suite needs, builds, and runs it. Further arguments go to vitest.
import { install, run } from "./packages.mjs";

const needs = {
  quick: ["test/packages/claude"],
  browser: ["test/packages/claude"],
  agents: ["test/packages/claude", "test/packages/agents"],
  pods: ["test/packages/claude", "test/packages/solid"],
};
const [suite, ...rest] = process.argv.slice(2);

for (const folder of [".", ...needs[suite]]) install(folder);
run(process.execPath, ["scripts/build.mjs"]);
run(process.execPath, ["node_modules/vitest/vitest.mjs", "run", "--project", suite, ...rest]);
