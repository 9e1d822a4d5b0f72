import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { checkCitations } from "../../src/workspace/citations.ts";
import { pipeAt, repository, savings, seeded, workspace } from "./support.ts";

const check = async (root, citation, options?) => (await checkCitations({ root }, [citation], options)).findings[0];
const code = "// Orders\nexport function total(order) {\n\treturn sum(\n    order.items,\n  );\n}\nconst café = 1;\n";

describe("quotes", () => {
  test.each([
    ["total(order)", 2],
    ["  return   sum( order.items, );", 3],
    ["function total(...) { … items", 2],
    ["... order.items ...", 4],
    ["order.items ... function", undefined],
    ["total(...order)", undefined],
    ["Total(order)", undefined],
    ["const cafè", undefined],
    ["", undefined],
    [" ... ", undefined],
  ])("%j is at line %s", async (quote, line) => {
    const { root } = workspace({ "a.ts": code });
    expect(await check(root, { path: "a.ts", line: 1, quote })).toEqual(line && { path: "a.ts", line });
  });

  test("the cited lines win, then the nearest within fifty, or any where that is asked for", async () => {
    const { root } = workspace({ "a.ts": `hit\nhit\n${"filler text\n".repeat(197)}hit end\n` });
    const at = async (where, options?) => (await check(root, { path: "a.ts", quote: "hit", ...where }, options))?.line;
    const lines = [0, 1, 2, 52, 53, 149, 150, 250, 251, 9999];
    const none = undefined;
    expect(await Promise.all(lines.map((line) => at({ line })))).toEqual([
      1,
      1,
      2,
      2,
      none,
      none,
      200,
      200,
      none,
      none,
    ]);
    expect(await at({ line: 3, endLine: 200 })).toBe(200);
    expect([await at({ line: 120 }, { anywhere: true }), await at({ quote: "end" })]).toEqual([200, 200]);
    expect(await at({ quote: "hit hit ... end" })).toBeUndefined();
  });

  test.each(Object.keys(savings))("a file saved as %s matches", async (saving) => {
    const { root } = workspace({ "a.ts": savings[saving](code) });
    const citations = ["// Orders", "sum( order.items", "const café = 1"].map((quote) => ({ path: "a.ts", quote }));
    expect((await checkCitations({ root }, citations)).findings.map((found) => found?.line)).toEqual([1, 3, 7]);
  });

  test("any run of a file's words is found at its own line, however both are spaced", async () => {
    const { root, write } = workspace();
    const word = fc.tuple(fc.stringMatching(/^[ab(.é]{0,3}[ab]$/), fc.constantFrom(" ", "\t ", "\n", "\r\n\n  "));
    const words = fc.array(word, { minLength: 1, maxLength: 40 });
    const property = fc.asyncProperty(words, fc.nat(), fc.integer({ min: 1, max: 5 }), async (words, n, length) => {
      const start = n % words.length;
      write({ "a.txt": words.flat().join("") });
      const line = words.slice(0, start).flat().join("").split("\n").length;
      const quote = words
        .slice(start, start + length)
        .map(([text]) => text)
        .join("  ");
      const { findings, slight } = await checkCitations({ root }, [{ path: "a.txt", line, quote }]);
      expect(findings).toEqual([slight[0] ? undefined : { path: "a.txt", line }]);
      if (quote.includes(" ") && quote.match(/[ab]/g).length >= 3) expect(slight).toEqual([false]);
      expect(await check(root, { path: "a.txt", line, quote: `${quote}z` })).toBeUndefined();
    });
    await fc.assert(property, seeded);
  });
});

describe("what a quote shows", () => {
  const source = [
    "export function save(order) {",
    "  // validate(order)",
    "  if (debug) log(order);",
    "  db.put(order.country); /* no retry */",
    '  const url = "https://a.example/ok";',
    "  return url;",
    "}",
    "function other() { throw new Error(); }",
    "x = 1",
    "const 税率 = 8;",
    ...Array.from({ length: 6 }, (_, i) => `let v${i};`),
  ].join("\n");
  const verdicts = async (quotes, text = source, path = "a.ts") => {
    const citations = quotes.map((quote) => ({ path, line: 1, quote }));
    const { findings, slight } = await checkCitations({ root: workspace({ [path]: text }).root }, citations);
    return findings.map((found, i) => ({ ...found, path: undefined, ...(slight[i] && { slight: true }) }));
  };

  test("one that could be anywhere, or that joins unrelated lines, is slight and not found", async () => {
    const quotes = [
      "e",
      "{",
      ");",
      "",
      "rder",
      "let",
      "if (…country…) … throw",
      "if (…country)",
      "function save … throw",
    ];
    expect(await verdicts(quotes)).toEqual(quotes.map(() => ({ slight: true })));
  });

  test("a short one that does identify its line is found, and so are ellipses within one block", async () => {
    const lines = {
      "x = 1": 9,
      debug: 3,
      税率: 10,
      "let v2": 13,
      "save(…) { … db.put(": 1,
      "const url … return url; }": 5,
    };
    expect(await verdicts(Object.keys(lines))).toEqual(Object.values(lines).map((line) => ({ line })));
  });

  test("one that is only in a comment is marked so", async () => {
    const quotes = ["validate(order)", "no retry", "country); /* no retry", "a.example/ok"];
    expect(await verdicts(quotes)).toEqual([
      { line: 2, comment: true },
      { line: 4, comment: true },
      { line: 4 },
      { line: 5 },
    ]);
    const text = 'pay("#fee paid") # refund(order)\n';
    expect(await verdicts(["fee paid", "refund(order)"], text, "a.py")).toEqual([
      { line: 1 },
      { line: 1, comment: true },
    ]);
    expect(await verdicts(["refund(order)"], text, "a.md")).toEqual([{ line: 1 }]);
  });

  test("a masked value is found as it was shown and counts as merged, and a right guess at it is not found", async () => {
    const { root } = repository({ "db.yml": "password: MADEUP-local-1\n" });
    const citations = ["password: [masked]", "password: MADEUP-local-1", "MADEUP"].map((quote) => ({
      path: "db.yml",
      quote,
    }));
    expect((await checkCitations({ root }, citations)).findings).toEqual([
      { path: "db.yml", line: 1 },
      undefined,
      undefined,
    ]);
  });

  test("a notebook's cell is found as it was typed", async () => {
    const cell = 'df = df[df["country"] == "US"]';
    const { root } = repository({ "a.ipynb": JSON.stringify({ cells: [{ source: [`${cell}\n`] }] }, null, 1) });
    expect(await check(root, { path: "a.ipynb", line: 1, quote: cell })).toEqual({ path: "a.ipynb", line: 5 });
  });
});

test("removed lines are found where that is asked for: in an edited, a deleted and a renamed file", async () => {
  const kept = "keep(one);\nkeep(two);\nkeep(three);\n";
  const files = { "a.ts": `${kept}legacy(a);\n`, "b.ts": "legacy(b);\n", "c.ts": `legacy(c);\n${kept.toUpperCase()}` };
  const { root, git, commit, write } = repository({
    ...files,
    ".env": "legacy(env);\n",
    "d.yml": "password: MADEUP-old-1\n",
  });
  const removedSince = git("rev-parse", "HEAD");
  git("rm", "b.ts", ".env", "d.yml");
  git("mv", "c.ts", "new.ts");
  commit({ "new.ts": kept.toUpperCase() });
  write({ "a.ts": kept });
  const quotes = {
    "a.ts": "legacy(a)",
    "b.ts": "legacy(b)",
    "new.ts": "legacy(c)",
    ".env": "legacy(env)",
    "d.yml": "MADEUP-old-1",
  };
  const citations = [...Object.entries(quotes), ["a.ts", "keep(two)"]].map(([path, quote]) => ({
    path,
    line: 1,
    quote,
  }));
  expect((await checkCitations({ root }, citations, { removedSince })).findings).toEqual([
    { path: "a.ts", line: 4, removed: true },
    { path: "b.ts", line: 1, removed: true },
    { path: "c.ts", line: 1, removed: true },
    undefined,
    undefined,
    { path: "a.ts", line: 2 },
  ]);
  expect(await check(root, citations[0])).toBeUndefined();
  expect(await check(root, citations[0], { removedSince: "--output=x" })).toBeUndefined();
});

describe("paths", () => {
  test("a package's stand-in may cite from the repository's root, and still not outside its package", async () => {
    const { root } = repository({ "apps/ui/a.ts": "one", "apps/api/a.ts": "one" });
    const at = (path) => check(`${root}/apps/ui`, { path, quote: "one" });
    for (const path of ["apps/ui/a.ts", "shop/apps/ui/a.ts"]) expect(await at(path)).toEqual({ path: "a.ts", line: 1 });
    for (const path of ["apps/api/a.ts", "apps/ui/../api/a.ts"]) expect(await at(path)).toBeUndefined();
  });

  test("come back relative, however they were written", async () => {
    const { root } = workspace({ "my src/a.ts": "one", "shop/b.ts": "one" });
    for (const path of [`${root}/my src/a.ts`, "./my src/a.ts", ".\\my src\\a.ts", "shop/my src/a.ts"])
      expect(await check(root, { path, quote: "one" })).toEqual({ path: "my src/a.ts", line: 1 });
    expect((await check(root, { path: "shop/b.ts", quote: "one" })).path).toBe("shop/b.ts");
  });

  test("a right guess at an outside or secret file gives what a missing file gives", async () => {
    const { box, root, link } = repository({
      "../other/a.txt": "pin",
      "api/.env": "pin",
      "a.pem": "pin",
      ".discuss/a": "pin",
    });
    const links = { out: "../other", "out.txt": "../other/a.txt", "note.txt": "a.pem" };
    for (const [path, target] of Object.entries(links)) link(path, target);
    pipeAt(`${root}/pipe`);
    const outside = ["../other/a.txt", box.path("other/a.txt"), "shop/../other/a.txt", "out/a.txt", "out.txt"];
    const missing = await checkCitations({ root }, [{ path: "missing", quote: "pin" }]);
    expect(missing.findings).toEqual([undefined]);
    for (const path of [
      ...outside,
      "api/.env",
      "shop/api/.env",
      "a.pem",
      "note.txt",
      ".discuss/a",
      "pipe",
      "api",
      "\0",
    ])
      expect(await checkCitations({ root }, [{ path, quote: "pin" }]), path).toStrictEqual(missing);
  });
});

describe("unmerged lines", () => {
  async function unmerged(root, path, quotes) {
    const { findings } = await checkCitations(
      { root },
      quotes.map((quote) => ({ path, quote })),
    );
    return quotes.filter((_, i) => findings[i].unmerged);
  }

  test("are those on a branch, uncommitted or untracked, and not their neighbours", async () => {
    const { root, git, commit, write } = repository({ "a.ts": "old\nlast\n" });
    git("switch", "-c", "feature");
    commit({ "a.ts": "branch\nold\nlast\n" });
    write({ "a.ts": "branch\r\nold\r\ndirty\r\nlast\r\n", "new.ts": "new" });
    const quotes = ["branch", "old", "dirty", "last", "old dirty"];
    expect(await unmerged(root, "a.ts", quotes)).toEqual(["branch", "dirty", "old dirty"]);
    expect(await unmerged(root, "new.ts", ["new"])).toEqual(["new"]);
    expect((await checkCitations({ root }, [])).commit).toBe(git("rev-parse", "--short", "HEAD"));
  });

  test("a new copy of an old line is unmerged, and the old one is not", async () => {
    const { root, write } = repository({ "a.ts": "one\nreturn;\ntwo\n" });
    write({ "a.ts": "zero\nreturn;\none\nreturn;\ntwo\n" });
    const { findings } = await checkCitations(
      { root },
      [2, 4].map((line) => ({ path: "a.ts", line, quote: "return" })),
    );
    expect(findings.map((found) => found.unmerged)).toEqual([true, undefined]);
  });

  test("a line that main has since changed, or has taken by a squash, is merged", async () => {
    const { root, git, commit } = repository({ "a.ts": "old\n" });
    git("branch", "feature");
    commit({ "a.ts": "changed\nsquashed\n" });
    git("switch", "feature");
    commit({ "a.ts": "old\nsquashed\nmine\n" });
    expect(await unmerged(root, "a.ts", ["old", "squashed", "mine"])).toEqual(["mine"]);
  });

  test("a repository inside the workspace answers for its own files", async () => {
    const { root, git, write } = repository();
    write({ "lib/a.ts": "old\n" });
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Work"]]) git("-C", "lib", ...args);
    write({ "lib/a.ts": "old\ndirty\n" });
    expect(await unmerged(root, "lib/a.ts", ["old", "dirty"])).toEqual(["dirty"]);
  });
});
