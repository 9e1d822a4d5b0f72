import { writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { writeConfigFile } from "../../src/base/config.ts";
import { hiddenIn } from "../../src/workspace/denied.ts";
import { fuzzing } from "../support/fuzz.mjs";
import { repository, toolsOf, workspace } from "./support.ts";

const holding = (text, paths) => Object.fromEntries(paths.map((path) => [path, text]));

test("what any ignore file names is out of every tool's reach", async () => {
  const ignored = ["config/local.yml", "tmp/a.txt", "src/own.txt", "excluded.txt", "global.txt", "src/vendor/db.yml"];
  const { root, write, link } = repository({
    ...{ ".gitignore": "local.yml\ntmp/\ndb.yml\n", "src/.gitignore": "\ufeffown.txt\r\n", "open.txt": "pin" },
    // This tells ripgrep to search what git ignores.
    ".ignore": "!local.yml\n!tmp/\n",
  });
  write({ ...holding("pin", ignored), ".git/info/exclude": "excluded.txt" });
  writeFileSync(`${process.env.HOME}/ignores`, "global.txt");
  write({ ".git/config": "[core]\nexcludesFile = ~/ignores\n" });
  link("link.txt", "config/local.yml");
  const { read, search, list } = toolsOf(root);
  for (const path of [...ignored, "link.txt", "tmp"]) {
    expect(await read({ path }), path).toMatch(/^Refused: Nothing readable/);
    expect(await search({ path, pattern: "pin" }), path).toMatch(/^Refused: Nothing readable/);
  }
  expect(await search({ pattern: "pin" })).toBe("open.txt\n1:pin");
  expect(await list({ glob: "**/*.{yml,txt}" })).toBe("open.txt");
});

test("the verdict is git's, for any patterns", () => {
  const paths = ["a", "b"].flatMap((one) => ["a/x.log", "a/y", "b/y", "x.log", "y"].map((rest) => `${one}/${rest}`));
  const { root, write, git } = repository({ "a/a/y": "tracked" });
  write(holding("", paths));
  const pattern = fc.constantFrom(
    "*.log",
    "a",
    "a/",
    "/a",
    "/y",
    "b/*",
    "b/**",
    "**/a/y",
    "y",
    "!y",
    "!x.log",
    "!/b",
    "*",
  );
  const file = fc.array(pattern, { maxLength: 3 }).map((lines) => lines.join("\n"));
  const agrees = (outer, inner) => {
    write({ ".gitignore": outer, "a/.gitignore": inner });
    const ignored = git("ls-files", "--others", "--ignored", "--exclude-standard").split("\n");
    expect(paths.filter(hiddenIn({ root }))).toEqual(paths.filter((path) => ignored.includes(path)));
  };
  fc.assert(fc.property(file, file, agrees), fuzzing(40));
});

test("a tracked file is readable whatever a pattern says, and its ignored neighbour is not", async () => {
  const { root, write } = repository({ "build/kept.js": "x" });
  write({ ".gitignore": "build/", "build/new.js": "x" });
  const { read } = toolsOf(root);
  expect(await read({ path: "build/kept.js" })).toBe("1\tx");
  expect(await read({ path: "build/new.js" })).toMatch(/^Refused/);
});

test("dependencies can be read and searched by path, less their secret files", async () => {
  const files = ["node_modules/sdk/dist/a.js", "vendor/bundle/gem/a.rb", ".venv/lib/site-packages/a.py"];
  const { root } = repository({
    ...holding("pin", [...files, "node_modules/sdk/.env", "private/node_modules/a.js"]),
    ...{ ".gitignore": "node_modules\ndist\n/vendor/bundle\nprivate", ".venv/.gitignore": "*" },
  });
  const { read, search } = toolsOf(root);
  for (const path of files) expect(await read({ path })).toBe("1\tpin");
  expect(await search({ pattern: "pin", path: "node_modules/sdk" })).toBe("node_modules/sdk/dist/a.js\n1:pin");
  expect(await read({ path: "private/node_modules/a.js" })).toMatch(/^Refused/);
  expect(await search({ pattern: "pin" })).toContain(
    "only when given as path: node_modules/, .venv/lib/, vendor/bundle/.",
  );
});

test("finding nothing names the ignored folders and the clones in them, but no secret one", async () => {
  const { root, write, git } = repository({ ".gitignore": "services/\n/out\n.secrets\n" });
  write(holding("order", ["services/one/a.js", "out/a.js", ".secrets/a"]));
  git("init", "services/one");
  const { search, list } = toolsOf(root);
  for (const result of [await search({ pattern: "order" }), await list({ glob: "*.js" })]) {
    expect(result).toContain("hidden from you: out/, services/.");
    expect(result).toMatch(/Separate repositories.*: services\/one\/\.$/);
  }
  expect(await toolsOf(`${root}/services/one`).search({ pattern: "order" })).toBe("a.js\n1:order");
});

test("a repository inside the workspace has its own ignore files", async () => {
  const { root, git, write } = workspace(holding("x", ["api/a.txt", "api/b.txt"]));
  git("init", "api");
  write({ "api/.git/info/exclude": "b.txt" });
  expect(await toolsOf(root).read({ path: "api/b.txt" })).toMatch(/^Refused/);
  expect(await toolsOf(root).list({})).toBe("api/a.txt");
});

test("a seated folder that its repository ignores goes by its own ignore file", async () => {
  const { root } = repository({
    ".gitignore": "*",
    "notes/.gitignore": "b.md",
    ...holding("x", ["notes/a.md", "notes/b.md"]),
  });
  expect(await toolsOf(`${root}/notes`).list({ glob: "*.md" })).toBe("a.md");
});

test("the user's config opens ignored files, and never a secret one", async () => {
  const files = holding("pin", ["gen/api.ts", "gen/.env", "local.yml"]);
  const { root } = repository({ ...files, ".gitignore": "gen\nlocal.yml" });
  writeConfigFile("config.json", { readIgnored: ["gen/"] });
  expect(await toolsOf(root).search({ pattern: "pin" })).toBe("gen/api.ts\n1:pin");
  writeConfigFile("config.json", { readIgnored: "gen/" });
  expect(await toolsOf(root).read({ path: "gen/api.ts" })).toContain("readIgnored must be a list");
});
