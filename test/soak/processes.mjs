import { setTimeout as sleep } from "node:timers/promises";
import { processes as living } from "../support/processes.mjs";

export { descendants } from "../support/processes.mjs";

export function kill(pid) {
  try {
    process.kill(pid, "SIGKILL");
  } catch {
    // It has ended by itself.
  }
}

/** Whether `holds` came true in time. */
export async function eventually(holds, ms) {
  for (const end = Date.now() + ms; ; await sleep(100)) {
    const late = Date.now() > end;
    if (await holds()) return true;
    if (late) return false;
  }
}

/** Those of the processes that are still there after `ms`. They are killed, so that a failed soak leaves none. */
export async function survivors(processes, ms) {
  let left = processes;
  await eventually(() => {
    left = living().filter(({ pid }) => left.some((each) => each.pid === pid));
    return !left.length;
  }, ms);
  for (const { pid } of left) kill(pid);
  return left;
}
