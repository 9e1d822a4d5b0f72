// What a meeting has decided, in the order in which someone who was not there needs it.
import { count } from "../../base/text.ts";
import type { View } from "../../minutes/view.ts";
import { bullets } from "../../minutes/words.ts";
import { type Briefs, describeProgress, drawBoard } from "./board.ts";
import { drawFindings } from "./evidence.ts";
import { type Html, html } from "./html.ts";
import type { Speakers } from "./speakers.ts";
import { drawOutcome, partsOf } from "./summary.ts";

/** Up to this many are shown unfolded. More would push the rest of the plan out of sight. */
const FEW_OPEN_POINTS = 2;
const FEW_FINDINGS = 8;
/** A seat's earlier findings than its latest so many are left to the chat. */
const MOST_FINDINGS = 50;

/** The plan's sections. There are none before the first summary. */
export function drawPlan(speakers: Speakers, view: View, briefs?: Briefs): Html[] {
  const { decisions, actions, findings } = view;
  const record = decisions.at(-1)?.summary.record;
  if (!record) return [];
  const details = decisions.flatMap((decision, i) => drawDetail(speakers, decision, i > 0) ?? []);
  const sections = [
    {
      id: "rollout",
      title: "Who does what",
      aside: actions.length > 0 && describeProgress(actions),
      body: drawBoard(speakers, view, briefs),
    },
    { id: "detail", title: "The decision in detail", body: details.length > 0 && details },
    {
      id: "findings",
      title: "Findings",
      aside: describeQuotes(view),
      body: findings.length > 0 && drawAllFindings(speakers, view),
    },
    { id: "record", title: "Record", body: record.length > 0 && speakers.prose(bullets(record)) },
  ];
  const links = sections.map(({ id, title, body }) => body && html`<a href="#${id}">${title}</a>`);
  return [
    html`${decisions.map((decision, i) => drawDecision(speakers, decision, i > 0))}${!view.summary && drawUnderWay(view)}
<nav class="contents" aria-label="The plan">${links}</nav>`,
    ...sections.map(
      ({ id, title, aside, body }) =>
        html`${body && html`<section id="${id}"><h2>${title} ${aside && html`<small>${aside}</small>`}</h2>${body}</section>`}`,
    ),
  ];
}

function describeQuotes({ evidence }: View): string {
  const found = evidence.filter(({ verdict }) => verdict?.path);
  return evidence.length ? `${found.length} of ${count(evidence.length, "quote")} found in the code` : "";
}

type Decision = View["decisions"][number];

const followUp = (question: string): Html =>
  html`<h2 class="follow-up"><small>Follow-up</small> <bdi>${question}</bdi></h2>`;

const drawUnderWay = ({ topic }: View): Html =>
  html`${followUp(topic)}<p class="notice">This is still being discussed, and may change the plan. <a href="#chat">Go to the chat</a></p>`;

function drawDecision(speakers: Speakers, { question, summary }: Decision, isFollowUp: boolean): Html {
  const { answer, choices } = partsOf(speakers, summary);
  const { agreed, reasons, openPoints } = summary;
  return html`${isFollowUp && followUp(question)}
<article class="summary decision ${agreed && "agreed"}"><header>${drawOutcome(summary)}</header>${[
    reasons && html`<p class="remark">${reasons}</p>`,
    answer && html`<div class="answer">${speakers.prose(answer)}</div>`,
    choices && speakers.prose(choices),
    openPoints.length > 0 &&
      html`<details class="open-points"${(!agreed || openPoints.length <= FEW_OPEN_POINTS) && html` open`}>
<summary>${count(openPoints.length, "open point")}</summary>${speakers.prose(bullets(openPoints))}</details>`,
  ]}</article>`;
}

function drawDetail(speakers: Speakers, { question, summary }: Decision, isFollowUp: boolean): Html | undefined {
  const { detail } = partsOf(speakers, summary);
  if (!detail) return undefined;
  return html`${isFollowUp && html`<h3>As amended by the follow-up: <bdi>${question}</bdi></h3>`}${speakers.prose(detail)}`;
}

function drawAllFindings(speakers: Speakers, { findings }: View): Html[] {
  return speakers.seats.flatMap((name) => {
    const own = findings.filter(({ seat }) => seat === name);
    if (!own.length) return [];
    const rest =
      own.length > MOST_FINDINGS &&
      html`<p class="aside">These are the latest ${MOST_FINDINGS}. The chat has them all.</p>`;
    return html`<details class="found-by" data-seat="${speakers.colour(name)}"${findings.length <= FEW_FINDINGS && html` open`}>
<summary>${speakers.badge(name)}<bdi>${name}</bdi> <small class="count">${count(own.length, "finding")}</small></summary>
<div class="inside">${drawFindings(speakers, own.slice(-MOST_FINDINGS))}${rest}</div></details>`;
  });
}
