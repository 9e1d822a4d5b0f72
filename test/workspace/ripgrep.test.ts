import { expect, test, vi } from "vitest";
import { ripgrep } from "../../src/workspace/ripgrep.ts";
import { workspace } from "./support.ts";

const binary = vi.hoisted(() => ({ rgPath: "" }));
vi.mock("@vscode/ripgrep", () => binary);

const firstLines = () => ripgrep(["pin"], { signal: new AbortController().signal }).next();

test.each([
  ["is missing", (root) => `${root}/rg`, "ENOENT"],
  // Node stands in for a broken build: it refuses ripgrep's options and exits with 9.
  ["crashes", () => process.execPath, "exit code 9"],
])("a ripgrep that %s is an error, and not an empty result", async (_, pathIn, cause) => {
  binary.rgPath = pathIn(workspace().root);
  await expect(firstLines()).rejects.toThrow(`ripgrep failed (${cause})`);
});
