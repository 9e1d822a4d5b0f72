// Parts of the product that the eval and the examples use, bundled on the spot, since Node 20 runs no TypeScript.
import { mkdtempSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { root } from "./packages.mjs";

const contents = `
  export { parseEntries } from "./log/format.ts";
  export { parseHeader } from "./log/header.ts";
  export { hasApiAccess } from "./stand-ins/api/access.ts";
  export { Conversation } from "./stand-ins/api/conversation.ts";
  export { findClaude } from "./stand-ins/claude/cli.ts";
`;
const folder = mkdtempSync(join(tmpdir(), "discuss-parts-"));
const outfile = join(folder, "product.cjs");
await build({ stdin: { contents, resolveDir: join(root, "src") }, outfile, bundle: true, platform: "node" });

export const { Conversation, findClaude, hasApiAccess, parseEntries, parseHeader } = createRequire(import.meta.url)(
  outfile,
);
rmSync(folder, { recursive: true });
