import { expect, test } from "vitest";
import { soak } from "./soak.mjs";

test("meetings come through kills and stale saves with nothing lost, doubled, overspent or left running", async () => {
  // The five seconds in which processes must end are for `npm run soak`: here other tests share the machine.
  const results = await soak({ seed: 1, count: 4, parallel: 4, exitMs: 30_000 });
  expect(results.flatMap(({ seed, faults, log }) => faults.map((fault) => ({ seed, log, ...fault })))).toEqual([]);
  expect(results.map(({ agent }) => agent)).toContain("claude");
  expect(results.flatMap(({ done }) => done)).toEqual(
    expect.arrayContaining([
      "killed: server",
      "killed: host",
      "saved: in place",
      "saved: by rename",
      "saved with no server alive",
    ]),
  );
}, 300_000);
