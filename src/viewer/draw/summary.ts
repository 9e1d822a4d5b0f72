// A summary's decision, in the parts that the page shows apart.
import type { EventOf } from "../../minutes/events.ts";
import { type Html, html, icon } from "./html.ts";
import { stamp } from "./message.ts";
import type { Speakers } from "./speakers.ts";

type Summary = EventOf<"summary">;

/** A first paragraph that is longer than this is not set large. */
const MOST_ANSWER_CHARACTERS = 400;

/** The answer in a sentence, the main choices under it, and the detail from its first titled part on. */
export function partsOf({ markdown }: Speakers, { decision }: Summary) {
  const lines = decision.split("\n");
  const [first, ...later] = markdown.blocks(decision);
  const between = (start: number, end: number) => lines.slice(start, end).join("\n");
  const secondAt = later[0]?.line ?? lines.length;
  const hasAnswer = first?.isParagraph && between(0, secondAt).length <= MOST_ANSWER_CHARACTERS;
  const choicesAt = hasAnswer ? secondAt : 0;
  const detailAt = later.find(({ isTitle }) => isTitle)?.line ?? lines.length;
  return {
    answer: between(0, choicesAt),
    choices: between(choicesAt, detailAt),
    detail: between(detailAt, lines.length),
  };
}

export function drawOutcome({ agreed, outcome }: Summary): Html {
  return html`${icon(agreed ? "check" : "alert")}<h3><span class="unseen">Summary: </span>${outcome}</h3>`;
}

/** In the chat a summary gives its answer, and leads to the plan for the rest. */
export function drawSummary(speakers: Speakers, entry: Summary): Html {
  const { answer, choices } = partsOf(speakers, entry);
  return html`<article class="summary ${entry.agreed && "agreed"}" id="entry-${entry.n}">
<header>${drawOutcome(entry)}${stamp(entry)}</header>
<div class="${answer && "answer"}">${speakers.prose(answer || choices)}</div><p><a href="#plan">See the plan</a></p></article>`;
}
