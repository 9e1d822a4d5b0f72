// The chat follows the latest entry until the person scrolls up, and again once they are back at the end.
import { element } from "./dom.ts";

/** Scroll positions are fractions, so the end is never met exactly. */
const SLACK_PIXELS = 4;

const page = document.documentElement;
let following = false;
let lastTop = 0;

const isInChat = (): boolean => document.body.dataset.view === "chat";
const isAtEnd = (): boolean => page.scrollHeight - page.clientHeight - page.scrollTop < SLACK_PIXELS;

export const isFollowing = (): boolean => following;

export function follow(on: boolean): void {
  following = on;
  settle();
}

function settle(): void {
  if (following) page.scrollTop = page.scrollHeight;
  lastTop = page.scrollTop;
  element("latest").hidden = !isInChat() || isAtEnd();
}

function noteScroll(): void {
  if (isAtEnd() && page.scrollTop > lastTop) following = isInChat();
  else if (!isAtEnd() && page.scrollTop < lastTop) following = false;
  lastTop = page.scrollTop;
  element("latest").hidden = following || !isInChat() || isAtEnd();
}

addEventListener("scroll", noteScroll);
// The scroll that a wheel starts comes a frame later, and a reply that is streaming would undo it first.
element("chat").addEventListener(
  "wheel",
  ({ deltaX, deltaY }) => {
    if (-deltaY > Math.abs(deltaX) && page.scrollTop > 0) following = false;
  },
  { passive: true },
);
element("latest").addEventListener("click", () => follow(true));

// The page grows with each entry, and entries take their real height only as they come into view.
new ResizeObserver(() => {
  noteScroll();
  settle();
}).observe(document.body);
addEventListener("resize", settle);
