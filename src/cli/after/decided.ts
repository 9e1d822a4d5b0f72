import { Meeting, meetingsMeant, pickLog } from "../../meeting/index.ts";

/** How many of the latest meetings are opened to find the one that a command means. */
const MOST_OPENED = 6;

/** The latest meetings that have reached a decision, even if reopened since. With none, the latest, to be refused. */
export async function decidedMeetings(log?: string): Promise<[Meeting, ...Meeting[]]> {
  const latest = await Meeting.open(pickLog(log));
  const others = meetingsMeant(log).filter(
    ({ path, deleted, problem }) => path !== latest.path && !deleted && !problem,
  );
  // An older log that is damaged must not stand in the way of the latest.
  const opened = others.slice(0, MOST_OPENED - 1).map(({ path }) => Meeting.open(path).catch(() => []));
  const all = [latest, ...(await Promise.all(opened)).flat()];
  const [first = latest, ...rest] = all.filter(({ view }) => view.decisions.length);
  return [first, ...rest];
}
