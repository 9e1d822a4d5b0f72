// The product's own model client and log parser, bundled on the spot, since Node 20 runs no TypeScript.
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "../scripts/packages.mjs";

const contents = `
  export { parseEntries } from "./log/format.ts";
  export { parseHeader } from "./log/header.ts";
  export { hasApiAccess } from "./stand-ins/api/access.ts";
  export { Conversation } from "./stand-ins/api/conversation.ts";
`;
const folder = mkdtempSync(join(tmpdir(), "discuss-eval-"));
const outfile = join(folder, "product.cjs");
await build({ stdin: { contents, resolveDir: join(root, "src") }, outfile, bundle: true, platform: "node" });

export const { Conversation, hasApiAccess, parseEntries, parseHeader } = createRequire(import.meta.url)(outfile);
rmSync(folder, { recursive: true });
