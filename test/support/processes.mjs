import { spawnSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";

/** A minimal Linux has no `ps`. */
function fromProc() {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        const stat = readFileSync(`/proc/${pid}/stat`, "utf8");
        const [state, parent, group] = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
        const args = readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ").trim();
        return [[pid, parent, group, state, args]];
      } catch {
        // It has just ended.
        return [];
      }
    });
}

function fromPs() {
  const flags = ["-A", "-ww", "-o", "pid=,ppid=,pgid=,stat=,args="];
  const { stdout, pid: own } = spawnSync("/bin/ps", flags, { encoding: "utf8" });
  const rows = [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +(\S+) +(.*)$/gm)].map((match) => match.slice(1));
  return rows.filter(([pid]) => Number(pid) !== own);
}

/** Every living process of the machine, as `{ pid, parent, group, args }`. */
export const processes = () =>
  (process.platform === "linux" ? fromProc() : fromPs())
    .filter(([, , , state]) => !state.startsWith("Z"))
    .map(([pid, parent, group, , args]) => ({ pid: Number(pid), parent: Number(parent), group: Number(group), args }));

export const isRunning = (pid) => processes().some((each) => each.pid === Number(pid));

/** Everything that a process has started, parents first. */
export function descendants(pid, all = processes()) {
  return all.filter(({ parent }) => parent === pid).flatMap((child) => [child, ...descendants(child.pid, all)]);
}
