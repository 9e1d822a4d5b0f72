import { cpSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { expect, onTestFinished, test } from "vitest";
import { snapshot } from "../hosts/support.ts";
import { root, sandbox } from "../support/sandbox.mjs";

const dist = join(root, "dist");
const read = (...parts) => readFileSync(join(...parts), "utf8");

test("the same source builds to the same bytes", async () => {
  const box = sandbox();
  onTestFinished(box.remove);
  for (const name of ["src", "scripts", "package.json", "tsconfig.json"]) {
    cpSync(join(root, name), box.path(name), { recursive: true });
  }
  symlinkSync(join(root, "node_modules"), box.path("node_modules"));
  const build = async () => {
    await execa(process.execPath, [box.path("scripts", "build.mjs")]);
    return snapshot(box.path("dist"));
  };
  expect(await build()).toEqual(await build());
});

test("every bundled package's licence ships beside it", () => {
  const notices = read(dist, "THIRD-PARTY-NOTICES.txt");
  // The bundler heads each module's code with its path.
  const code = readdirSync(dist).flatMap((name) => (name.endsWith(".mjs") ? read(dist, name) : []));
  const paths = code.join("\n").matchAll(/^\/\/ (\S*node_modules\/(?:@[^/]+\/)?[^/]+)\//gm);
  const folders = [...new Set([...paths].map(([, folder]) => join(root, folder)))];
  expect(folders).toContain(join(root, "node_modules", "commander"));

  for (const folder of folders) {
    const { name, version } = JSON.parse(read(folder, "package.json"));
    expect(notices).toContain(`\n${name} ${version} (`);
    const file = readdirSync(folder).find((each) => /^licen/i.test(each));
    if (file) expect(notices).toContain(read(folder, file).trim());
  }
  // A licence that is new here needs reading first: ours is MIT.
  for (const [, licence] of notices.matchAll(/^-{80}\n\n.* \((.+)\)$/gm)) {
    expect(licence).toMatch(/^\(?(MIT|ISC|BSD-[23]-Clause|Apache-2\.0|Unlicense|0BSD|BlueOak-1\.0\.0|CC0-1\.0)\b/);
  }
});
