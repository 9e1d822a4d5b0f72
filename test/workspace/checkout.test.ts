import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { describeChange } from "../../src/workspace/change.ts";
import { checkCitations } from "../../src/workspace/citations.ts";
import { repository } from "./support.ts";

/** The marks on each quote of a.ts. */
async function marks(root, ...quotes) {
  const citations = quotes.map((quote) => ({ path: "a.ts", quote }));
  const { findings } = await checkCitations({ root }, citations);
  return findings.map(({ path, line, ...others }) => Object.keys(others).join());
}

test("a checkout that is behind says so, and a line that has since been replaced is outdated", async () => {
  const { box, git, commit } = repository({ "a.ts": "order.code\nsame\n" });
  git("clone", ".", "../clone");
  commit({ "a.ts": "order.region\nsame\n" });
  git("-C", "../clone", "fetch");
  const root = box.path("clone");
  expect(await describeChange({ root })).toContain("no unmerged changes. It is 1 commit behind origin/main");
  expect(await marks(root, "order.code", "same")).toEqual(["outdated", ""]);
});

test("in GitFlow, develop is merged, and a feature is compared with it even once it is pushed", async () => {
  const { box, root: origin, git, commit } = repository({ "a.ts": "released\n" });
  git("switch", "-c", "develop");
  commit({ "a.ts": "released\ndeveloped\n" });
  git("switch", "-c", "feature");
  commit({ "a.ts": "released\ndeveloped\nfeatured\n" });
  expect(await marks(origin, "developed", "featured")).toEqual(["", "unmerged"]);
  git("switch", "main");
  git("clone", "-b", "develop", ".", "../clone");
  const root = box.path("clone");
  expect(await describeChange({ root })).toBe("Your workspace is on branch develop, with no unmerged changes.");
  expect(await marks(root, "developed")).toEqual([""]);
  git("-C", root, "switch", "feature");
  expect(await describeChange({ root })).toContain("not on origin/develop yet:\n- a.ts (+1 -0)");
  expect(await marks(root, "developed", "featured")).toEqual(["", "unmerged"]);
});

test("a shallow clone of one branch does not pass its lines as merged", async () => {
  const { box, root: origin, git, commit } = repository({ "a.ts": "old\n" });
  git("switch", "-c", "feature");
  commit({ "a.ts": "old\nnew\n" });
  git("switch", "main");
  git("clone", "--depth=1", "-b", "feature", pathToFileURL(origin).href, "../clone");
  const root = box.path("clone");
  expect(await describeChange({ root })).toMatch(/no uncommitted changes.*merged is unknown.*\n.*shallow clone/);
  box.write({ "clone/a.ts": "old\nnew\ndirty\n" });
  expect(await marks(root, "new", "dirty")).toEqual(["mergeUnknown", "unmerged"]);
});

test("a sparse checkout and an empty submodule are named", async () => {
  const { root, git, commit } = repository({ "web/a.ts": "", "jobs/night/b.ts": "", ".ssh/c": "" });
  git("clone", ".", "../lib");
  git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "web/lib");
  commit();
  expect(await describeChange({ root })).not.toMatch(/submodule|sparse/);
  git("submodule", "deinit", "--force", "web/lib");
  git("sparse-checkout", "set", "web");
  const text = await describeChange({ root });
  expect(text).toContain("sparse checkout. It lacks these folders: jobs.");
  expect(text).toContain("you cannot see their code: web/lib.");
});

test("the latest release tags take one line", async () => {
  const { root, git } = repository();
  for (const tag of ["v1.8.0", "v1.9.0", "v1.10.0", "v1.7.0", "v1.6.0", "v1.5.0", "backup"]) git("tag", tag);
  const line = (await describeChange({ root })).split("\n")[1];
  expect(line.replace(/ \(\d{4}-\d\d-\d\d\)/g, "")).toBe(
    "Latest release tags: v1.10.0, v1.9.0, v1.8.0, v1.7.0, v1.6.0.",
  );
});
