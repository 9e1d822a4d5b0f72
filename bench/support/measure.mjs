import { setTimeout as sleep } from "node:timers/promises";
import { execa } from "execa";

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The milliseconds that `work` takes. */
export async function time(work) {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

/** Runs `{ name: job }` in turn, starting one further on each time, so that noise and order favour none. */
export async function interleave(runs, jobs) {
  const names = Object.keys(jobs);
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let run = 0; run < runs; run++) {
    for (const i of names.keys()) {
      const name = names[(i + run) % names.length];
      results[name].push(await jobs[name](run));
    }
  }
  return results;
}

/** The median of the numbers that each job returns. */
export async function medians(runs, jobs) {
  const results = await interleave(runs, jobs);
  return Object.fromEntries(Object.entries(results).map(([name, values]) => [name, median(values)]));
}

/** Resident bytes of each process that the benchmark has started, however indirectly, by pid. */
export async function residentMemory() {
  const ps = execa("ps", ["-A", "-o", "pid=,ppid=,rss=,args="]);
  const rows = (await ps).stdout.split("\n").map((line) => {
    const [pid, parent, kilobytes, ...args] = line.trim().split(/\s+/);
    return { pid: Number(pid), parent: Number(parent), bytes: kilobytes * 1024, args: args.join(" ") };
  });
  // A child that still has its parent's command line is between fork and exec, and shows its parent's memory.
  const below = (above) =>
    rows
      .filter(({ pid, parent }) => parent === above.pid && pid !== ps.pid)
      .flatMap((row) => [...(row.args === above.args ? [] : [[row.pid, row.bytes]]), ...below(row)]);
  return new Map(below(rows.find(({ pid }) => pid === process.pid)));
}

/** The most memory seen while `work` runs: of all those processes together, and of the one with this pid. */
export async function peakMemory(work, pid) {
  const peak = { all: 0, own: 0 };
  let running = true;
  const sampling = (async () => {
    for (; running; await sleep(10)) {
      const sample = await residentMemory();
      const all = [...sample.values()].reduce((sum, bytes) => sum + bytes, 0);
      Object.assign(peak, { all: Math.max(peak.all, all), own: Math.max(peak.own, sample.get(pid) ?? 0) });
    }
  })();
  try {
    await work();
  } finally {
    running = false;
    await sampling;
  }
  return peak;
}
