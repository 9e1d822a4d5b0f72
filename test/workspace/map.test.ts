import { expect, test } from "vitest";
import { repositoryMap } from "../../src/workspace/map.ts";
import { repository, workspace } from "./support.ts";

const empty = (paths) => Object.fromEntries(paths.map((path) => [path, ""]));

test("the map has folders, files and what is ignored, and nothing hidden", async () => {
  const files = ["README.md", "src/main/java/A.java", "src/main/java/B.java", "test/a.ts", "out/a.js", ".env"];
  const { root } = repository({ ...empty(files), ".gitignore": "out" });
  expect((await repositoryMap({ root })).split("\n")).toEqual([
    "Your workspace has 5 files. A number is how many are in that folder.",
    "./: src/main/java/ 2, test/ 1, README.md, 1 more",
    "src/main/java/: A.java, B.java",
    "Ignored by git, so hidden from you: out/.",
  ]);
});

test("a large workspace fits in 800 bytes, and an empty or missing one gives nothing", async () => {
  const { root } = workspace(empty(Array.from({ length: 600 }, (_, i) => `包${i % 40}/part-${i % 120}/file-${i}.ts`)));
  expect(Buffer.byteLength(await repositoryMap({ root }))).toSatisfy((bytes) => bytes > 600 && bytes <= 800);
  expect(await repositoryMap({ root: `${root}/gone` })).toBe("");
  expect(await repositoryMap({ root: workspace().root })).toBe("");
});
