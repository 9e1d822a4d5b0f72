import { readdirSync, readFileSync } from "node:fs";
import { stripVTControlCharacters } from "node:util";
import { execa } from "execa";
import { onTestFinished } from "vitest";
import { startModel } from "../../scripted-model/server.mjs";
import { binary, sandbox } from "../support/sandbox.mjs";
import { inTerminal } from "../support/terminal.mjs";

export const QUIET = "I AM HAPPY FOR NOW!!!";

const call = (name: string, input = {}) => ({ toolCalls: [{ name, input }] });
export const speak = (to: string | string[], ask = "What do you say?", more = {}) =>
  call("speak", { to, ask, ...more });
export const status = (input = {}) => call("status", input);
export const summarize = (more = {}) => call("summarize", { decision: "Do it.", ...more });
export const giveUp = summarize({ unresolved: ["It is unfinished."] });

/** A facilitator that makes these moves in turn, and then repeats the last. */
export const moves =
  (...list) =>
  ({ messages }) =>
    list[Math.min(messages.filter(({ role }) => role === "assistant").length, list.length - 1)];

export const isFacilitator = ({ tools }) => tools.includes("speak");

/** A sandbox whose folder `here` has the projects `ui` and `api` beside it, and a scripted model. */
export async function rig({ facilitator, seat = (_request) => `Action 1: Do my part.\n${QUIET}`, packages = [] }) {
  const model = await startModel((request) => (isFacilitator(request) ? facilitator : seat)(request));
  const box = sandbox({ packages, env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" } });
  box.write({ "here/.keep": "", "ui/form.ts": "const country = 'UK';\n", "api/rules.ts": "const home = 'US';\n" });
  const children = [];
  onTestFinished(async () => {
    for (const child of children) child.kill();
    await Promise.all(children);
    await model.close();
    box.remove();
  });

  const start = (command: string, args: string[], { env = {}, ...options } = {}) => {
    const settings = { cwd: box.path("here"), env: { ...box.env, ...env }, extendEnv: false, reject: false };
    const child = execa(command, args, { ...settings, ...options });
    children.push(child);
    return child;
  };
  const discuss = (...args: string[]) => start(process.execPath, [binary, ...args], { stdin: "ignore" });
  const folder = box.path("here", ".discuss", "meetings");
  const logs = () => readdirSync(folder).flatMap((name) => (name.endsWith(".md") ? `${folder}/${name}` : []));

  return {
    box,
    model,
    start,
    discuss,
    logs,
    log: () => readFileSync(logs()[0], "utf8"),
    chaired: () => model.requests.filter(isFacilitator),
    seated: () => model.requests.filter((request) => !isFacilitator(request)),
    /** `discuss run --json`, with no terminal. */
    async run(...args: string[]) {
      const { exitCode, stdout, stderr } = await discuss("run", "--json", ...args);
      return { ...JSON.parse(stdout), code: exitCode, stderr };
    },
    /** `discuss run` on a real pseudo-terminal. */
    terminal(args: string[], env = {}) {
      const command = [process.execPath, binary, "run", ...args];
      const child = start(...inTerminal(command), { env: { TERM: "xterm-256color", ...env } });
      let raw = "";
      child.stdout.setEncoding("utf8").on("data", (chunk) => (raw += chunk));
      return {
        ended: child,
        raw: () => raw,
        screen: () => stripVTControlCharacters(raw),
        type: (keys: string) => child.stdin.write(keys),
      };
    },
  };
}
