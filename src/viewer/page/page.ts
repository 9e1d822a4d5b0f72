// The server draws; the page puts what it is sent in place.
import type { Patch, State, Update } from "../protocol.ts";
import { showControls } from "./controls.ts";
import { complain, element } from "./dom.ts";
import { follow, showFromTop } from "./scroll.ts";

const entries = element("entries");
let shown: State | undefined;
/** The entry that the address names, until it has arrived. */
let wanted = /entry-\d+/.exec(location.hash)?.[0];

function apply({ region, count, put }: Patch): void {
  const list = element(region);
  const items = [...list.children];
  for (const extra of items.splice(count)) extra.remove();
  while (items.length < count) items.push(list.appendChild(document.createElement("div")));
  for (const [index, markup] of put) (items[index] as Element).innerHTML = markup;
}

/** Tells a screen reader how new entries begin. The chat itself is no live region, or it would read out every redraw. */
function announce(items: Element[]): void {
  const opening = (item: Element) =>
    [...item.querySelectorAll("h3, .prose, .note > span")]
      .map(({ textContent }) => textContent)
      .join(": ")
      .slice(0, 300);
  element("announcer").textContent = items.map(opening).join("\n");
}

function update({ state, patches }: Update): void {
  const isAnother = state.log !== shown?.log;
  const before = entries.childElementCount;
  if (isAnother) entries.replaceChildren();
  for (const patch of patches) apply(patch);
  showControls(state);
  document.title = (state.waiting ? "● " : "") + state.title;

  if (isAnother) follow();
  else if (entries.childElementCount > before) announce([...entries.children].slice(before).slice(-5));
  const summary = [...entries.querySelectorAll(":scope > :nth-last-child(-n + 3) > .summary")].at(-1);
  if (summary && !state.open && (isAnother || shown?.open)) showFromTop(summary);
  shown = state;

  const target = wanted && element(wanted);
  if (!target) return;
  wanted = undefined;
  follow();
  showFromTop(target);
}

const events = new EventSource(`events${location.search}`);
events.onmessage = ({ data }) => update(JSON.parse(data));
events.onopen = () => complain();
events.onerror = () => complain("The viewer has stopped, so this page is no longer live. Run discuss view to go on.");
