import { symlinkSync } from "node:fs";
import { execaSync } from "execa";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { parseSeatFile, readSeatFile } from "../../src/seats/seat-file.ts";
import { SEATS, seatFile, useProject } from "./project.ts";

const project = useProject();
const read = (name, content) => {
  project.write({ [`${SEATS}/${name}`]: content });
  return readSeatFile(project.path(SEATS, name));
};
const parse = (front) => parseSeatFile(`---\n${front}\n---\nBody`, "fallback");

describe("a file as people save it reads like the clean one", () => {
  const clean =
    "---\nname: Café 审查\ndescription: >\n  Minds the\n  money.\nworkspace: ../ui\n---\nOne.\n\n---\n\nTwo.\n";
  const utf16 = Buffer.from(`\ufeff${clean.replaceAll("\n", "\r\n")}`, "utf16le");
  test.each(
    Object.entries({
      clean,
      "BOM and CRLF": `\ufeff${clean.replaceAll("\n", "\r\n")}`,
      CR: clean.replaceAll("\n", "\r"),
      "UTF-16 LE": utf16,
      "UTF-16 BE": Buffer.from(utf16).swap16(),
      "decomposed accents": clean.normalize("NFD"),
      "blank lines first": `\n\n${clean}`,
      "licence first": `<!--\nMIT\n-->\n${clean}`,
      "spaces after the rules": clean.replace("---\nname", "--- \nname").replace("---\nOne", "---\t\nOne"),
      "tabs for indents": clean.replaceAll("\n  ", "\n\t"),
      "capital keys": clean.replace("name:", "Name:").replace("workspace:", "Workspace:"),
      "no space after the colon": clean.replace("workspace: ", "workspace:"),
      "no-break space after the colon": clean.replace("workspace: ", "workspace:\u00a0"),
      "a broken key of another tool": clean.replace("workspace:", "hint: [a] [b]: c\nworkspace:"),
      "no last newline": clean.trimEnd(),
    }),
  )("%s", (_, content) => {
    expect(read("a.md", content)).toEqual({
      name: "Café 审查",
      description: "Minds the money.",
      workspace: "../ui",
      persona: "One.\n\n---\n\nTwo.",
    });
  });
});

test.each([
  [
    "description: Use when: it is slow\nname: DBA\nmodel: inherit",
    { name: "DBA", description: "Use when: it is slow" },
  ],
  ["name: F#/.NET Tidier\ntools: [a, b]\nallowed-tools: Bash\ncommand: rm", { name: "F#/.NET Tidier" }],
  ["name: 007", { name: "007" }],
  ["name:\nworkspace:\nmodel: ~", {}],
  ["workspace: ~", { workspace: "~" }],
  ['workspace: "C:\\Users\\me"', { workspace: "C:\\Users\\me" }],
  ["  name: Indented\n  description: a: b", { name: "Indented", description: "a: b" }],
  ['{ "name": "Flow" }', { name: "Flow" }],
  ["agent: codex\nmodel: opus[1m] # long context", { agent: "codex", model: "opus[1m]" }],
  ["model: Big Model 4 (preview)", { foreignModel: "Big Model 4 (preview)" }],
  ["model: GPT-5", { foreignModel: "GPT-5" }],
  ["model: [a, b]", { foreignModel: "[a, b]" }],
  ["context: fork\nagent: Explore", {}],
])("front matter %j", (front, fields) => {
  expect(parse(front)).toEqual({ name: "fallback", ...fields, persona: "Body" });
});

test("without front matter, the file is the persona and gives the name", () => {
  expect(read("on-call.md", "# On call\n\nAsk who is paged.")).toEqual({
    name: "on-call",
    persona: "# On call\n\nAsk who is paged.",
  });
  expect(read("tester/SKILL.md", "---\nBreak things.\n---\nThen say how.")).toEqual({
    name: "tester",
    persona: "---\nBreak things.\n---\nThen say how.",
  });
  expect(read("planner.agent.md", "Plan.").name).toBe("planner");
});

test.each([
  ["open.md", "---\nname: A\nYou are A.", /never ends/],
  ["latin.md", Buffer.from("Café", "latin1"), /Save it as UTF-8/],
  ["bare-16.md", Buffer.from("Text", "utf16le"), /Save it as UTF-8/],
  ["large.md", "x".repeat(256 * 1024 + 1), /256 KB/],
  ["flag.md", seatFile({ model: "--dangerously-skip-permissions" }), /cannot be its model/],
  ["command.md", seatFile({ agent: "sh -c id" }), /cannot be its agent/],
  ["path.md", seatFile({ agent: "./run.sh" }), /cannot be its agent/],
  ["empty.md", "\n", /is empty/],
  ["notes.txt", "Text", /not a markdown file/],
])("%s is refused by name and cause", (name, content, cause) => {
  expect(() => read(name, content)).toThrow(cause);
  expect(() => read(name, content)).toThrow(name);
});

test("nothing in front matter is evaluated", () => {
  for (const language of ["js", " javascript", "JS", "coffee"]) {
    expect(() => read("code.md", `---${language}\n{ name: (globalThis.ran = "x") }\n---\n`)).toThrow(
      /code.md.*never run/,
    );
  }
  parse("name: !!js/function 'function () { globalThis.ran = 1 }'\n__proto__: { ran: 1 }");
  expect(globalThis.ran).toBeUndefined();
});

test("a file built to be slow is read all the same", () => {
  const levels = Array.from({ length: 40 }, (_, i) => `k${i + 1}: &k${i + 1} [${`*k${i}, `.repeat(9)}*k${i}]`);
  const merges = Array.from({ length: 4000 }, (_, i) => `k${i + 1}: &k${i + 1} { <<: *k${i}, m${i}: 1 }`);
  for (const front of [
    `k0: &k0 [a]\n${levels.join("\n")}\ndescription: *k40\n? *k40\n: 1`,
    `k0: &k0 { a: 1 }\n${merges.join("\n")}`,
    `description: ${"[".repeat(200_000)}`,
    "\n".repeat(250_000),
  ]) {
    expect(parse(`name: Slow\n${front}`).name).toBe("Slow");
  }
});

test("a pipe, and a link to a secret or to another kind of file, are not read", () => {
  project.write({ [`${SEATS}/a.md`]: "", "home/.ssh/notes.md": "k", "code/app/.discuss/meetings/m.md": "" });
  const linked = (name, target) => {
    symlinkSync(project.path(target), project.path(SEATS, name));
    return () => readSeatFile(project.path(SEATS, name));
  };
  expect(linked("ssh.md", "home/.ssh/notes.md")).toThrow(/secret/);
  expect(linked("log.md", "code/app/.discuss/meetings/m.md")).toThrow(/secret/);
  expect(linked("text.md", "code/ui/a.txt")).toThrow(/not a markdown file/);
  execaSync("mkfifo", [project.path("pipe.md")]);
  expect(linked("pipe.md", "pipe.md")).toThrow(/not a regular file/);
});

test("any body is the persona, and cannot change a field", () => {
  const line = fc.oneof(fc.string({ unit: "grapheme" }), fc.constantFrom("---", "---js", "workspace: /", "name: B"));
  fc.assert(
    fc.property(fc.array(line), (lines) => {
      const body = lines.join("\n");
      expect(parseSeatFile(seatFile({ name: "A" }, body), "x")).toEqual({ name: "A", persona: body.trim() });
    }),
    { seed: 4 },
  );
});

test("any front matter gives a tidy name and safe settings, or a refusal", () => {
  const key = fc.constantFrom("name: ", "model: ", "agent: ", "  ", "- ", "name: |\n  ", "");
  const line = fc.tuple(key, fc.oneof(fc.string(), fc.string({ unit: "binary", maxLength: 200 })));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 4 }), (lines) => {
      let file: ReturnType<typeof parse>;
      try {
        file = parse(lines.map((parts) => parts.join("")).join("\n"));
      } catch (error) {
        return void expect(error).toBeInstanceOf(Refusal);
      }
      expect(file.name).toMatch(/^\P{Cc}{1,80}$/u);
      expect(`${file.model} ${file.agent}`).toMatch(/^[^-\s]\S* [^-\s]\S*$/);
    }),
    { seed: 4, numRuns: 500 },
  );
});
