import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";

async function living() {
  const { stdout } = await promisify(execFile)("ps", ["-A", "-o", "pid=,ppid=,stat=,comm="]);
  const rows = stdout.split("\n").map((row) => row.trim().split(/\s+/));
  return rows.flatMap(([pid, parent, state, name]) =>
    name && !state.startsWith("Z") ? { pid: Number(pid), parent: Number(parent), name } : [],
  );
}

/** Everything that a process has started, parents first. */
export async function descendants(pid) {
  const all = await living();
  const below = (of) => all.filter(({ parent }) => parent === of).flatMap((child) => [child, ...below(child.pid)]);
  return below(pid);
}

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
  await eventually(async () => {
    left = (await living()).filter(({ pid }) => left.some((each) => each.pid === pid));
    return !left.length;
  }, ms);
  for (const { pid } of left) kill(pid);
  return left;
}
