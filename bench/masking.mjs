// node bench/masking.mjs [--show] [--runs N] REPOSITORY…
// Counts the lines that masking changes in each repository, and times a stand-in's searches with and without it.
// --show prints those lines unmasked, so that you can judge them.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { basename, join } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { build } from "esbuild";
import { execa } from "execa";
import { root as project } from "../scripts/packages.mjs";
import { interleave, median } from "./support/measure.mjs";
import { duration, table, times } from "./support/tables.mjs";

/** From rare to everywhere. The last is the worst case: most files with a hit have keys to judge. */
const PATTERNS = ["deprecated", "retry|timeout", "user_?id", "status", "config", "password|token"];

const options = { show: { type: "boolean" }, runs: { type: "string", default: "15" } };
const { values, positionals } = parseArgs({ allowPositionals: true, options });
if (positionals.length === 0 || !/^[1-9]\d*$/.test(values.runs)) {
  console.error("Usage: node bench/masking.mjs [--show] [--runs N] REPOSITORY…");
  process.exit(1);
}

const noMask = {
  name: "no-mask",
  setup: ({ onLoad }) =>
    onLoad({ filter: /workspace.mask\.ts$/ }, () => ({
      contents: 'export const MASK = "[masked]"; export const mask = (text) => text, masksAlone = () => () => true;',
    })),
};

/** The file tools as the product has them, or with those plugins. */
async function load(name, plugins = []) {
  const outfile = join(project, "node_modules", ".cache", "discuss", `${name}.mjs`);
  const contents = ["tools", "text", "secrets"].map((file) => `export * from "./src/workspace/${file}.ts";`).join("");
  const stdin = { contents, resolveDir: project };
  await build({ stdin, outfile, plugins, packages: "external", bundle: true, format: "esm", platform: "node" });
  return import(pathToFileURL(outfile));
}
const masked = await load("masked");
const plain = await load("plain", [noMask]);

async function changedLines(root) {
  const { stdout } = await execa("git", ["ls-files", "--stage", "-z"], { cwd: root });
  const paths = stdout.split("\0").flatMap((record) => /^100\d+ .*?\t(.*)/s.exec(record)?.[1] ?? []);
  const counts = { lines: 0, changed: 0, files: 0 };
  for (const path of paths.filter((path) => !masked.isSecret(path) && existsSync(join(root, path)))) {
    const bytes = readFileSync(join(root, path));
    const before = plain.shownText(bytes, path);
    if (plain.isBinary(before)) continue;
    const after = masked.linesOf(masked.shownText(bytes, path));
    const changed = plain.linesOf(before).flatMap((line, i) => (line === after[i] ? [] : `${i + 1}: ${line.trim()}`));
    if (values.show) for (const line of changed) console.log(`${basename(root)}/${path}:${line.slice(0, 200)}`);
    counts.lines += after.length;
    counts.changed += changed.length;
    counts.files += Math.sign(changed.length);
  }
  return counts;
}

/** Milliseconds of CPU, ripgrep's included, where Linux reports that. Elsewhere, of the clock. */
function spent() {
  if (!existsSync("/proc/self/stat")) return performance.now();
  const [childUser, childSystem] = readFileSync("/proc/self/stat", "utf8").split(") ")[1].split(" ").slice(13, 15);
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000 + (Number(childUser) + Number(childSystem)) * 10;
}

async function searchTimes(root) {
  const job = ({ workspaceTools }) => {
    const { run } = workspaceTools({ root }).find(({ name }) => name === "search");
    return async () => {
      const start = spent();
      for (const pattern of PATTERNS) await run({ pattern }, { signal: new AbortController().signal });
      return (spent() - start) / PATTERNS.length;
    };
  };
  const results = await interleave(Number(values.runs), { masked: job(masked), plain: job(plain) });
  return { masked: median(results.masked), plain: median(results.plain) };
}

const rows = [];
for (const root of positionals.map((folder) => realpathSync(folder))) {
  const { stdout: commit } = await execa("git", ["rev-parse", "--short", "HEAD"], { cwd: root });
  const { lines, changed, files } = await changedLines(root);
  const ms = await searchTimes(root);
  const cost = [duration(ms.masked), duration(ms.plain), times(ms.masked / ms.plain)];
  rows.push([basename(root), commit, lines.toLocaleString("en-US"), changed, files, ...cost]);
}
console.log(
  table(["Repository", "Commit", "Lines", "Masked", "In files", "A search", "Without masking", "Ratio"], rows),
);
