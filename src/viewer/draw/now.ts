// What is happening now: the running turns, and what the meeting needs from the person.
import { basename } from "node:path";
import { digest, oneLine, shellWord } from "../../base/text.ts";
import { facilitatorOf, type Meeting, pendingApproval, readLive } from "../../meeting/index.ts";
import type { View } from "../../minutes/view.ts";
import { type Html, html, icon } from "./html.ts";
import { message } from "./message.ts";
import { isWaiting } from "./panels.ts";
import type { Speakers } from "./speakers.ts";

/** How long an agent that is between two calls gets to come back, before the page says that it is not listening. */
const PICK_UP_MS = 3000;

export const drawTurns = (speakers: Speakers, { view, path }: Meeting): Html[] =>
  view.speaking.map(({ name, asked }) => {
    const { activity, text } = readLive(path, name, asked?.n ?? 0) ?? {};
    const aside = html`<span class="activity">is ${text ? "writing" : oneLine(activity || "thinking")}</span>`;
    const body = text ? speakers.prose(text) : html`<span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>`;
    return message(speakers, { kind: "reply running", from: name, aside, body });
  });

/** The pending approval. `shown` stands for all that a yes would allow, so that Continue can allow nothing else. */
export function approvalOf(meeting: Meeting) {
  const approval = pendingApproval(meeting);
  return approval && { ...approval, shown: digest(JSON.stringify([approval.pause, approval.question])) };
}

export const drawPrompts = (meeting: Meeting): Html[] =>
  [drawHeld(meeting), drawApproval(meeting), drawQuestion(meeting), drawUnheard(meeting)].flatMap(
    (prompt) => prompt ?? [],
  );

const prompt = (kind: string, shape: string, words: Html, controls?: Html): Html =>
  html`<div class="prompt ${kind}">${icon(shape)}<div class="words">${words}</div>${controls}</div>`;

function drawHeld({ view }: Meeting): Html | undefined {
  // A request to go on says the same, and has the button for it.
  if (!view.held || view.pause) return undefined;
  const words = html`<p><b>You stopped the meeting.</b> <span>Nothing more is spent until you say something or approve.</span></p>`;
  return prompt("held", "stop", words);
}

function drawApproval(meeting: Meeting): Html | undefined {
  const approval = approvalOf(meeting);
  if (!approval) return undefined;
  const saidNo = !meeting.view.openPause;
  const paragraphs = approval.parts.map(
    ({ asks, remark = "", lines }) => html`<p><b>${asks}</b> <span>${[remark, ...lines].join("\n").trim()}</span></p>`,
  );
  const words = html`${paragraphs}${saidNo && html`<p><span>You said no. You can still change your mind.</span></p>`}`;
  // With an id of their own, a new request's buttons are new elements, which take neither the focus nor an early click.
  const buttons = html`<div class="buttons" id="request-${approval.shown}-${String(saidNo)}">
${!saidNo && html`<button type="button" data-do="decline">No</button>`}
<button type="button" class="primary" data-do="approve" value="${approval.shown}">Continue</button></div>`;
  return prompt("approval", "pause", words, buttons);
}

function drawQuestion({ view: { question } }: Meeting): Html | undefined {
  if (!question) return undefined;
  const words = html`<p><b>The meeting is waiting for your answer.</b></p>`;
  return prompt("asking", "person", words, html`<a href="#entry-${question.n}">Show the question</a>`);
}

/** A follow-up that needs an approval is paused before it reopens the meeting. */
function awaitsFollowUp({ events, openPause, answer }: View): boolean {
  const last = events.findLast(({ kind }) => ["pause", "review", "summary"].includes(kind));
  return last?.kind === "pause" && (openPause !== undefined || answer?.kind === "grant");
}

/** Warns where the meeting cannot go on, or the person has spoken, and no facilitator is there to take it up. */
function drawUnheard({ view, path }: Meeting): Html | undefined {
  if (view.speaking.length || (view.summary && !awaitsFollowUp(view))) return undefined;
  const last = view.events.findLast(({ kind }) => ["ask", "person", "grant", "declined"].includes(kind));
  const spokeAt = last && last.kind !== "ask" ? Date.parse(last.at) : undefined;
  const facilitator = facilitatorOf(path);
  const warn = (title: string, step: Html) =>
    prompt("unheard", "alert", html`<p><b>${title}</b> <span>${step}</span></p>`);

  if (!facilitator) {
    const wasInterrupted = view.attendees.some(({ state }) => state === "interrupted");
    if (!spokeAt && !isWaiting(view) && !wasInterrupted) return undefined;
    const command = html`<code>discuss run --meeting ${shellWord(basename(path))}</code>`;
    const step = html`What you say here is kept. To go on, ask your agent to pick this meeting up, or run ${command}`;
    return warn("Nobody is listening.", step);
  }
  if (!spokeAt || facilitator.isWaiting || facilitator.lastWaited >= spokeAt) return undefined;
  if (Date.now() - spokeAt < PICK_UP_MS) return undefined;
  const step = html`What you said is kept, but your agent is not waiting for it. If it has stopped, tell it to carry on.`;
  return warn("Nobody is listening just now.", step);
}

export const drawProblem = (problem: string): Html => prompt("problem", "alert", html`<p>${problem}</p>`);

export const NO_MEETING = html`<div class="lobby"><span class="dots" aria-hidden="true"><i></i><i></i><i></i></span>
<h3>Waiting for a meeting</h3><p>Type <code>/discuss</code> and a question in your coding agent, or use <code>discuss run</code>.
It will appear here.</p></div>`;
