import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { Script } from "node:vm";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { root, sandbox } from "../support/sandbox.mjs";

const dist = join(root, "dist");
const bytecode = `${process.version}-${process.platform}-${process.arch}`;

test("V8 accepts the bytecode of every chunk", () => {
  const chunks = readdirSync(dist).filter((name) => name.endsWith(".js"));
  expect(chunks.length).toBeGreaterThan(10);
  for (const name of chunks) {
    const cachedData = readFileSync(join(dist, bytecode, `${name}.bin`));
    expect(new Script(readFileSync(join(dist, name), "utf8"), { cachedData }).cachedDataRejected, name).toBe(false);
  }
});

test("the program runs where V8 refuses its bytecode, and where there is none for this Node", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  for (const name of ["dist", "package.json"]) cpSync(join(root, name), box.path(name), { recursive: true });
  const list = async (...flags) =>
    (await execa(process.execPath, [...flags, box.path("dist", "discuss.mjs"), "list"], { cwd: box.home })).stdout;

  expect(await list("--no-opt")).toContain("No meeting");
  rmSync(box.path("dist", bytecode), { recursive: true });
  expect(await list()).toContain("No meeting");
});
