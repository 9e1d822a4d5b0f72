import type { Action } from "../../minutes/actions.ts";
import type { EventOf } from "../../minutes/events.ts";
import type { View } from "../../minutes/view.ts";
import { bullets } from "../../minutes/words.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { stamp } from "./message.ts";

export function drawSummary(cast: Cast, entry: EventOf<"summary">, view: View): Html {
  const { reasons, decision } = entry;
  const [open, record] = [bullets(entry.openPoints), bullets(entry.record)];
  const section = (title: string, body: Html) => html`<section><h4>${title}</h4>${body}</section>`;
  // A decision should begin with the answer in one sentence, which is then set large.
  const hasLead = /^.{1,200}(?:\n\n|\n[-*] |$)/.test(decision);
  // Once a meeting is reopened, the fold no longer has the actions as they stood then.
  const body =
    view.summary === entry
      ? [
          html`<section class="${hasLead && "led"}">${reasons && html`<p class="remark">${reasons}</p>`}${cast.prose(decision)}</section>`,
          section("Who does what", drawRollout(cast, view.stages)),
          open && section("Open points", cast.prose(open)),
          record && html`<footer>${section("Record", cast.prose(record))}</footer>`,
        ]
      : html`<section>${cast.prose(entry.text)}</section>`;
  return html`<article class="summary ${entry.agreed ? "agreed" : "disagreed"}" id="entry-${entry.n}">
<header>${icon(entry.agreed ? "check" : "alert")}<h3><span class="unseen">Summary: </span>${entry.outcome}</h3>
${stamp(entry)}</header>${body}</article>`;
}

/** More stages than this go on below, so that none is out of sight. */
const MOST_COLUMNS = 4;

/** One lane a project and one column a stage. Read aloud, or on a phone, it is a list of stages. */
function drawRollout(cast: Cast, stages: Action[][]): Html {
  if (!stages.length) return html`<p>No seat took an action.</p>`;
  const name = (seat: string) =>
    html`<div class="lane" data-seat="${cast.colour(seat)}">${cast.badge(seat)}<bdi>${seat}</bdi></div>`;
  const card = ({ id, text, n }: Action) =>
    html`<div class="task"><a class="id" href="#entry-${n}"><bdi>${id}</bdi></a> <span>${cast.line(text)}</span></div>`;
  const cell = (stage: Action[], lane: string) =>
    html`<div class="lane" data-seat="${cast.colour(lane)}">${stage.filter(({ seat }) => seat === lane).map(card)}</div>`;

  const columns = Math.ceil(stages.length / Math.ceil(stages.length / MOST_COLUMNS));
  const bands = Array.from({ length: Math.ceil(stages.length / columns) }, (_, band) => {
    const here = stages.slice(band * columns, (band + 1) * columns);
    const lanes = [...new Set(here.flat().map(({ seat }) => seat))];
    const title = (i: number) => (stages.length > 1 ? `Stage ${band * columns + i + 1}` : "In any order");
    const column = (stage: Action[], i: number) =>
      html`<div class="stage"><h5>${title(i)}</h5>${lanes.map((lane) => cell(stage, lane))}</div>`;
    return html`<div class="rollout"><div class="names" aria-hidden="true"><div></div>${lanes.map(name)}</div>${here.map(column)}</div>`;
  });
  return html`${bands}
<p class="aside">Each action is in its owner’s own words. This is the record, and stands where the text above differs.</p>`;
}
