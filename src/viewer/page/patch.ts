import morphdom from "morphdom";
import type { Patch } from "../protocol.ts";
import { element } from "./dom.ts";

export function applyPatch({ region, count, put }: Patch): void {
  const list = element(region);
  const items = [...list.children];
  for (const extra of items.splice(count)) extra.remove();
  while (items.length < count) items.push(list.appendChild(document.createElement("div")));
  for (const [index, markup] of put) redraw(items[index] as Element, markup);
}

/** Changes only what differs, so that the focus and a selection stay where they are. */
function redraw(item: Element, markup: string): void {
  if (item.firstChild) morphdom(item, `<div>${markup}</div>`, { onBeforeElUpdated: keepChoice });
  else item.innerHTML = markup;
}

/** What is unfolded, and which project is shown, is the person's choice and not the server's. */
function keepChoice(shown: HTMLElement, next: HTMLElement): boolean {
  if (shown instanceof HTMLDetailsElement) next.toggleAttribute("open", shown.open);
  return !(shown instanceof HTMLInputElement);
}
