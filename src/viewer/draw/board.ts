// The rollout: a grid of projects and stages to see it all at once, then each stage's actions in full.
import { count } from "../../base/text.ts";
import type { StagedAction, View } from "../../minutes/view.ts";
import { drawReview } from "./evidence.ts";
import { type Html, html, icon } from "./html.ts";
import { drawNotes, UNCLEAR } from "./reply.ts";
import type { Speakers } from "./speakers.ts";

const STATES: Record<StagedAction["state"], { tone: string; shape?: string }> = {
  done: { tone: "good", shape: "check" },
  ready: { tone: "ready" },
  waiting: { tone: "" },
  differs: { tone: "bad", shape: "alert" },
};

/** An export has no server to tick or copy with, so it holds each project's brief as text. */
export type Briefs = Map<string, string>;

/** Stands for an action in these words, so that a tick cannot land on work that has replaced it. */
export const wordingOf = ({ id, since }: StagedAction): string => `${id} #${since}`;

export function describeProgress(actions: StagedAction[]): string {
  const [done, differing] = ["done", "differs"].map((wanted) => actions.filter(({ state }) => state === wanted).length);
  return `${done} of ${actions.length} done${differing ? `, ${count(differing, "differs", "differ")}` : ""}`;
}

const anchorOf = (speakers: Speakers, { id, seat }: StagedAction): string =>
  `action-${speakers.colour(seat)}-${id.slice(seat.length + 1)}`;

export function drawBoard(speakers: Speakers, { stages, actions }: View, briefs?: Briefs): Html {
  if (!stages.length) return html`<p>No seat took an action.</p>`;
  const owners = speakers.seats.filter((name) => actions.some(({ seat }) => seat === name));
  const lists = stages.map((stage, i) => {
    const colours = new Set(stage.map(({ seat }) => speakers.colour(seat)));
    const inLaneOrder = owners.flatMap((name) => stage.filter(({ seat }) => seat === name));
    const when = i > 0 && html` <small>after stage ${i}</small>`;
    return html`<div class="stage" data-owners="${[...colours].join(" ")}"><h3>${titleOf(stages, i)}${when}</h3>
<ul>${inLaneOrder.map((action) => drawTask(speakers, action, !briefs))}</ul></div>`;
  });
  return html`${drawLanes(speakers, stages, owners)}
<p class="hint">Choose a project to see its part alone, with its brief for a coding agent.</p>
${owners.map((name) => drawBrief(speakers, name, briefs))}${lists}
<p class="aside">Each action is in its owner’s own words. This is the record, and stands where the decision’s text differs.</p>`;
}

const titleOf = (stages: unknown[], i: number): string => (stages.length > 1 ? `Stage ${i + 1}` : "In any order");

function drawLanes(speakers: Speakers, stages: StagedAction[][], owners: string[]): Html {
  /** One chip for each state that these actions are in, which leads to the first of them. */
  const chips = (actions: StagedAction[]) =>
    Object.entries(STATES).map(([state, { shape }]) => {
      const alike = actions.filter((action) => action.state === state);
      if (!alike[0]) return undefined;
      return html`<a class="chip" data-state="${state}" href="#${anchorOf(speakers, alike[0])}" tabindex="-1"
title="${alike.map(({ id }) => id).join(", ")}">${shape && icon(shape)}${alike.length} ${state}</a>`;
    });
  const lane = (name: string) => html`<tr data-seat="${speakers.colour(name)}"><th scope="row"><label>
<input type="radio" name="project" id="only-${speakers.colour(name)}"><bdi>${name}</bdi></label></th>
${stages.map((stage) => html`<td>${chips(stage.filter(({ seat }) => seat === name))}</td>`)}</tr>`;
  const heads = stages.map((_, i) => html`<th scope="col"><span>${titleOf(stages, i)}</span></th>`);
  return html`<div class="lanes"><table><thead><tr>
<th><label><input type="radio" name="project" id="only-all" checked>All projects</label></th>${heads}</tr></thead>
<tbody>${owners.map(lane)}</tbody></table></div>`;
}

function drawBrief(speakers: Speakers, name: string, briefs?: Briefs): Html {
  const colour = speakers.colour(name);
  const text = briefs?.get(name);
  const unfolded =
    text && html`<details><summary>The brief for <bdi>${name}</bdi></summary><pre>${text}</pre></details>`;
  const button = html`<p>All that a coding agent in <bdi>${name}</bdi> needs to do its part.</p>
<button type="button" class="primary" data-do="brief" value="${name}"><span>Copy brief</span><span>${icon("check")}Copied</span></button>`;
  return html`<div class="brief" data-seat="${colour}" data-owners="${colour}">${briefs ? unfolded : button}</div>`;
}

function drawTask(speakers: Speakers, action: StagedAction, canTick: boolean): Html {
  const { id, seat, text, notes, state, unclear, early, review } = action;
  const isDone = state === "done";
  const tick = canTick
    ? html`<button type="button" class="tick" role="checkbox" aria-checked="${String(isDone)}" aria-label="${id} is done"
data-do="${isDone ? "untick" : "tick"}" value="${wordingOf(action)}">${icon("check")}</button>`
    : html`<span class="tick">${icon("check")}</span>`;
  const inside = [notes.length > 0 && count(notes.length, "note"), review && "review"].filter(Boolean).join(", ");
  const warning =
    early && html`<span class="remark">${icon("alert")}Built ahead of what it waits on. Do not ship it yet.</span>`;
  const colour = speakers.colour(seat);

  return html`<li class="task" id="${anchorOf(speakers, action)}" data-state="${state}" data-seat="${colour}" data-owners="${colour}">
${tick}<details><summary><bdi class="id">${id}</bdi> <div class="text">${speakers.prose(text)}${unclear && UNCLEAR}${warning}</div>
<small>${inside}</small> <span class="pill ${STATES[state].tone}">${state}</span></summary>
<div class="inside">${notes.length > 0 && drawNotes(speakers, notes)}
${review && drawReview(speakers, review, html`<a href="#entry-${review.n}">Reviewed</a>`)}${drawHistory(action)}</div></details></li>`;
}

function drawHistory({ doneBy, ref, waitsOn, n }: StagedAction): Html {
  const who = doneBy === "review" ? "Confirmed in the code by its stand-in" : "Ticked by the person";
  return html`<p class="history">${[
    doneBy && html`${who}${ref && html`, in <bdi>${ref}</bdi>`}. `,
    waitsOn.length > 0 && html`Waits on <bdi>${waitsOn.join(", ")}</bdi>. `,
  ]}<a href="#entry-${n}">Show in the chat</a></p>`;
}
