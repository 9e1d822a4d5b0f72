// Users of `discuss`, each with a pod and a machine of their own. The benchmark uses them too.
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";
import { startHost } from "../support/host.mjs";
import { binary, sandbox } from "../support/sandbox.mjs";
import { inTerminal } from "../support/terminal.mjs";

export const QUIET = "I AM HAPPY FOR NOW!!!";

/** The name under which a stand-in's request was made. */
export const speakerOf = ({ system }) => /You are (.+?), (?:in a meeting|the stand-in)/.exec(system)?.[1];

/** Signs up on the server, and runs `discuss pod init`. `close` ends whatever this user has started. */
export async function newUser(server, name, model) {
  const pod = await server.pod(name);
  const box = sandbox({ env: { ANTHROPIC_BASE_URL: model.url, ANTHROPIC_API_KEY: "dummy" } });
  const cwd = box.path("work");
  mkdirSync(cwd);
  const options = (env) => ({ cwd, env: { ...box.env, ...env }, extendEnv: false, reject: false, all: true });
  const running = [];

  const user = {
    name,
    pod,
    box,
    cwd,
    run: (args, more) => execa(process.execPath, [binary, ...args], { ...options(), input: "", ...more }),

    /** A command that goes on running. With `terminal` it has a TTY, and `type` answers it. */
    start(args, { terminal, env } = {}) {
      const command = [process.execPath, binary, ...args];
      const child = terminal
        ? execa(...inTerminal(command), options(env))
        : execa(command[0], command.slice(1), { ...options(env), stdin: "ignore" });
      let over = false;
      const started = {
        output: "",
        exited: child.finally(() => {
          over = true;
        }),
        type: (line) => child.stdin.write(`${line}\r`),
        async prints(text, times = 1) {
          for (const began = Date.now(); started.output.split(text).length <= times; await sleep(20)) {
            if (!over && Date.now() - began < 90_000) continue;
            throw new Error(`${name} did not print "${text}":\n${started.output}`);
          }
        },
        close(signal) {
          child.kill(signal);
          return started.exited;
        },
      };
      child.all.on("data", (chunk) => {
        started.output += Buffer.from(chunk);
      });
      running.push(started);
      return started;
    },

    async attend(seat = "persona.md", how = {}) {
      const started = user.start(["attend", seat], how);
      await started.prints("is attending");
      return started;
    },

    /** Their coding agent, in whose dialog they say yes. */
    async host(env) {
      const dialog = () => ({ action: "accept", content: { approve: true } });
      const host = await startHost({ cwd, env: { ...box.env, ...env }, dialog });
      running.push(host);
      return host;
    },

    async trust(card, ...flags) {
      const { exitCode, all } = await user.run(["pod", "trust", card, ...flags]);
      if (exitCode) throw new Error(all);
    },

    logs() {
      const folder = join(cwd, ".discuss", "meetings");
      const names = existsSync(folder) ? readdirSync(folder).filter((each) => each.endsWith(".md")) : [];
      return names.map((each) => join(folder, each));
    },
    log: () => user.logs().reduce((text, path) => text + readFileSync(path, "utf8"), ""),
    credentials: () => JSON.parse(readFileSync(join(box.home, ".config/discuss/pods/credentials.json"), "utf8")),

    async close() {
      await Promise.all(running.map((each) => each.close()));
      box.remove();
    },
  };

  box.write({ "work/persona.md": `---\nname: ${name}\n---\nYou like short answers.\n` });
  const { stdout, all, exitCode } = await user.run(["pod", "init", pod.url, "--email", pod.email], {
    input: `${pod.password}\n`,
  });
  if (exitCode) throw new Error(all);
  user.card = stdout;
  return user;
}

/** They swap cards. The flags are the guest's. */
export const introduce = (host, guest, ...flags) =>
  Promise.all([host.trust(guest.card), guest.trust(host.card, ...flags)]);
