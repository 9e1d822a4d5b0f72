import { statSync } from "node:fs";
import type { Seat } from "../minutes/events.ts";
import type { Evidence, View } from "../minutes/view.ts";
import { checkCitations } from "../workspace/citations.ts";

export interface Rechecked {
  seat: string;
  path: string;
  line?: number;
  quote: string;
  commit?: string;
  /** "not found" never held. "unchecked" is on another machine, or in a folder that may not be read. */
  status: "holds" | "moved" | "gone" | "not found" | "unchecked";
  /** Where it has moved to. */
  now?: number;
}

/** The meeting's evidence against today's code. Reads only the workspaces that `mayRead` allows. */
export async function recheck(view: View, mayRead: (seat: Seat) => boolean): Promise<Rechecked[]> {
  const seats = view.seats.map(async (seat) => {
    const cited = view.evidence.filter((evidence) => evidence.seat === seat.name).map(asFound);
    const distinct = [...new Map(cited.map((item) => [`${item.path}:${item.line} ${item.quote}`, item])).values()];
    const found = distinct.filter(({ status }) => status !== "not found");
    const { workspace } = seat;
    if (!workspace || seat.peer || !found.length) return distinct;
    const exists = statSync(workspace, { throwIfNoEntry: false })?.isDirectory();
    if (exists && !mayRead(seat)) return distinct;

    const { findings } = exists
      ? await checkCitations({ root: workspace }, found, { anywhere: true })
      : { findings: [] };
    for (const [i, item] of found.entries()) {
      const line = findings[i]?.line;
      if (!line) item.status = "gone";
      else Object.assign(item, line === item.line ? { status: "holds" } : { status: "moved", now: line });
    }
    return distinct;
  });
  return (await Promise.all(seats)).flat();
}

const asFound = ({ seat, path, line, quote, commit, verdict }: Evidence): Rechecked => ({
  seat,
  path: verdict?.path ?? path,
  line: verdict?.line ?? line,
  quote,
  commit,
  status: verdict?.path ? "unchecked" : "not found",
});
