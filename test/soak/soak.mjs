import { holdMeeting } from "./meeting.mjs";

export const KINDS = ["lost", "doubled", "uncharged", "past the grant", "process left", "unfinished"];

/** Holds the meetings of seeds `seed`, `seed + 1`, …, and begins none after `minutes`. Every fourth seed has claude. */
export async function soak({ seed, count, parallel, minutes = 60, exitMs = 5000, onMeeting }) {
  const end = Date.now() + minutes * 60_000;
  const results = [];
  let begun = 0;
  const work = async () => {
    while (begun < count && Date.now() < end) {
      const own = seed + begun++;
      const result = await holdMeeting({ seed: own, agent: own % 4 ? "api" : "claude", exitMs });
      results.push(result);
      onMeeting?.(result);
    }
  };
  await Promise.all(Array.from({ length: parallel }, work));
  return results;
}
