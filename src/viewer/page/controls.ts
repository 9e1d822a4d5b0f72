// The box to type in, and the buttons.
import type { Command, State } from "../protocol.ts";
import { complain, element } from "./dom.ts";
import { follow } from "./scroll.ts";

const form = element<HTMLFormElement>("composer");
const box = element<HTMLTextAreaElement>("words");
let state: State | undefined;
/** The question that the draft was written for. It outlives the question, so that a late answer is known as one. */
let answering: number | undefined;
let sending = false;

export function showControls(next: State): void {
  // A draft stays with its own meeting when the page follows on to another.
  if (next.log !== state?.log) [box.value, answering] = [sessionStorage.getItem(next.log) ?? "", undefined];
  state = next;
  if (!box.value || answering === undefined) answering = next.question;
  form.hidden = !next.open && !box.value;
  box.placeholder = next.question === undefined ? "Say something to the meeting" : "Type your answer";
  element("stop").hidden = !next.speaking;
}

async function send(command: Command): Promise<boolean> {
  const address = `commands?log=${encodeURIComponent(state?.log ?? "")}`;
  // Under the page's own referrer policy a browser may send its origin as "null".
  const request = { method: "POST", body: JSON.stringify(command), referrerPolicy: "strict-origin" } as const;
  const response = await fetch(address, request).catch(() => undefined);
  complain(response ? await response.text() : "The viewer cannot be reached. Run discuss view to go on.");
  return response?.ok ?? false;
}

function keepDraft(): void {
  if (!box.value) answering = state?.question;
  sessionStorage.setItem(state?.log ?? "", box.value);
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  const text = box.value;
  if (sending || !text.trim()) return;
  sending = true;
  const sent = await send({ do: "say", text, answering });
  sending = false;
  answering = sent && state?.question === answering ? undefined : state?.question;
  if (!sent) return;
  if (box.value.startsWith(text)) box.value = box.value.slice(text.length);
  sessionStorage.setItem(state?.log ?? "", box.value);
  follow();
});

box.addEventListener("input", keepDraft);
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});

document.addEventListener("click", async ({ target, detail }) => {
  const button = (target as Element).closest<HTMLButtonElement>("button[data-do]");
  // The second click of a double click could land on a request that has only just appeared.
  if (!button || detail > 1) return;
  const command = { do: button.dataset.do, shown: button.value } as Command;
  // The button is about to go, and would take the keyboard's place on the page with it.
  if (await send(command)) element("chat").focus({ preventScroll: true });
});
