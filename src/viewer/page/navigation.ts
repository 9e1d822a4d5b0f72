// The two views, and jumps within the page. A jump is kept in the history and not the address, which a reload repeats.
import { element, moveFocusTo } from "./dom.ts";
import { follow, isFollowing } from "./scroll.ts";

type View = "plan" | "chat";

interface Position {
  view: View;
  top: number;
  following: boolean;
}

/** What the address named, until it has arrived. */
let wanted = "";

export const currentView = (): View => (document.body.dataset.view === "plan" ? "plan" : "chat");

function restore({ view, top, following }: Position): void {
  document.body.dataset.view = view;
  scrollTo(0, top);
  follow(following);
}

export const showPlan = (): void => restore({ view: "plan", top: 0, following: false });
export const showLatest = (): void => restore({ view: "chat", top: 0, following: true });

function goTo(target: HTMLElement): void {
  if (element("side").matches(":popover-open")) element("side").hidePopover();
  if (target.id === "plan") showPlan();
  else if (target.id === "chat") restore({ view: "chat", top: 0, following: !element("composer").hidden });
  else if (target.closest("main")) reveal(target);
  moveFocusTo(target);
}

function reveal(target: HTMLElement): void {
  restore({ view: target.closest("#plan") ? "plan" : "chat", top: scrollY, following: false });
  // It may be an action of another project than the one that is shown alone.
  if (!target.checkVisibility()) element("only-all")?.click();
  if (target.matches(".task")) target.querySelector("details")?.setAttribute("open", "");
  const isProject = target.matches("[name=project]");
  if (isProject) target.click();
  (isProject ? element("rollout") : target).scrollIntoView();
  follow(false);
}

/** Goes to what the address names, as soon as the page has it. */
export function goToWanted(): void {
  if (location.hash) {
    wanted = location.hash.slice(1);
    history.replaceState(null, "", location.pathname + location.search);
  }
  const target = wanted && element(wanted);
  if (!target) return;
  wanted = "";
  goTo(target);
}

const notePosition = (): void =>
  history.replaceState({ view: currentView(), top: scrollY, following: isFollowing() } satisfies Position, "");

history.scrollRestoration = "manual";
addEventListener("popstate", ({ state }) => (state ? restore(state) : goToWanted()));
document.addEventListener("click", (event) => {
  const link = (event.target as Element).closest<HTMLAnchorElement>('a[href^="#"]');
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const target = element(link.hash.slice(1));
  if (!target) return;
  notePosition();
  history.pushState(null, "");
  goTo(target);
  notePosition();
});
