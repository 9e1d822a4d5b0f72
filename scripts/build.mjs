import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { build, transform } from "esbuild";
import { trim } from "./build/trim.mjs";
import { root, run } from "./packages.mjs";

/** Not bundled, since it finds its binary from its own folder. */
const RIPGREP = "@vscode/ripgrep";

const dist = join(root, "dist");

// Split, so that a command loads only the drivers and libraries that it uses. Each name holds a hash of the content,
// so a server that is still running after an upgrade finds its own chunks, and bytecode never meets another source.
const { outputFiles } = await build({
  absWorkingDir: root,
  entryPoints: ["src/main.ts"],
  entryNames: "[name]-[hash]",
  outdir: "dist",
  write: false,
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifySyntax: true,
  external: [RIPGREP],
  plugins: [trim],
  logLevel: "warning",
});

/** A module as the function that the launcher calls. esbuild splits only modules, and V8 caches only scripts. */
async function asScript(module) {
  const source = module.replace(/^#!.*/, "").replaceAll(`import("${RIPGREP}")`, `__import("${RIPGREP}")`);
  const { code } = await transform(source, {
    format: "cjs",
    target: "node20",
    supported: { "dynamic-import": false },
    define: { "import.meta": "__meta" },
    minifyWhitespace: true,
  });
  return `(function(module,require,__meta,__import){"use strict";${code}})`;
}

rmSync(dist, { recursive: true, force: true });
mkdirSync(dist);
await Promise.all(outputFiles.map(async ({ path, text }) => writeFileSync(path, await asScript(text))));
// With a fixed seed the same source builds to the same bytes, which is how an installation is known to be current.
run(process.execPath, ["--random-seed=1", "scripts/build/bytecode.mjs", dist]);

const main = outputFiles.map(({ path }) => basename(path)).find((name) => name.startsWith("main-"));
const launcher = readFileSync(new URL("build/launcher.mjs", import.meta.url), "utf8").replace("MAIN", main);
writeFileSync(join(dist, "discuss.mjs"), launcher, { mode: 0o755 });

// The viewer's page, which the server puts inline.
await build({
  absWorkingDir: root,
  entryPoints: ["src/viewer/page/page.ts", "src/viewer/page/page.css"],
  outdir: "dist/viewer",
  bundle: true,
  format: "esm",
  minify: true,
  logLevel: "warning",
});
