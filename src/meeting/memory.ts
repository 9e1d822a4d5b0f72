// What earlier meetings mean for a new one. A seat is told only of those that it sat in.
import { firstBytes, oneLine } from "../base/text.ts";
import type { Seat } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { actionText, bullets, code, placeOf } from "../minutes/words.ts";
import { sameProject } from "../seats/identity.ts";
import { recheckCitations } from "../workspace/recheck.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { Meeting } from "./meeting.ts";
import { meetingsOf } from "./picker.ts";

const MOST_MEETINGS = 3;
/** A brief looks further back, since unfinished work does not go stale. */
const MOST_FOR_UNFINISHED = 20;
const DECISION_BYTES = 1000;
const MOST_BYTES = 5 * 1024;

interface Earlier {
  path: string;
  view: View;
  /** The seat's name in that meeting. */
  name: string;
}

/** The latest other meetings that this project sat in and that reached a decision. */
async function earlierMeetings(seat: Seat, exceptId: string, most = MOST_MEETINGS): Promise<Earlier[]> {
  const candidates = seat.workspace && !seat.peer ? meetingsOf(seat) : [];
  const closed = candidates.filter(({ id, outcome, deleted }) => id !== exceptId && outcome && !deleted).slice(0, most);
  const opened = closed.map(async ({ path }) => {
    // A log that cannot be read must not keep a new meeting from starting.
    const view = (await Meeting.open(path).catch(() => undefined))?.view;
    const own = view?.attendees.find((each) => each.read && sameProject(each.seat, seat));
    return view && own ? [{ path, view, name: own.name }] : [];
  });
  return (await Promise.all(opened)).flat();
}

const openActions = ({ view, name }: Earlier) =>
  view.summary?.agreed ? view.actions.filter(({ seat, state }) => seat === name && state !== "done") : [];

const dateOf = ({ decisions }: View): string => decisions.at(-1)?.summary.at.slice(0, 10) ?? "";

/** For a stand-in's first message: the decisions, its findings whose quotes still hold, and its open work. */
export async function memoryFor(seat: Seat, workspace: Workspace, exceptId: string): Promise<string> {
  const earlier = await earlierMeetings(seat, exceptId);
  const parts = await Promise.all(earlier.map((each) => remember(each, workspace)));
  if (!parts.length) return "";
  const all = parts.join("\n\n");
  const kept = firstBytes(all, MOST_BYTES);
  const text = kept === all ? all : `${kept.replace(/\n[^\n]*$/, "")}\n(The rest is left out.)`;
  return `[Discuss] You sat in these earlier meetings. Your findings below were checked against today's code just now: build on them, and search only for what this question adds. Repeat any that matter here, since nobody else has them.\n\n${text}`;
}

async function remember(earlier: Earlier, workspace: Workspace): Promise<string> {
  const { view, name } = earlier;
  const room = DECISION_BYTES / view.decisions.length;
  const lines = view.decisions.map(
    ({ question, summary }) =>
      `Question: ${oneLine(question, 300)}\n${summary.outcome}: ${oneLine(summary.decision, room)}`,
  );
  for (const action of openActions(earlier))
    lines.push(`Your action, not done yet: ${oneLine(actionText(action), 300)}`);

  const findings = view.findings.filter(({ seat, text }) => seat === name && text);
  const cited = findings.flatMap(({ text, evidence }) => {
    const item = evidence.find(({ verdict }) => verdict?.path);
    return item?.verdict?.path ? { ...item, ...item.verdict, path: item.verdict.path, text } : [];
  });
  const today = await recheckCitations(workspace, cited);
  for (const [i, { text, quote }] of cited.entries()) {
    const now = today[i];
    if (now && "path" in now) lines.push(`- ${oneLine(text, 400)}\n  Evidence: ${placeOf(now)} ${code(quote)}`);
  }
  // Last, so that they are the first to give way.
  const notes = openActions(earlier).flatMap((action) => action.notes);
  if (notes.length) lines.push(`Your notes on those actions, not checked again:\n${bullets(notes)}`);
  return `On ${dateOf(view)}:\n${lines.join("\n")}`;
}

/** For the facilitator: each earlier meeting of these seats, by its question and its answer. */
export async function memoryForFacilitator(seats: Seat[], exceptId: string): Promise<string[]> {
  const earlier = (await Promise.all(seats.map((seat) => earlierMeetings(seat, exceptId)))).flat();
  const lines = earlier.flatMap(({ view }) =>
    view.decisions.map(({ question, summary }) => {
      const answer = oneLine(summary.decision.split("\n")[0] ?? "", 300);
      return `- ${dateOf(view)}, "${oneLine(question, 150)}" ${summary.outcome}: ${answer}`;
    }),
  );
  const listed = [...new Set(lines)].slice(0, 8);
  return listed.length ? [`Earlier meetings, which the seats that sat in them remember:\n${listed.join("\n")}`] : [];
}

/** For a brief: the project's actions from other meetings that are not done. */
export async function unfinishedWork(seat: Seat, exceptId: string): Promise<string[]> {
  const earlier = await earlierMeetings(seat, exceptId, MOST_FOR_UNFINISHED);
  return earlier.flatMap((each) =>
    openActions(each).map((action) => `${action.id} (${action.state}): ${actionText(action)}\nFrom ${each.path}`),
  );
}
