import { existsSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { describeCall, workspaceTools } from "../../src/workspace/tools.ts";
import { pipeAt, repository, savings, seeded, toolsOf, workspace } from "./support.ts";

const numbers = (n) => Array.from({ length: n }, (_, i) => i + 1);

/** Everything that a tool gives when its hints for more are followed. */
async function allPages(tool, input) {
  const lines = (await tool(input)).split("\n");
  const offset = /offset=(\d+)/.exec(lines.at(-1))?.[1];
  return offset ? [...lines.slice(0, -1), ...(await allPages(tool, { ...input, offset }))] : lines;
}

describe("confinement", () => {
  function guarded() {
    const hidden = [
      "../other/a.txt",
      "../shop-2/a.txt",
      ".env",
      "a/.ENV.local",
      "a/tls.key",
      ".discuss/a.md",
      ".git/x",
    ];
    const made = workspace({
      ...Object.fromEntries(hidden.map((path) => [path, "pin LEAKED\n"])),
      "a/ok.txt": "pin\n",
    });
    made.write({ ".ssh/a\nb.txt": "pin LEAKED\n" });
    const links = { out: "../other", "out.txt": "../other/a.txt", "note.txt": ".env", logs: ".discuss", loop: "loop" };
    for (const [path, target] of Object.entries(links)) made.link(path, target);
    pipeAt(`${made.root}/pipe`);
    const paths = [...hidden, ...Object.keys(links), "pipe", "..", "out/a.txt", "logs/a.md", "a/../.env", "a\\tls.key"];
    return { ...made, paths: [...paths, made.box.path("other/a.txt"), `${made.root}/.env`] };
  }

  test("outside, secret and special files are refused just as a missing one is", async () => {
    const { root, paths } = guarded();
    for (const tool of Object.values(toolsOf(root))) {
      const answer = async (path) => (await tool({ path, pattern: "pin" })).replace(`at ${path}:`, "");
      const missing = await answer("missing.txt");
      expect(missing).toMatch(/^Refused/);
      for (const path of paths) expect(await answer(path), path).toBe(missing);
    }
  });

  test("no glob reaches them", async () => {
    const { list, search } = toolsOf(guarded().root);
    for (const glob of [undefined, "*", "**", "**/*.txt", "!*.md"]) {
      expect(await list({ glob })).toBe("a/ok.txt");
      expect(await search({ pattern: "pin", glob })).toBe("a/ok.txt\n1:pin");
    }
    for (const glob of [".env", "*.key", "../**", "out/*"]) expect(await list({ glob })).toMatch(/^No files/);
  });

  test("no path made of these parts reads one", async () => {
    const { read } = toolsOf(guarded().root);
    const part = fc.constantFrom(
      "..",
      ".",
      "",
      "a",
      "out",
      "logs",
      "shop",
      "other",
      "a.txt",
      "a.md",
      ".env",
      "note.txt",
    );
    const path = fc.tuple(fc.array(part, { maxLength: 5 }), fc.constantFrom("/", "\\"));
    const safe = async ([parts, slash]) => !(await read({ path: `./${parts.join(slash)}` })).includes("LEAKED");
    await fc.assert(fc.asyncProperty(path, safe), { ...seeded, numRuns: 1000 });
  });

  test("a link that stays inside works, and so does a workspace named through a link", async () => {
    const { box, link } = workspace({ "a.txt": "one\n" });
    link("b.txt", "a.txt");
    link("../alias", "shop");
    const { read } = toolsOf(box.path("alias"));
    for (const path of ["b.txt", box.path("alias/a.txt"), box.path("shop/a.txt")])
      expect(await read({ path })).toBe("1\tone");
  });

  test("neither a ripgrep config nor a pattern passes options", async () => {
    const { box, root, write } = workspace({ "--pre=sh": "--files\n", "run.sh": ": > ../ran\n" });
    write({ "../config": "--pre=sh\n" });
    process.env.RIPGREP_CONFIG_PATH = box.path("config");
    const { search } = toolsOf(root);
    for (const path of [".", "--pre=sh"])
      expect(await search({ pattern: "--files", path })).toBe("--pre=sh\n1:--files");
    expect(existsSync(box.path("ran"))).toBe(false);
  });
});

describe("ignore files", () => {
  const files = { ".gitignore": "dist\n*.gen.ts\n", "dist/a.ts": "x", "src/a.ts": "x", "src/b.gen.ts": "x" };

  test.each(Object.entries({ workspace, repository }))(
    "are honoured in a %s, but not those above it",
    async (_, make) => {
      const { list, search, read } = toolsOf(make({ ...files, "../.gitignore": "a.ts\n" }).root);
      expect(await list({})).toBe(".gitignore\nsrc/a.ts");
      expect(await list({ path: "src" })).toBe("src/a.ts");
      expect(await search({ pattern: "x", glob: "*.ts" })).toBe("src/a.ts\n1:x");
      expect(await search({ pattern: "x", path: "dist" })).toMatch(/^Refused/);
      expect(await read({ path: "src/b.gen.ts" })).toMatch(/^Refused/);
    },
  );

  test("a monorepo's apply in its subfolder", async () => {
    expect(await toolsOf(`${repository(files).root}/src`).list({})).toBe("a.ts");
  });
});

describe("output", () => {
  test.each(Object.keys(savings))("a file saved as %s is read and searched", async (saving) => {
    const { read, search } = toolsOf(workspace({ "a.txt": savings[saving]("one\ntwo\n") }).root);
    expect(await read({ path: "a.txt" })).toBe("1\tone\n2\ttwo");
    expect(await search({ pattern: "^(one|two)$" })).toBe("a.txt\n1:one\n2:two");
  });

  test("following the hints gives every line, match and file once", async () => {
    const names = numbers(250).map((n) => `f${1000 + n}.md`);
    const files = { ...Object.fromEntries(names.map((name) => [name, ""])), "a.txt": numbers(900).join("\n") };
    const { read, search, list } = toolsOf(workspace(files).root);
    expect(await allPages(read, { path: "a.txt" })).toEqual(numbers(900).map((n) => `${n}\t${n}`));
    const matches = (await allPages(search, { pattern: "0$" })).filter((line) => line !== "a.txt");
    expect(matches).toEqual(numbers(90).map((n) => `${n}0:${n}0`));
    expect(await allPages(list, { glob: "*.md" })).toEqual(names);
  });

  test("few matches come with the lines around them, once each, and many come alone", async () => {
    const { search } = toolsOf(
      workspace({
        "a.txt": numbers(400)
          .map((n) => `  n${n}`)
          .join("\n"),
        "b.txt": "n20\n",
      }).root,
    );
    const around = numbers(14).map((i) => `${16 + i}${[20, 22].includes(16 + i) ? ":" : "-"}  n${16 + i}`);
    expect(await search({ pattern: "n2[02]$" })).toBe(["a.txt", ...around, "b.txt", "1:n20"].join("\n"));
    expect(await search({ pattern: "5$" })).toMatch(/^a.txt\n5:n5\n15:n15\n/);
  });

  test("a read gives 200 lines, or all if few would be left", async () => {
    const { read } = toolsOf(workspace({ long: numbers(300).join("\n"), short: numbers(240).join("\n") }).root);
    expect(await read({ path: "long" })).toMatch(/\n200\t200\n\[1-200 of 300 lines. For more: offset=201\]$/);
    expect(await read({ path: "short" })).toMatch(/\n240\t240$/);
  });

  test("a large folder is outlined", async () => {
    const files = Object.fromEntries(numbers(250).map((n) => [`src/many/${n}.ts`, ""]));
    const { list } = toolsOf(workspace({ ...files, "src/main.ts": "" }).root);
    expect(await list({})).toMatch(/^src\/main.ts\nsrc\/many\/ \(250 files\)\n\[251 files/);
  });

  test("long lines, floods, binaries and huge files are bounded", async () => {
    const files = { wide: `${"x".repeat(9000)}\n`.repeat(3000), some: `${"x".repeat(9000)}\n`.repeat(99), bin: "x\0" };
    const { read, search } = toolsOf(workspace(files).root);
    expect(await read({ path: "wide" })).toContain("over 16 MB");
    expect(await read({ path: "bin" })).toContain("not a text file");
    expect(await search({ pattern: "x", path: "bin" })).toMatch(/^No matches/);
    expect(await read({ path: "some" })).toMatch(/^.{20000,25000}offset=\d+\]$/s);
    expect(await search({ pattern: "x" })).toMatch(/^.{1,25000}narrow the pattern.*$/s);
  });

  test("globs match as models write them", async () => {
    const { list } = toolsOf(workspace({ "app/(shop)/[id]/+page.tsx": "", "b.md": "" }).root);
    for (const glob of ["*.{ts,tsx}", "app/**", "./app/**/*.tsx", "app/(shop)/[id]/*", "+page.*", "(shop)/**"])
      expect(await list({ glob, path: "app" }), glob).toBe("app/(shop)/[id]/+page.tsx");
    for (const glob of ["./app/**", "app/**/*page.{ts,tsx}", "{app/**/*.tsx,lib/a.ts}", "**/*page*"])
      expect(await list({ glob }), glob).toBe("app/(shop)/[id]/+page.tsx");
  });
});

describe("bad input", () => {
  test("a pathological pattern or glob ends", async () => {
    const { search, list } = toolsOf(workspace({ ["a".repeat(200)]: `${"a".repeat(50_000)}!\n` }).root);
    expect(await search({ pattern: "^(a+)+$" })).toMatch(/^No matches/);
    expect(await search({ pattern: "((\\w{999}){999}){999}" })).toMatch(/^Refused/);
    expect(await search({ pattern: "a(" })).toContain("unclosed group");
    expect(await list({ glob: `${"*a".repeat(30)}?b` })).toContain("too long");
  });

  test("any input gives a result or a refusal", async () => {
    const tools = Object.values(toolsOf(workspace({ "a.txt": "one\n" }).root));
    const value = fc.oneof(fc.jsonValue({ maxDepth: 1 }), fc.constantFrom("a.txt", "\0", "\n", "[", "{", "\\", "!"));
    const fields = { path: fc.constantFrom("a.txt", ".", "\0", 1), pattern: value, glob: value, offset: value };
    const input = fc.oneof(value, fc.record(fields, { requiredKeys: [] }));
    const answers = async (tool, input) => typeof (await tool(input)) === "string";
    await fc.assert(fc.asyncProperty(fc.constantFrom(...tools), input, answers), seeded);
  });

  test("a refusal names the call that would work, and a cancel stops a search", async () => {
    const { root } = workspace();
    expect(await toolsOf(root).read({ file_path: "a" })).toContain("Call read({ path: string, offset?: integer");
    await expect(toolsOf(root, AbortSignal.abort()).search({ pattern: "a" })).rejects.toThrow(/abort/);
  });
});

test("the definitions are short, and a call is described in one harmless line", () => {
  expect(JSON.stringify(workspaceTools(".")).length).toBeLessThan(1000);
  expect(describeCall("read", { path: "src/a.ts" })).toBe("reading src/a.ts");
  expect(describeCall("search", { pattern: "a\n\u001b[2J" })).toBe("searching for a \ufffd[2J");
  expect(describeCall("list", null)).toBe("listing files");
});
