import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { root, sandbox } from "../support/sandbox.mjs";

test("the example holds its meeting on three pods, and says that the words are scripted", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  const options = { cwd: box.dir, env: box.env, extendEnv: false, all: true, input: "" };
  const { all } = await execa(process.execPath, [join(root, "examples/pods/run.mjs"), "--built"], options);
  expect(all).toContain("SCRIPTED");
  expect(all).toMatch(/Agreed[\s\S]*Tech lead 2/);
  expect(all.match(/discuss-inbox\/\n {2}Facilitator(, [\w ]+){5}, Summary/g)).toHaveLength(3);
});
