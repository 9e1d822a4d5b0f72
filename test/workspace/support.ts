import { execFileSync } from "node:child_process";
import { mkdirSync, symlinkSync } from "node:fs";
import { onTestFinished } from "vitest";
import { Refusal } from "../../src/base/refusal.ts";
import { workspaceTools } from "../../src/workspace/tools.ts";
import { useEnvironment } from "../stand-ins/support.ts";
import { sandbox } from "../support/sandbox.mjs";

/** The workspace `shop` with these files, in a clean environment, until the test ends. */
export function workspace(files = {}) {
  const box = sandbox();
  onTestFinished(box.remove);
  useEnvironment(box.env);
  const root = box.path("shop");
  mkdirSync(root);
  const write = (more) => box.write(Object.fromEntries(Object.entries(more).map(([k, v]) => [`shop/${k}`, v])));
  const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
  const git = (...args) =>
    execFileSync("git", [...identity, ...args], { cwd: root, stdio: "pipe" })
      .toString()
      .trim();
  write(files);
  return {
    box,
    root,
    write,
    git,
    link: (path, target) => symlinkSync(target, box.path("shop", path)),
    commit(more = {}) {
      write(more);
      git("add", "--all");
      git("commit", "--allow-empty", "-m", "Work");
    },
  };
}

/** A workspace whose files are committed on main. */
export function repository(files = {}) {
  const made = workspace();
  made.git("init", "-b", "main");
  made.commit(files);
  return made;
}

/** Each tool as a function that gives its result, or its refusal after "Refused: ". */
export function toolsOf(where, signal = new AbortController().signal) {
  const refused = (error) => (error instanceof Refusal ? `Refused: ${error.message}` : Promise.reject(error));
  const tools = workspaceTools(typeof where === "string" ? { root: where } : where);
  return Object.fromEntries(tools.map(({ name, run }) => [name, (input) => run(input, { signal }).catch(refused)]));
}

export const denying = (...deny) => JSON.stringify({ permissions: { deny } });

export const pipeAt = (path) => execFileSync("/usr/bin/mkfifo", [path]);

export const utf16 = (text) => Buffer.from(`\ufeff${text}`, "utf16le");

/** The ways in which people's editors save one text. */
export const savings = {
  plain: (text) => text,
  CRLF: (text) => text.replaceAll("\n", "\r\n"),
  BOM: (text) => `\ufeff${text}`,
  "UTF-16": (text) => utf16(text.replaceAll("\n", "\r\n")),
  "UTF-16 big-endian": (text) => utf16(text).swap16(),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};

export const seeded = { seed: 20270102, numRuns: 200 };
