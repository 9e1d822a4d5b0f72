import { resolve } from "node:path";
import { claude } from "../../../src/stand-ins/claude/driver.ts";
import type { Adapter } from "../rig.ts";

export const adapter: Adapter = {
  driver: claude,
  packages: ["claude"],
  // As a proxy the scripted model refuses everything, so no call to another host leaves the machine.
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy", HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" }),
  read: (file_path) => ({ name: "Read", input: { file_path } }),
  list: (path) => ({ name: "Glob", input: { pattern: "**/*", path } }),
  search: (pattern, path) => ({ name: "Grep", input: { pattern, path, output_mode: "content" } }),
  write: (path, content, workspace) => ({ name: "Write", input: { file_path: resolve(workspace, path), content } }),
};
