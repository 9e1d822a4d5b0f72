// The server draws; the page puts what it is sent in place.
import type { State, Update } from "../protocol.ts";
import "./buttons.ts";
import { hasDraft, isWriting, updateComposer } from "./composer.ts";
import { element, moveFocusTo } from "./dom.ts";
import { currentView, goToWanted, showLatest, showPlan } from "./navigation.ts";
import { applyPatch } from "./patch.ts";
import { isFollowing } from "./scroll.ts";
import { connect, dropOldError } from "./server.ts";

const entries = element("entries");
/** The meeting that the person picked from the list. */
const pinned = new URLSearchParams(location.search).get("log");
let shown: State | undefined;

function update({ state, patches, draft }: Update): void {
  const isAnother = state.log !== shown?.log;
  const before = entries.childElementCount;
  const focused = document.activeElement;
  if (isAnother) for (const id of ["entries", "plan"]) element(id).replaceChildren();
  for (const patch of patches) applyPatch(patch);
  updateComposer(state, draft);
  document.title = (state.waiting ? "● " : "") + state.title;
  document.body.toggleAttribute("data-planless", !state.hasPlan);

  const hasGrown = !isAnother && entries.childElementCount > before;
  if (hasGrown) announce([...entries.children].slice(before).slice(-5));
  if (hasGrown || isAnother) dropOldError();
  chooseView(state, isAnother);
  goToWanted();
  if (focused && focused !== document.body && !focused.checkVisibility()) refocus();
  offerNewer(state);
  shown = state;
}

/** A closed meeting opens on its plan, and one that closes turns to it unless the person is reading or writing. */
function chooseView({ open, hasPlan }: State, isAnother: boolean): void {
  const hasJustClosed = shown?.open && isFollowing() && !hasDraft();
  if (hasPlan && !open && (isAnother || hasJustClosed)) showPlan();
  else if (isAnother || (!hasPlan && currentView() === "plan")) showLatest();
}

/** The page moves on to a new meeting by itself, but never while the person is writing. Otherwise it offers a link. */
function offerNewer({ newer, stays }: State): void {
  const notice = element("newer");
  element("pinned").hidden = !pinned || stays;
  const movesOn = newer && newer !== shown?.newer && !pinned && !stays && !isWriting();
  if (movesOn) connect(newer, update);
  notice.hidden = !newer || Boolean(movesOn);
  notice.querySelector("a")?.setAttribute("href", `?log=${encodeURIComponent(newer?.toWellFormed() ?? "")}`);
}

/** The control that had the keyboard is gone, as Stop is when the turns end. */
const refocus = (): void => moveFocusTo(element(element("composer").hidden ? currentView() : "words"));

/** Tells a screen reader how new entries begin. The chat itself is no live region, or it would read out every redraw. */
function announce(items: Element[]): void {
  const opening = (item: Element) =>
    [...item.querySelectorAll("h3, .prose, .note > span")]
      .map(({ textContent }) => textContent)
      .join(": ")
      .slice(0, 300);
  element("announcer").textContent = items.map(opening).join("\n");
}

connect(pinned ?? "", update);
