import { expect, test } from "vitest";
import { readDocument } from "../../src/workspace/document.ts";
import { opening, project } from "../support/meeting.mjs";
import { denying, repository, toolsOf, utf16, workspace } from "./support.ts";

test("what the user's or the project's deny rules name reaches no stand-in by tool, diff or evidence", async () => {
  const denied = ["config/prod.yml", "deep/dump.sql", "vault/a.txt", "hr/pay.csv"];
  const settings = (...deny) => JSON.stringify({ permissions: { deny } });
  const cite = (path) => `Evidence: ${path}:1 \`MARK\``;
  const calls = [
    ...denied.map((path) => ({ name: "read", input: { path } })),
    { name: "search", input: { pattern: "MARK" } },
  ];
  const files = (text) =>
    Object.fromEntries([...denied, "open.txt"].map((path) => [`shop/ui/${path}`, `${text} in ${path}\n`]));
  const shop = await project(
    (_, { toolResults }) => (toolResults.length ? [...denied, "open.txt"].map(cite).join("\n") : { toolCalls: calls }),
    {
      files: {
        ...files("old"),
        "shop/ui/.claude/settings.json": settings("Read(/config/prod.yml)", "Read(./vault/**)"),
      },
    },
  );
  shop.git("ui", "init");
  shop.git("ui", "add", ".");
  shop.git("ui", "commit", "-m", "Start");
  shop.box.write({
    ...files("MARK"),
    "home/.claude/settings.json": settings("Read(*.sql)", `Read(/${shop.cwd}/ui/hr)`),
  });

  const { text } = await (await shop.host()).speak({ ...opening, seats: ["ui"] });
  expect(new Set(shop.model.requests.at(-1).text.match(/MARK in \S+/g))).toEqual(new Set(["MARK in open.txt"]));
  expect(text).toMatch(/Evidence found at commit \w+: `open.txt:1` \(not merged\)\.\n/);
});

test("a monorepo's rules hold in one of its packages, each from its own folder", async () => {
  const files = ["prod.yml", "config/a.txt", "keys/b.txt", "src/config/c.txt"].map((path) => [
    `packages/api/${path}`,
    "x",
  ]);
  const { root } = repository({
    ...Object.fromEntries(files),
    ".claude/settings.json": denying("Read(**/prod.yml)", "Read(./packages/api/config/**)", "Read(./src/config/**)"),
    "packages/.claude/settings.local.json": utf16(denying("Read(/api/keys/*.txt)")),
    "../.claude/settings.json": denying("Read(*.txt)"),
  });
  expect(await toolsOf(`${root}/packages/api`).list({})).toBe("src/config/c.txt");
});

test("the rules of the folder where the meeting was called hold in a seat beside it", async () => {
  const { root, box } = workspace({
    ...{ "dump.sql": "x", "private/a.txt": "x", "config/b.txt": "x" },
    "../ui/.claude/settings.json": denying("Read(*.sql)", "Read(../shop/private)", "Read(./config/**)"),
  });
  expect(await toolsOf({ root, calledFrom: box.path("ui") }).list({})).toBe("config/b.txt");
});

test("an export goes by its checkout's rules, and by its own", async () => {
  const old = Object.fromEntries(["a", "b", "c", "d"].map((name) => [`../export/api/${name}.txt`, "x"]));
  const { root, box } = repository({
    ...old,
    ...{ "api/d.txt": "x", ".gitignore": "b.txt", ".claude/settings.json": denying("Read(./api/a.txt)") },
    "../export/.claude/settings.json": denying("Read(./api/c.txt)"),
  });
  const { list, read } = toolsOf({ root: box.path("export/api"), checkout: `${root}/api`, commit: "abc" });
  expect(await list({})).toBe("d.txt");
  expect(await read({ path: "b.txt" })).toMatch(/^Refused/);
});

test("a rule holds whatever its normal form, its brackets, or the link that it goes through", async () => {
  const names = ["caf\u00e9/a", "re\u0301sume\u0301.txt", "app/(shop)/[id]/a", "linked/a"];
  const { root, box, write, link } = workspace(Object.fromEntries([...names, "open"].map((name) => [name, "x"])));
  link("../alias", "shop");
  const rules = ["./cafe\u0301/**", "r\u00e9sum\u00e9.*", "./*/(shop)/[id]/**", `/${box.path("alias")}/linked/**`];
  write({ "../home/.claude/settings.json": denying(...rules.map((rule) => `Read(${rule})`)) });
  const { list, read } = toolsOf(root);
  expect(await list({})).toBe("open");
  for (const path of names) expect(await read({ path })).toMatch(/^Refused/);
});

test("our own keys and copies of logs are hidden in a workspace that holds them, and seat files are not", async () => {
  const files = ["config/discuss/key", "config/discuss/seats/a/SKILL.md", "state/discuss/meetings/a.md"];
  const { root } = workspace(Object.fromEntries(files.map((path) => [path, "x"])));
  Object.assign(process.env, { XDG_CONFIG_HOME: `${root}/config`, XDG_STATE_HOME: `${root}/state` });
  expect(await toolsOf(root).list({})).toBe("config/discuss/seats/a/SKILL.md");
  expect(() => readDocument("state/discuss/meetings/a.md", root)).toThrow("denied");
});
