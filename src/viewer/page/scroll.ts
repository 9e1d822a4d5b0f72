// The chat follows the latest entry until the person scrolls up, and again once they are back at the end.
import { element } from "./dom.ts";

const chat = element("chat");
const latest = element("latest");
let following = true;
let lastTop = 0;

export function follow(on = true): void {
  following = on;
  latest.hidden = on;
  if (on) chat.scrollTop = chat.scrollHeight;
  lastTop = chat.scrollTop;
}

/** Shows something long from its beginning, if the person was following. */
export function showFromTop(target: Element): void {
  if (!following) return;
  target.scrollIntoView({ block: "start" });
  following = false;
}

chat.addEventListener("scroll", () => {
  const fromEnd = chat.scrollHeight - chat.clientHeight - chat.scrollTop;
  if (fromEnd < 4 && chat.scrollTop > lastTop) following = true;
  else if (fromEnd >= 4 && chat.scrollTop < lastTop) following = false;
  latest.hidden = following || fromEnd < chat.clientHeight;
  lastTop = chat.scrollTop;
});
latest.addEventListener("click", () => follow());

// Entries take their real height only as they come into view.
const resized = new ResizeObserver(() => following && follow());
resized.observe(chat);
resized.observe(element("flow"));
