import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { onTestFinished, vi } from "vitest";
import { Log } from "../../src/log/log.ts";
import { sandbox } from "../support/sandbox.mjs";

/** A sandbox whose state folder this process uses too, so that it and the commands see the same meetings. */
export function home() {
  const box = sandbox();
  vi.stubEnv("XDG_STATE_HOME", box.path("home/.local/state"));
  onTestFinished(() => {
    vi.useRealTimers();
    vi.unstubAllEnvs();
    vi.restoreAllMocks();
    box.remove();
  });
  return box;
}

export const add = (log, text, facts, from = "ui") => log.append(() => [{ from, text, facts }]);

/** A new log in that project, with an entry for each text. */
export async function logIn(project, texts, header = {}) {
  const usual = { discuss: 1, id: crypto.randomUUID(), topic: "t", rounds: 9, seats: [{ name: "ui" }] };
  const log = Log.draft(join(project, ".discuss/meetings"), { ...usual, ...header });
  for (const text of texts) await add(log, text);
  return log;
}

export const read = ({ path }) => readFileSync(path, "utf8");

/** As a process that has never seen the log reads it. */
export const textsOf = async ({ path }) => (await Log.open(path)).entries.map(({ text }) => text);

export const filesWith = (box, words) =>
  readdirSync(box.dir, { recursive: true, withFileTypes: true })
    .filter((file) => file.isFile())
    .map((file) => join(file.parentPath, file.name))
    .filter((path) => readFileSync(path, "utf8").includes(words));
