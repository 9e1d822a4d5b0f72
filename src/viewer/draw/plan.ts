// What a meeting has decided, in the order in which someone who was not there needs it.
import type { EventOf } from "../../minutes/events.ts";
import type { View } from "../../minutes/view.ts";
import { bullets } from "../../minutes/words.ts";
import { drawBoard } from "./board.ts";
import { type Html, html } from "./html.ts";
import type { Speakers } from "./speakers.ts";
import { drawOutcome, partsOf } from "./summary.ts";

/** The plan's sections. There are none before the first summary. */
export function drawPlan(speakers: Speakers, view: View): Html[] {
  const { summary } = view;
  if (!summary) return [];
  const { detail } = partsOf(speakers, summary);
  return [
    drawDecision(speakers, summary),
    section("rollout", "Who does what", drawBoard(speakers, view)),
    section("detail", "The decision in detail", detail && speakers.prose(detail)),
    section("record", "Record", summary.record.length > 0 && speakers.prose(bullets(summary.record))),
  ];
}

function section(id: string, title: string, body: Html | "" | false): Html {
  return html`${body && html`<section id="${id}"><h2>${title}</h2>${body}</section>`}`;
}

function drawDecision(speakers: Speakers, summary: EventOf<"summary">): Html {
  const { answer, choices } = partsOf(speakers, summary);
  const { agreed, reasons, openPoints } = summary;
  return html`<article class="summary decision ${agreed && "agreed"}"><header>${drawOutcome(summary)}</header>
${reasons && html`<p class="remark">${reasons}</p>`}${answer && html`<div class="answer">${speakers.prose(answer)}</div>`}
${choices && speakers.prose(choices)}
${openPoints.length > 0 && html`<div class="open-points"><h4>Open points</h4>${speakers.prose(bullets(openPoints))}</div>`}</article>`;
}
