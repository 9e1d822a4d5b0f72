// The product's own reading of a log, bundled on the spot, since Node 20 runs no TypeScript.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import { root } from "../scripts/packages.mjs";

const folder = mkdtempSync(join(tmpdir(), "discuss-eval-"));
const outfile = join(folder, "product.cjs");
const contents = ["meeting/meeting", "minutes/fold", "minutes/summary"].map((file) => `export * from "./${file}.ts";`);
await build({
  stdin: { contents: contents.join("\n"), resolveDir: join(root, "src") },
  outfile,
  bundle: true,
  platform: "node",
  external: ["chokidar"],
});

export const { Meeting, actionsOf, partsOf } = (await import(pathToFileURL(outfile).href)).default;
rmSync(folder, { recursive: true });
