// What is happening now: the running turns, and what the meeting needs from the person.
import { digest, oneLine } from "../../base/text.ts";
import { type Meeting, pendingApproval, readLive } from "../../meeting/index.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { message } from "./message.ts";

export const drawTurns = (cast: Cast, { view, path }: Meeting): Html[] =>
  view.speaking.map(({ name, asked }) => {
    const { activity, text } = readLive(path, name, asked?.n ?? 0) ?? {};
    const aside = html`<span class="activity">is ${text ? "writing" : oneLine(activity || "thinking")}</span>`;
    const body = text ? cast.prose(text) : html`<span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>`;
    return message(cast, { kind: "reply running", from: name, aside, body });
  });

/** The pending approval. `shown` stands for all that a yes would allow, so that Continue can allow nothing else. */
export function approvalOf(meeting: Meeting) {
  const approval = pendingApproval(meeting);
  return approval && { ...approval, shown: digest(JSON.stringify([approval.pause, approval.question])) };
}

export function drawPrompts(meeting: Meeting): Html[] {
  const { view } = meeting;
  const approval = approvalOf(meeting);
  const unanswered = view.openPause !== undefined;
  const paragraphs = approval?.parts.map(
    ({ asks, remark = "", lines }) => html`<p><b>${asks}</b> <span>${[remark, ...lines].join("\n").trim()}</span></p>`,
  );
  return [
    approval &&
      html`<div class="prompt approval">${icon("pause")}<div class="words">${paragraphs}
${!unanswered && html`<p><span>You said no. You can still change your mind.</span></p>`}</div>
<div class="buttons">${unanswered && html`<button type="button" data-do="decline">No</button>`}
<button type="button" class="primary" data-do="approve" value="${approval.shown}">Continue</button></div></div>`,
    view.question &&
      html`<div class="prompt">${icon("person")}<div class="words"><p><b>The meeting is waiting for your answer.</b></p></div>
<a href="#entry-${view.question.n}">Show the question</a></div>`,
  ].flatMap((prompt) => prompt ?? []);
}

export const drawProblem = (problem: string): Html =>
  html`<div class="prompt problem">${icon("alert")}<div class="words"><p>${problem}</p></div></div>`;

export const NO_MEETING = html`<div class="lobby"><span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>
<h3>Waiting for a meeting</h3><p>Type <code>/discuss</code> and a question in your coding agent, or use <code>discuss run</code>.
It will appear here.</p></div>`;
