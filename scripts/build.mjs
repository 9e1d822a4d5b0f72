import { rmSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));
rmSync(`${root}dist`, { recursive: true, force: true });

// Split, so that a command loads only the drivers and libraries that it uses.
await build({
  absWorkingDir: root,
  entryPoints: { discuss: "src/main.ts" },
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  bundle: true,
  splitting: true,
  format: "esm",
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  minifyWhitespace: true,
  minifySyntax: true,
  external: ["@vscode/ripgrep"],
  // Bundled CommonJS libraries call require().
  banner: {
    js: 'import{createRequire as __require_from}from"node:module";const require=__require_from(import.meta.url);',
  },
  logLevel: "warning",
});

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
