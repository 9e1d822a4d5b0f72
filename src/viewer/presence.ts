// A connected page shows as the person's own live turn, so that any process can tell that they are watching.
import { dirname } from "node:path";
import { meetingsFolder, publishLive, readLive } from "../meeting/index.ts";
import { YOU } from "../minutes/events.ts";

const STALE_MS = 4000;

/** Call `beat` every second or so. */
export function presenceAt(log: string): { beat(): void; end(): void } {
  const live = { ask: 0, activity: "", text: "" };
  const { changed, end } = publishLive(log, YOU, live);
  const beat = () => {
    live.activity = String(Date.now());
    // A log that was copied elsewhere gets no folder of ours beside it.
    if (dirname(log).endsWith(meetingsFolder(""))) changed();
  };
  return { beat, end };
}

export const isWatched = (log: string): boolean =>
  Math.abs(Date.now() - Number(readLive(log, YOU, 0)?.activity)) < STALE_MS;
