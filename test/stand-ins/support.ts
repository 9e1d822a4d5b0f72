import { spawnSync } from "node:child_process";
import { onTestFinished } from "vitest";

/** Drivers read `process.env`, so the whole of it is replaced until the test ends. */
export function useEnvironment(env) {
  const replace = (next) => {
    for (const name of Object.keys(process.env)) delete process.env[name];
    Object.assign(process.env, next);
  };
  const before = { ...process.env };
  replace(env);
  onTestFinished(() => replace(before));
}

function processes() {
  const { stdout, pid: own } = spawnSync("/bin/ps", ["-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="], {
    encoding: "utf8",
  });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +([^Z\s]\S*) +(.*)$/gm)]
    .map(([, pid, parent, group, , args]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group), args }))
    .filter(({ pid }) => pid !== own);
}

export const isRunning = (pid) => processes().some((each) => each.pid === Number(pid));

/** The agents of a server, by default this test: its children that lead a process group, less the watchdog. */
export const agentProcesses = (server = process.pid) =>
  processes().filter(
    ({ pid, parent, group, args }) => parent === server && group === pid && !args.includes("discuss-watchdog"),
  );
