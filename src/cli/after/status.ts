import { count, oneLine, shellWord } from "../../base/text.ts";
import { Meeting, markDone, pickLog } from "../../meeting/index.ts";
import { findAction } from "../../minutes/actions.ts";
import type { StagedAction, View } from "../../minutes/view.ts";
import { actionText, describePlace, describeState } from "../../minutes/words.ts";
import { print } from "../logs.ts";
import { decidedMeetings } from "./decided.ts";

/** An action as `--json` prints it, here and in `run` and `review`. */
export function actionJson({
  id,
  seat,
  stage,
  text,
  notes,
  unclear,
  state,
  waitsOn,
  doneBy,
  ref,
  early,
  review,
}: StagedAction) {
  const verdict = review && { verdict: review.verdict, text: review.text, evidence: review.evidence.map(evidenceJson) };
  return { id, seat, stage, text, notes, unclear, state, waitsOn, doneBy, ref, early, review: verdict };
}

export const evidenceJson = ({ path, line, quote, commit, verdict }: View["evidence"][number]) => ({
  path: verdict?.path ?? path,
  line: verdict?.line ?? line,
  quote,
  commit,
  found: verdict?.path !== undefined,
});

export function statusJson({ path, view }: Meeting) {
  const { decisions, topic, summary, stages } = view;
  const actions = stages.flat().map(actionJson);
  return { log: path, topic: decisions[0]?.question ?? topic, outcome: summary?.outcome, actions };
}

/** `discuss status` */
export async function status(log: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const meeting = await Meeting.open(pickLog(log));
  if (json) console.log(JSON.stringify(statusJson(meeting), null, 2));
  else print(describeRollout(meeting));
}

export function describeRollout({ path, view }: Meeting): string {
  const { decisions, summary, topic, stages, actions } = view;
  const questions = [...decisions.map(({ question }) => question), ...(summary ? [] : [topic])];
  const done = actions.filter(({ state }) => state === "done").length;
  const heading = [
    ...questions.map((question, i) => (i ? "Follow-up: " : "") + oneLine(question, 300)),
    `${summary?.outcome ?? "Still open, so this may change"} · ${done} of ${count(actions.length, "action")} done`,
  ];
  const inStage = (stage: StagedAction[], i: number) =>
    [...(stages.length > 1 ? [`Stage ${i + 1}`] : []), ...stage.map(describeAction)].join("\n");
  return [heading.join("\n"), ...stages.map(inStage), `Log: ${path}`].join("\n\n");
}

function describeAction(action: StagedAction): string {
  const { id, state, review } = action;
  const details = state === "ready" && !review ? [] : [describeState(action)];
  if (review && review.verdict !== "done") {
    details.push([oneLine(review.text, 1000), ...review.evidence.map(describePlace)].join(" "));
  }
  const lines = details.filter((line) => line && line !== state).map((line) => `${" ".repeat(11)}${line}`);
  return [`  ${state.padEnd(9)}${id}: ${oneLine(actionText(action), 300)}`, ...lines].join("\n");
}

/** `discuss done` */
export async function done(words: string[], options: { ref?: string; undo?: boolean; log?: string }): Promise<void> {
  // Ids such as "api 1" recur in every meeting. The latest is meant, as it is by `status`.
  const decided = await decidedMeetings(options.log);
  const [meeting = decided[0], ...earlier] = decided.filter((each) => actionsIn(words, each));
  const before = new Map(meeting.view.actions.map(({ id, state }) => [id, state]));
  const ids = await markDone(meeting, idsIn(words, meeting.view), options);

  const { actions, decisions } = meeting.view;
  const marked = actions.filter(({ id }) => ids.includes(id));
  const became = (from: string, to: string) =>
    actions.filter(({ id, state }) => before.get(id) === from && state === to && !ids.includes(id));
  const list = (title: string, some: StagedAction[]) =>
    some.length ? [title, ...some.map((action) => `  ${action.id}: ${oneLine(actionText(action), 300)}`)] : [];
  const isTicked = options.undo && decisions.some(({ summary }) => summary.ticked.some((id) => ids.includes(id)));
  const lines = [
    ...marked.flatMap((action) => [`${action.id}: ${oneLine(actionText(action), 300)}`, `  ${describeState(action)}.`]),
    ...list("Now ready:", became("waiting", "ready")),
    ...list("Waiting again:", became("ready", "waiting")),
    ...(isTicked ? ["Its box in the log is still ticked, and no longer counts."] : []),
    ...(actions.every(({ state }) => state === "done") ? ["Every action is done."] : []),
    `Log: ${meeting.path}`,
    ...earlier
      .filter((each) => !options.undo && actionsIn(words, each)?.some(({ state }) => state !== "done"))
      .map(({ path }) => `An earlier meeting has that still to do. To mark it there, add: --log ${shellWord(path)}`),
  ];
  print(lines.join("\n"));
}

/** `discuss done api 1 ui 2` needs no quotes, and a bare number goes with the seat before it. */
function idsIn(words: string[], { actions }: View): string[] {
  const ids: string[] = [];
  let seat: string[] = [];
  let isNamed = false;
  for (const word of words.flatMap((each) => each.replace(/,$/, "") || [])) {
    if (isNamed && !/^\d+$/.test(word)) seat = [];
    const whole = findAction(actions, [...seat, word].join(" "));
    isNamed = Boolean(whole) || /^\d+$/.test(word);
    if (whole) seat = [whole.seat];
    if (isNamed) ids.push(whole?.id ?? [...seat, word].join(" "));
    else seat.push(word);
  }
  return isNamed ? ids : [...ids, seat.join(" ")];
}

/** The actions that those words name in a meeting, if it has them all. */
function actionsIn(words: string[], { view }: Meeting): StagedAction[] | undefined {
  const actions = idsIn(words, view).map((id) => findAction(view.actions, id));
  return actions.every((action) => action !== undefined) ? actions : undefined;
}
