import { mkdtempSync, realpathSync, statSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { delimiter, join, parse } from "node:path";
import type { Readable, Writable } from "node:stream";
import { text } from "node:stream/consumers";
import { execa } from "execa";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { findCommand, searchFolders } from "./command.ts";
import { watchAgent, watchFolder } from "./watchdog.ts";

export { isInstalled } from "./command.ts";

const windows = process.platform === "win32";
const GRACE_MS = 1000;
const STDERR_KEPT = 4000;

export interface Launch {
  /** A name on PATH, or an absolute path. */
  command: string;
  args: string[];
  /** By default the root of the disk, which is nobody's project. */
  cwd?: string;
  /** Laid over this process's environment. `undefined` takes a variable out. */
  env?: Record<string, string | undefined>;
  /** The command that installs the agent, for the refusal where it is missing. */
  install?: string;
}

export interface Ending {
  code?: number;
  /** The end of what it wrote to stderr. */
  stderr: string;
  /** For a message: "exit code 1: unknown option" or "signal SIGKILL". */
  cause: string;
}

export interface AgentProcess {
  pid: number | undefined;
  /** Writing to an agent that has died is no error: `ended` tells of it. */
  stdin: Writable;
  /** Start reading before the next `await`: output that nobody reads is dropped. */
  stdout: Readable;
  /** Resolves once it has exited and its output has ended. Never rejects. */
  ended: Promise<Ending>;
  /** Ends it and all that it started, by force after a second. */
  stop(): Promise<void>;
}

/** The agent's absolute path, or a Refusal that says how to install it. */
export function requireCommand({ command, install }: Pick<Launch, "command" | "install">): string {
  const path = findCommand(command);
  if (path) return path;
  const step = install ? `Install it with \`${install}\`` : "Install it";
  throw new Refusal(`\`${command}\` is not installed, or not on PATH. ${step}, or give the seat another agent.`);
}

/** Starts an agent that cannot outlive this process. Throws a Refusal where its binary or its folder is missing. */
export function startAgent(launch: Launch): AgentProcess {
  const { args, cwd = parse(process.execPath).root } = launch;
  const path = requireCommand(launch);
  if (!statSync(cwd, { throwIfNoEntry: false })?.isDirectory()) {
    throw new Refusal(`The folder ${cwd} is missing. Put it back, or leave that seat out.`);
  }
  const child = execa(path, args, {
    cwd,
    env: {
      ...launch.env,
      // The agent looks programs up too (its interpreter, git), and does so from inside the workspace.
      PATH: searchFolders(launch.env?.PATH).join(delimiter),
      ...(windows && { NoDefaultCurrentDirectoryInExePath: "1" }),
      DISCUSS_STAND_IN: "1",
    },
    // In a process group of its own, so that a signal reaches all that it starts.
    detached: !windows,
    buffer: false,
    reject: false,
  });
  const { pid, stdin, stdout } = child;
  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk) => {
    stderr = (stderr + chunk).slice(-STDERR_KEPT);
  });
  stdin.on("error", () => {});

  let running = pid !== undefined;
  const release = pid === undefined ? undefined : watchAgent(pid);
  const signal = (name: NodeJS.Signals) => running && pid && signalGroup(pid, name);
  child.once("exit", () => {
    if (!windows) signal("SIGKILL");
    running = false;
    release?.();
    // A descendant that left the group may hold the pipes open for ever.
    setTimeout(() => [stdout, child.stderr].map((stream) => stream.destroy()), GRACE_MS).unref();
  });

  const ended = child.then(({ exitCode, signal, originalMessage }): Ending => {
    const exit = exitCode === undefined ? originalMessage : `exit code ${exitCode}`;
    const cause = [signal ? `signal ${signal}` : exit, oneLine(stderr.slice(-300), 300)].filter(Boolean).join(": ");
    return { code: exitCode, stderr, cause };
  });
  async function stop(): Promise<void> {
    signal("SIGTERM");
    // Its exit ends the rest of its group. On Windows this is the second way, should taskkill have failed.
    const force = setTimeout(() => child.kill("SIGKILL"), GRACE_MS);
    await ended;
    clearTimeout(force);
  }
  return { pid, stdin, stdout, ended, stop };
}

function signalGroup(pid: number, signal: NodeJS.Signals): void {
  if (windows) {
    const taskkill = join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
    execa(taskkill, ["/T", "/F", "/PID", String(pid)], { stdio: "ignore", reject: false });
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has already gone.
  }
}

/** Runs a short command of an agent, such as `--version`, to its end or for `timeoutMs`. */
export async function runAgent(launch: Launch, timeoutMs = 15_000): Promise<Ending & { stdout: string }> {
  const agent = startAgent(launch);
  agent.stdin.end();
  const timer = setTimeout(agent.stop, timeoutMs);
  const [stdout, ending] = await Promise.all([text(agent.stdout).catch(() => ""), agent.ended]);
  clearTimeout(timer);
  return { ...ending, stdout };
}

export interface Scratch {
  path: string;
  remove(): Promise<void>;
}

/** An empty folder that only the user can read. Like an agent, it does not outlive this process. */
export function scratchFolder(): Scratch {
  const path = realpathSync(mkdtempSync(join(tmpdir(), "discuss-")));
  const release = watchFolder(path);
  return { path, remove: () => rm(path, { recursive: true, force: true, maxRetries: 5 }).then(release, () => {}) };
}
