// What is happening now: the running turns, and what the meeting needs from the person.
import { digest, oneLine } from "../../base/text.ts";
import { readLive } from "../../log/live.ts";
import { type Meeting, speaking } from "../../meeting/meeting.ts";
import { approvalQuestion } from "../../meeting/person.ts";
import { openPause } from "../../minutes/fold.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { message } from "./message.ts";

export const drawTurns = (cast: Cast, { minutes, log }: Meeting): Html[] =>
  speaking(minutes).map(({ name, asked }) => {
    const { activity, text } = readLive(log.path, name, asked?.n ?? 0) ?? {};
    const aside = html`<span class="activity">is ${text ? "writing" : oneLine(activity || "thinking")}</span>`;
    const body = text ? cast.prose(text) : html`<span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>`;
    return message(cast, { kind: "reply running", from: name, aside, body });
  });

/** The pending approval. `shown` stands for all that a yes would allow, so that Continue can allow nothing else. */
export function approvalOf(meeting: Meeting): { question: string; shown: string } | undefined {
  const { pause } = meeting.minutes;
  if (!pause?.pause) return undefined;
  const question = approvalQuestion(meeting, pause.pause);
  return { question, shown: digest(JSON.stringify([pause.n, pause.at, pause.pause, question])) };
}

export function drawPrompts(meeting: Meeting): Html[] {
  const { minutes } = meeting;
  const approval = approvalOf(meeting);
  const unanswered = openPause(minutes) !== undefined;
  // The question is worded for a dialog. Here the log is on the page, and its path is left out.
  const paragraph = (text: string) => {
    const [, asks = text, rest = ""] = /^(Allow [^?]*\?|.*)\s*([\s\S]*)/.exec(text) ?? [];
    return html`<p><b>${asks}</b> <span>${rest.replace(/\nLog: .*/, "")}</span></p>`;
  };
  return [
    approval &&
      html`<div class="prompt approval">${icon("pause")}<div class="words">${approval.question.split("\n\n").map(paragraph)}
${!unanswered && html`<p><span>You said no. You can still change your mind.</span></p>`}</div>
<div class="buttons">${unanswered && html`<button type="button" data-do="decline">No</button>`}
<button type="button" class="primary" data-do="approve" value="${approval.shown}">Continue</button></div></div>`,
    minutes.question &&
      html`<div class="prompt">${icon("person")}<div class="words"><p><b>The meeting is waiting for your answer.</b></p></div>
<a href="#entry-${minutes.question.n}">Show the question</a></div>`,
  ].flatMap((prompt) => prompt ?? []);
}

export const drawProblem = (problem: string): Html =>
  html`<div class="prompt problem">${icon("alert")}<div class="words"><p>${problem}</p></div></div>`;

export const NO_MEETING = html`<div class="lobby"><span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>
<h3>Waiting for a meeting</h3><p>Type <code>/discuss</code> and a question in your coding agent, or use <code>discuss run</code>.
It will appear here.</p></div>`;
