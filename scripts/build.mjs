// Bundles the program and the viewer's page into dist/. The same source always builds to the same bytes, which is how
// an installation is known to be current.
import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { licenceNotices } from "./notices.mjs";
import { root } from "./packages.mjs";

const shared = { absWorkingDir: root, bundle: true, format: "esm", metafile: true, logLevel: "warning" };

rmSync(join(root, "dist"), { recursive: true, force: true });

const program = await build({
  ...shared,
  entryPoints: { discuss: "src/main.ts" },
  outdir: "dist",
  outExtension: { ".js": ".mjs" },
  // A command loads only the drivers and libraries that it uses. Each chunk's name holds a hash of its content, so a
  // server that is still running after an upgrade finds its own.
  splitting: true,
  platform: "node",
  target: "node20",
  mainFields: ["module", "main"],
  // It finds its binary from its own folder.
  external: ["@vscode/ripgrep"],
  // The bundled CommonJS packages expect these two.
  banner: { js: 'const require = process.getBuiltinModule("node:module").createRequire(import.meta.url);' },
  define: { __filename: "import.meta.filename" },
});

// The viewer's server puts these inline.
const page = await build({
  ...shared,
  entryPoints: ["src/viewer/page/page.ts", "src/viewer/page/page.css"],
  outdir: "dist/viewer",
  minify: true,
});

const bundled = [program, page].flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(join(root, "dist", "THIRD-PARTY-NOTICES.txt"), licenceNotices(bundled.map((path) => join(root, path))));
