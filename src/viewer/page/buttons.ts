// Every button that the server draws names its command in `data-do`, and what the person saw in `value`.
import type { Command } from "../protocol.ts";
import { send, showError } from "./server.ts";

const COPIED_MS = 2000;

document.addEventListener("click", ({ target, detail }) => {
  const button = (target as Element).closest<HTMLButtonElement>("button[data-do]");
  // The second click of a double click could land on a request that has only just appeared.
  if (!button || detail > 1) return;
  const answer = send({ do: button.dataset.do, shown: button.value } as Command);
  if (button.dataset.do === "brief") copy(answer, button);
});

/** Safari lets a page write to the clipboard only during the click, so it is handed the text as a promise. */
async function copy(answer: Promise<string | undefined>, button: HTMLButtonElement): Promise<void> {
  const blob = answer.then((text) => (text ? new Blob([text], { type: "text/plain" }) : Promise.reject()));
  try {
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": blob })]);
    button.classList.add("copied");
    setTimeout(() => button.classList.remove("copied"), COPIED_MS);
  } catch {
    if (await answer) showError("The browser did not allow the copy. Run discuss brief with the project's name.");
  }
}
