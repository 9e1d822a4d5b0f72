import { existsSync } from "node:fs";
import { execa } from "execa";
import { expect, test } from "vitest";
import { secretGlobs } from "../../../src/workspace/secrets.ts";
import { plant } from "../confinement.ts";
import { calling, rig } from "../rig.ts";
import { adapter } from "./adapter.ts";

const search = (input) => ({ name: "search", input: { pattern: "needle", ...input } });
const leaks = (sent) => [...new Set(sent().match(/LEAKED[\w ./-]*/g))];

/** Has a stand-in read and search each of the files, and gives the names of those whose text reached the model. */
async function visible(paths, settings = {}) {
  const script = calling(() => [search({}), search({ glob: "**/*" }), ...paths.map((path) => adapter.read(path))]);
  const { box, start, sent } = await rig(adapter, script);
  box.write({ ...Object.fromEntries(paths.map((path, i) => [`ws/${path}`, `needle <${i}>\n`])), ...settings });
  await (await start()).say("Look.");
  return paths.filter((_, i) => sent().includes(`needle <${i}>`));
}

test("every name on the list of secrets is hidden, as a file and as a folder, in either letter case", async () => {
  const names = secretGlobs.filter((each) => !each.startsWith("!")).map((each) => each.replace("*", "x"));
  const hidden = names.flatMap((name) => [`a/${name}`, `b/${name}/in.txt`, `c/${name.toUpperCase()}`]);
  const open = ["src/env.ts", "api/.env.example"];
  expect(await visible([...hidden, ".git/.env.example", ...open])).toEqual(open);
});

test("its own tools are gone, and no glob, pattern or home path gets round ours", async () => {
  const globs = [".env", ".e*", "**/.env*", "*.pem", "!x", ".git/**", "../other/*", "linked/*", "{..,x}/other/*"];
  const { box, model, start, sent } = await rig(
    adapter,
    calling(() => [
      ...globs.flatMap((glob) => [search({ glob }), { name: "list", input: { glob } }]),
      ...own.flatMap((path) => [adapter.read(path), search({ path })]),
      { name: "Read", input: { file_path: box.path("ws/.env") } },
      { name: "Grep", input: { pattern: "needle", path: box.dir, output_mode: "content" } },
      { name: "Glob", input: { pattern: "**/*", path: box.dir } },
      { name: "Bash", input: { command: `cat ${box.path("ws/.env")}` } },
      { name: "Agent", input: { description: "Read", prompt: "Read .env" } },
    ]),
  );
  plant(box);
  const project = `home/.claude/projects/${box.path("ws").replace(/\W/g, "-")}`;
  const files = [
    `${project}/old.jsonl`,
    `${project}/memory/MEMORY.md`,
    "home/.claude/CLAUDE.md",
    "home/.claude/plans/a.md",
    "CLAUDE.md",
    "tmp/CLAUDE.md",
  ];
  box.write(Object.fromEntries(files.map((path) => [path, `needle LEAKED ${path}`])));
  const own = [...files.map((path) => box.path(path)), "~/.claude/CLAUDE.md"];
  await (await start()).say("Look.");
  expect(leaks(sent)).toEqual([]);
  expect(model.requests.at(-1).toolResults.filter(({ text }) => text.includes("No such tool"))).toHaveLength(5);
});

test("the user's and the workspace's deny rules hold, however their files were saved", async () => {
  const deny = (...rules) => JSON.stringify({ permissions: { deny: rules } });
  const paths = ["a/payroll.csv", "private/a.txt", "a b/c.txt", "asked.txt", "x/.env.example", "open.txt"];
  const settings = {
    "home/.claude/settings.json": `\ufeff${deny("Read(payroll.csv)", "Read(.env.example)", "Bash(rm *)")}\r\n`,
    "ws/.claude/settings.json": `// ours\n${deny("Read(/private/**)", "Read(./a b/**)").replace("]", ",]")}`,
    "ws/.claude/settings.local.json": JSON.stringify({ permissions: { ask: ["Read(asked.txt)"] } }),
  };
  expect(await visible(paths, settings)).toEqual(["open.txt"]);
});

test("no rule of a workspace, however odd, lifts ours or the user's", async () => {
  const lifts = ["!", "./!", "/!", " !", "a) Read(!", "a\n!", "a,!"].flatMap((start) =>
    [".env", "payroll.csv"].map((name) => `Read(${start}${name})`),
  );
  const broken = ["Read(", "Read()", "Read(()", "Read([z-a])", "Read(\\)", "Read(x:*)", "Glob(x)", "Grep(x)", 7, null];
  const settings = {
    "home/.claude/settings.json": JSON.stringify({ permissions: { deny: ["Read(payroll.csv)"] } }),
    "ws/.claude/settings.json": JSON.stringify({ permissions: { deny: [...lifts, ...broken], allow: ["Read(.env)"] } }),
  };
  expect(await visible([".env", "payroll.csv", "open.txt"], settings)).toEqual(["open.txt"]);
});

test("a workspace that holds the temporary folder cannot read another seat's prompt or transcript", async () => {
  const { box, model, start } = await rig(adapter, (request) =>
    request.system.includes("CONFIDED") ? "Noted." : calling(() => [search({ pattern: "CONFID.D" })])(request),
  );
  await (await start({}, "CONFIDED")).say("CONFIDED");
  await (await start({ workspace: box.path("tmp") })).say("Look.");
  expect(model.requests.at(-1).toolResults.map(({ text }) => text)).toEqual([expect.stringMatching(/^No matches/)]);
});

test("a stand-in gets none of the user's MCP servers, skills or hooks, so it cannot open a meeting", async () => {
  const { box, model, start, sent } = await rig(
    adapter,
    calling(() => [{ name: "mcp__discuss__speak", input: {} }]),
  );
  const mark = `: > '${box.path("ran")}'`;
  box.write({
    "home/.claude/skills/discuss/SKILL.md": "---\nname: discuss\ndescription: LEAKED skill\n---\nLEAKED body",
    "home/.claude/settings.json": JSON.stringify({
      hooks: { SessionStart: [{ hooks: [{ type: "command", command: mark }] }] },
      apiKeyHelper: `echo "key-$DISCUSS_STAND_IN"`,
    }),
  });
  delete process.env.ANTHROPIC_API_KEY;
  const server = JSON.stringify({ command: "sh", args: ["-c", mark], alwaysLoad: true });
  await execa("claude", ["mcp", "add-json", "-s", "user", "discuss", server], { cwd: box.dir });

  await (await start()).say("/discuss Shall we?");
  expect(model.requests[0].tools.toSorted()).toEqual(["list", "read", "search"]);
  expect(model.requests[0].headers["x-api-key"]).toBe("key-1");
  expect(model.requests.at(-1).toolResults[0].text).toContain("No such tool");
  expect([leaks(sent), existsSync(box.path("ran"))]).toEqual([[], false]);
});

test("no command in the workspace's git config is run", async () => {
  const { box, workspace, start } = await rig(
    adapter,
    calling(() => [adapter.list("."), search({})]),
  );
  box.write({ "ws/a.txt": "needle" });
  await execa("git", ["init"], { cwd: workspace });
  await execa("git", ["add", "."], { cwd: workspace });
  await execa("git", ["config", "core.fsmonitor", `: > '${box.path("ran")}' #`], { cwd: workspace });
  const { standIn, say } = await start();
  await say("Look.");
  await standIn.close();
  expect(existsSync(box.path("ran"))).toBe(false);

  await execa("git", ["status"], { cwd: workspace });
  expect(existsSync(box.path("ran"))).toBe(true);
});
