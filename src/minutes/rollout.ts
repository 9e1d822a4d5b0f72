// Where each action stands after the meeting: what the person has marked, what reviews found, and what is unblocked.
import type { Action } from "./actions.ts";
import type { EventOf } from "./events.ts";
import type { Minutes } from "./fold.ts";
import type { Review } from "./recorded.ts";

export interface Progress {
  doneBy?: "person" | "review";
  /** What the person gave with their mark, such as a pull request. */
  ref?: string;
  /** The latest review of it. */
  review?: Review;
}

export interface StagedAction extends Action, Progress {
  stage: number;
  state: "done" | "ready" | "waiting" | "differs";
  /** The ids of the actions in earlier stages that are not done. */
  waitsOn: string[];
  /** It has been built, or partly, ahead of those. */
  early?: true;
}

type Mark = EventOf<"mark">["marks"][number];

export const afterMark = ({ review }: Progress, done: boolean, ref?: string): Progress =>
  done ? { review, doneBy: "person", ref } : { review };

/** Code does not show a deploy or a flag's switch, so only `differs` takes back the person's own mark. */
export function afterReview({ doneBy, ref }: Progress, review: Review): Progress {
  if (review.verdict === "done") return { review, doneBy: "review", ref };
  return doneBy === "person" && review.verdict !== "differs" ? { review, doneBy, ref } : { review };
}

/** Boxes that the person has ticked or cleared in a summary, and that no mark has recorded yet. */
export function changedBoxes({ decisions, boxes }: Minutes, actions: Action[]): Mark[] {
  const wordedAt = new Map(actions.map(({ id, since }) => [id, since]));
  return decisions.flatMap(({ summary }) => {
    const [ticked, recorded] = [new Set(summary.ticked), boxes.get(summary.n)];
    return summary.stages
      .flat()
      .filter((id) => ticked.has(id) !== recorded?.has(id) && (wordedAt.get(id) ?? summary.n) < summary.n)
      .map((id) => ({ id, done: ticked.has(id), box: summary.n }));
  });
}

export function withStates(stages: Action[][], minutes: Minutes, boxes: Mark[]): StagedAction[][] {
  const progress = new Map(minutes.progress);
  for (const { id, done } of boxes) progress.set(id, afterMark(progress.get(id) ?? {}, done));

  let waitsOn: string[] = [];
  return stages.map((actions, i) => {
    const staged = actions.map((action) => withState(action, progress.get(action.id) ?? {}, i + 1, waitsOn));
    waitsOn = [...waitsOn, ...staged.flatMap(({ id, state }) => (state === "done" ? [] : id))];
    return staged;
  });
}

function withState(action: Action, progress: Progress, stage: number, waitsOn: string[]): StagedAction {
  const { doneBy, review } = progress;
  let state: StagedAction["state"] = waitsOn.length ? "waiting" : "ready";
  if (doneBy) state = "done";
  else if (review?.verdict === "differs") state = "differs";
  const isBegun = doneBy || (review && review.verdict !== "not started");
  return { ...action, ...progress, stage, state, waitsOn, early: isBegun && waitsOn.length ? true : undefined };
}
