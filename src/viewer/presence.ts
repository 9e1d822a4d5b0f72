// A connected page shows as the person's own live turn, so that any process can tell that they are watching.
import { YOU } from "../log/entry.ts";
import { publishLive, readLive } from "../log/live.ts";

const STALE_MS = 4000;

/** Call `beat` every second or so. */
export function presenceAt(log: string): { beat(): void; end(): void } {
  const live = { ask: 0, activity: "", text: "" };
  const { changed, end } = publishLive(log, YOU, live);
  const beat = () => {
    live.activity = String(Date.now());
    changed();
  };
  return { beat, end };
}

export const isWatched = (log: string): boolean =>
  Math.abs(Date.now() - Number(readLive(log, YOU, 0)?.activity)) < STALE_MS;
