import { onTestFinished } from "vitest";
import { processes } from "../support/processes.mjs";

export { isRunning } from "../support/processes.mjs";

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

/** The agents of a server, by default this test: its children that lead a process group, less the watchdog. */
export const agentProcesses = (server = process.pid) =>
  processes().filter(
    ({ pid, parent, group, args }) => parent === server && group === pid && !args.includes("discuss-watchdog"),
  );
