// The box to type in. Words answer a question only if it was open when they were begun, or the person says so.
import type { Draft, State } from "../protocol.ts";
import { element } from "./dom.ts";
import { showLatest } from "./navigation.ts";
import { saveDraft, send, showError } from "./server.ts";

/** A longer draft is too long to send, and could be more than the socket takes. */
const MOST_SAVED = 65_536;

const form = element<HTMLFormElement>("composer");
const box = element<HTMLTextAreaElement>("words");
const answers = element<HTMLInputElement>("answers");
let state: State | undefined;
/** The question that the draft was written for. It outlives the question, so that a late answer is known as one. */
let answering: number | undefined;
/** The meeting that the draft belongs to. */
let log = "";
let sending = false;

export const hasDraft = (): boolean => box.value !== "";
export const isWriting = (): boolean => hasDraft() || (document.hasFocus() && document.activeElement === box);

export function updateComposer(next: State, saved?: Draft): void {
  if (next.log && next.log !== log) {
    log = next.log;
    box.value = saved?.text ?? "";
    answering = saved?.answering === next.question ? next.question : undefined;
  }
  state = next;
  show();
}

function show(): void {
  const question = state?.question;
  if (!hasDraft()) answering = question;
  form.hidden = !state?.open && !hasDraft();
  element("to-words").hidden = form.hidden;
  element("stop").hidden = !state?.speaking;
  box.placeholder = question === undefined ? "Say something" : "Type your answer";

  element("answering").hidden = question === undefined || !hasDraft();
  answers.checked = answering === question;
  element("answers-label").textContent = answers.checked
    ? "This answers the question."
    : "This is a remark, and the question stays open. Tick to make it your answer.";
}

function draftChanged(): void {
  show();
  if (box.value.length <= MOST_SAVED) saveDraft({ text: box.value, answering });
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = box.value;
  if (sending || !text.trim()) return;
  sending = true;
  const wasSent = (await send({ do: "say", text, answering })) !== undefined;
  sending = false;
  if (wasSent && box.value.startsWith(text)) box.value = box.value.slice(text.length);
  // What is left, or was refused as a late answer, was not written for whichever question is open now.
  if (wasSent || answering !== state?.question) answering = undefined;
  draftChanged();
  if (wasSent) showLatest();
});

answers.addEventListener("change", () => {
  answering = answers.checked ? state?.question : undefined;
  draftChanged();
});
box.addEventListener("input", () => {
  showError();
  draftChanged();
});
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
