// The person says what is done: with `discuss done`, in the viewer, or by ticking a box in the log.
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import { findAction } from "../minutes/actions.ts";
import type { EventOf, NewEvent } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { mask } from "../workspace/mask.ts";
import type { Meeting } from "./meeting.ts";

function describe(marks: EventOf<"mark">["marks"]): string {
  const ids = (done: boolean) => marks.flatMap((mark) => (mark.done === done ? mark.id : [])).join(", ");
  const parts = [ids(true) && `${ids(true)} as done`, ids(false) && `${ids(false)} as not done`];
  return `The person marked ${parts.filter(Boolean).join(", and ")}.`;
}

/** The boxes that have been ticked or cleared go on record before a mark or a review, which can then overrule them. */
export const boxMarks = ({ changedBoxes: marks }: View): NewEvent[] =>
  marks.length ? [{ kind: "mark", text: describe(marks), marks }] : [];

/** Returns the actions' ids as the minutes spell them. */
export async function markDone(meeting: Meeting, given: string[], how: { undo?: boolean; ref?: string } = {}) {
  const done = !how.undo;
  const ref = how.ref?.trim() ? mask(oneLine(how.ref, 500)) : undefined;
  let ids: string[] = [];
  await meeting.append((view) => {
    if (!view.decisions.length) {
      throw new Refusal(`The meeting in ${meeting.path} has no summary yet. Let it finish, or name another log.`);
    }
    const actions = [...new Set(given.map((id) => actionMeant(view, id)))];
    ids = actions.map(({ id }) => id);
    const changed = actions.filter((action) => (action.state === "done") !== done || (ref && ref !== action.ref));
    const marks = changed.map(({ id }) => ({ id, done }));
    return marks.length ? [...boxMarks(view), { kind: "mark", text: describe(marks), marks, ref }] : [];
  });
  return ids;
}

function actionMeant({ actions }: View, id: string) {
  const action = findAction(actions, id);
  if (action) return action;
  const known = actions.length
    ? `Give one of: ${actions.map((each) => each.id).join(", ")}.`
    : "No seat took an action.";
  throw new Refusal(`There is no action "${oneLine(id)}", so nothing was marked. ${known}`);
}
