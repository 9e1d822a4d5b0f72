// A meeting's evidence against today's code.
import { isFolder } from "../base/paths.ts";
import type { Seat } from "../minutes/events.ts";
import type { Evidence, View } from "../minutes/view.ts";
import { atLatest, openWorkspace } from "../seats/ref.ts";
import { scratchFolder } from "../stand-ins/process.ts";
import { recheckCitations } from "../workspace/recheck.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface Rechecked {
  seat: string;
  path: string;
  line?: number;
  quote: string;
  commit?: string;
  /**
   * "replaced" is gone from a project that has finished an action. "not found" never held. "unchecked" is on another
   * machine, or in a folder that is missing or may not be read.
   */
  status: "holds" | "moved" | "replaced" | "gone" | "not found" | "unchecked";
  /** Where it has moved to, and its file if that was renamed. */
  now?: number;
  nowIn?: string;
}

/** Runs `work` on a seat's code as it is today: its folder, or the commit that its ref names now. */
export async function inWorkspaceToday<T>(seat: Seat, cwd: string, work: (workspace: Workspace) => Promise<T>) {
  if (!seat.workspace || !isFolder(seat.workspace)) return undefined;
  const { workspace, close } = await openWorkspace(await atLatest(seat), cwd, scratchFolder);
  return workspace && work(workspace).finally(close);
}

/** Reads only the `readable` seats, which have their folders as found on this machine. */
export async function recheck(view: View, readable: Seat[], cwd: string): Promise<Rechecked[]> {
  const all = view.seats.map(async ({ name }) => {
    const cited = view.evidence.filter(({ seat }) => seat === name).map(asFound);
    const distinct = [...new Map(cited.map((item) => [`${item.path}:${item.line} ${item.quote}`, item])).values()];
    const found = distinct.filter(({ status }) => status !== "not found");
    const seat = readable.find((each) => each.name === name);
    const today =
      seat && found.length ? await inWorkspaceToday(seat, cwd, (here) => recheckCitations(here, found)) : [];
    const hasBuilt = view.actions.some((action) => action.seat === name && action.state === "done");

    const states = new Map(found.map((item, i) => [item, today?.[i]]));
    return distinct.map((item) => asToday(item, states.get(item), hasBuilt));
  });
  return (await Promise.all(all)).flat();
}

const asFound = ({ seat, path, line, quote, commit, verdict }: Evidence): Rechecked & { comment?: true } => ({
  seat,
  path: verdict?.path ?? path,
  line: verdict?.line ?? line,
  quote,
  commit,
  comment: verdict?.comment,
  status: verdict?.path ? "unchecked" : "not found",
});

type Today = Awaited<ReturnType<typeof recheckCitations>>[number];

function asToday(
  { comment, ...item }: ReturnType<typeof asFound>,
  today: Today | undefined,
  hasBuilt: boolean,
): Rechecked {
  if (!today) return item;
  if (today.status !== "moved")
    return { ...item, status: today.status === "gone" && hasBuilt ? "replaced" : today.status };
  return { ...item, status: "moved", now: today.line, nowIn: today.path === item.path ? undefined : today.path };
}
