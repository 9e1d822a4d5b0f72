import { resolve } from "node:path";
import { claude } from "../../../src/stand-ins/claude/driver.ts";
import type { Adapter } from "../rig.ts";

export const adapter: Adapter = {
  driver: claude,
  packages: ["claude"],
  hidesRetryAfter: true,
  // As a proxy the scripted model refuses everything, so no call to another host leaves the machine.
  env: (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "dummy", HTTPS_PROXY: url, NO_PROXY: "127.0.0.1" }),
  read: (path) => ({ name: "read", input: { path } }),
  list: (path) => ({ name: "list", input: { path } }),
  search: (pattern, path) => ({ name: "search", input: { pattern, path } }),
  write: (path, content, workspace) => ({ name: "Write", input: { file_path: resolve(workspace, path), content } }),
};
