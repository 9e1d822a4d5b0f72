// The rollout: a grid of projects and stages to see it all at once, then each stage's actions in full.
import type { Action, View } from "../../minutes/view.ts";
import { type Html, html } from "./html.ts";
import type { Speakers } from "./speakers.ts";

export function drawBoard(speakers: Speakers, { stages, actions }: View): Html {
  if (!stages.length) return html`<p>No seat took an action.</p>`;
  const title = (i: number) => (stages.length > 1 ? `Stage ${i + 1}` : "In any order");
  const owners = speakers.seats.filter((name) => actions.some(({ seat }) => seat === name));
  const chip = (action: Action) => html`<span class="chip">${action.id.slice(action.seat.length + 1)}</span>`;
  const lane = (name: string) => html`<tr data-seat="${speakers.colour(name)}"><th scope="row"><label>
<input type="radio" name="project" id="only-${speakers.colour(name)}"><bdi>${name}</bdi></label></th>
${stages.map((stage) => html`<td>${stage.filter(({ seat }) => seat === name).map(chip)}</td>`)}</tr>`;
  const task = ({ id, seat, text, n }: Action) =>
    html`<li class="task" data-seat="${speakers.colour(seat)}" data-owners="${speakers.colour(seat)}">
<a class="id" href="#entry-${n}"><bdi>${id}</bdi></a> <span dir="auto">${speakers.line(text)}</span></li>`;
  const list = (stage: Action[], i: number) =>
    html`<div class="stage" data-owners="${stage.map(({ seat }) => speakers.colour(seat)).join(" ")}">
<h3>${title(i)}</h3><ul>${stage.map(task)}</ul></div>`;
  return html`<div class="lanes"><table><thead><tr><th><label><input type="radio" name="project" id="only-all" checked>All projects</label></th>
${stages.map((_, i) => html`<th scope="col"><span>${title(i)}</span></th>`)}</tr></thead><tbody>${owners.map(lane)}</tbody></table></div>${stages.map(list)}`;
}
