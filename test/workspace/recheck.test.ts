import { renameSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { changedLines, hunksBetween, lineAfter } from "../../src/workspace/diff.ts";
import { recheckCitations } from "../../src/workspace/recheck.ts";
import { fuzzing } from "../support/fuzz.mjs";
import { repository, workspace } from "./support.ts";

const padding = (length) => Array.from({ length }, (_, i) => `step(${i});\n`).join("");
const code = (line, end = "// TODO remove order.countryCode\n") => `${padding(9)}${line}\n${padding(100)}${end}`;
const original = "const c = order.countryCode;";
const quote = { path: "src/rules.ts", line: 10, quote: "order.countryCode" };

function meeting(text = code(original)) {
  const made = repository({ "src/rules.ts": text });
  const commit = made.git("rev-parse", "--short", "HEAD");
  const recheck = async (more?) => (await recheckCitations({ root: made.root }, [{ ...quote, commit, ...more }]))[0];
  return { ...made, recheck };
}

test("a quote holds, moves with its line, and is gone once only a comment has its words", async () => {
  const { write, recheck } = meeting();
  const after = (text) => {
    write({ "src/rules.ts": text });
    return recheck();
  };
  expect(await recheck()).toEqual({ status: "holds", path: "src/rules.ts", line: 10 });
  expect(await after(code("let edited = order.countryCode;"))).toMatchObject({ status: "holds" });
  expect(await after(`${"new();\n".repeat(70)}${code(original)}`)).toMatchObject({ status: "moved", line: 80 });
  expect(await after(code("", `${original}\n`))).toMatchObject({ status: "moved", line: 111 });
  expect(await after(code(`// ${original}`))).toEqual({ status: "gone" });
  expect(await after(code("const c = 'US';"))).toEqual({ status: "gone" });
  expect(await recheck({ commit: "abcdef1" })).toEqual({ status: "gone" });
  expect(await recheck({ line: 111 })).toMatchObject({ status: "holds" });
});

test("another old line with the same words is not the cited one", async () => {
  const { write, recheck } = meeting(code(original, "log(order.countryCode);\n"));
  write({ "src/rules.ts": code("const c = 'US';", "log(order.countryCode);\n") });
  expect(await recheck()).toEqual({ status: "gone" });
});

test("a rename is followed, whether it is unstaged, staged or committed, and a second one too", async () => {
  const { root, git, commit, recheck } = meeting();
  const moved = { status: "moved", path: "src/policy.ts", line: 10 };
  renameSync(`${root}/src/rules.ts`, `${root}/src/policy.ts`);
  expect(await recheck()).toEqual(moved);
  git("add", "--all");
  expect(await recheck()).toEqual(moved);
  expect(await recheck({ commit: undefined })).toEqual(moved);
  commit();
  expect(await recheck()).toEqual(moved);
  renameSync(`${root}/src/policy.ts`, `${root}/last.ts`);
  expect(await recheck()).toEqual({ ...moved, path: "last.ts" });
});

test("a deleted file is gone, and one that is hidden or outside a sparse checkout is unchecked", async () => {
  const { git, recheck } = meeting();
  expect(await recheck({ path: ".env" })).toEqual({ status: "unchecked" });
  git("sparse-checkout", "set", "web");
  expect(await recheck()).toEqual({ status: "unchecked" });
  git("sparse-checkout", "disable");
  git("rm", "src/rules.ts");
  expect(await recheck()).toEqual({ status: "gone" });
});

test("without git, a far comment counts only for a quote that was in a comment", async () => {
  const { root } = workspace({ "src/rules.ts": code("const c = 'US';") });
  expect(await recheckCitations({ root }, [quote, { ...quote, comment: true }])).toEqual([
    { status: "gone" },
    { status: "moved", path: "src/rules.ts", line: 111 },
  ]);
});

test("every line that a diff does not remove is where the diff says", () => {
  const lines = fc.array(fc.constantFrom("a", "b", "c", "-", "+", "\\"), { maxLength: 12 });
  const text = (list) => list.map((line) => `${line}\n`).join("");
  const property = fc.property(lines, lines, (before, after) => {
    const hunks = hunksBetween(text(before), text(after));
    const { removed, added } = changedLines(hunks);
    const kept = before.map((_, i) => i + 1).filter((line) => !removed.has(line));
    const notAdded = after.map((_, i) => i + 1).filter((line) => !added.has(line));
    expect(kept.map((line) => lineAfter(hunks, line))).toEqual(notAdded);
    expect(kept.map((line) => before[line - 1])).toEqual(notAdded.map((line) => after[line - 1]));
  });
  fc.assert(property, fuzzing());
});
