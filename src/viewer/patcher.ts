import { messageOf } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Meeting } from "../meeting/index.ts";
import type { Event } from "../minutes/events.ts";
import { entryDrawer } from "./draw/entries.ts";
import { type Html, html } from "./draw/html.ts";
import { drawProblem, drawPrompts, drawTurns, NO_MEETING } from "./draw/now.ts";
import { drawHeading, drawMeter, drawSeats, drawStatus, isWaiting } from "./draw/panels.ts";
import { drawPlan } from "./draw/plan.ts";
import { Speakers } from "./draw/speakers.ts";
import type { Patch, Region, State } from "./protocol.ts";

/** A long log is sent from its end, a screenful first, so that the page shows before the rest is drawn. */
const FIRST_BATCH = 20;
const BATCH = 250;

type MeetingState = Omit<State, "log" | "newer" | "stays">;

/** Remembers what one page shows, and works out what it must change to show the meeting as it is now. */
export class Patcher {
  /** Whether earlier entries are still to be sent. */
  behind = false;
  readonly #shown = new Map<Region, string[]>();
  #patches: Patch[] = [];
  #speakers?: Speakers;
  #drawn?: { entries: readonly Event[]; count: number };

  compare(meeting: Meeting | undefined, links: Html[], problem?: string): { state: MeetingState; patches: Patch[] } {
    try {
      const problems = problem ? [drawProblem(problem)] : [];
      this.#fill("meetings", links);
      this.#fill("prompt", problem || !meeting ? problems : drawPrompts(meeting));
      const state = meeting ? this.#showMeeting(meeting) : this.#showNoMeeting(!problem);
      return { state, patches: this.#patches.splice(0) };
    } catch (error) {
      return this.compare(undefined, links, messageOf(error));
    }
  }

  #showNoMeeting(expected: boolean): MeetingState {
    [this.#drawn, this.behind] = [undefined, false];
    this.#fill("heading", [html`<h1>No meeting${expected && " yet"}</h1>`]);
    for (const region of ["status", "seats", "meter", "plan", "entries"] as const) this.#fill(region, []);
    this.#fill("turns", expected ? [NO_MEETING] : []);
    return { title: "discuss", open: false, speaking: false, waiting: false, hasPlan: false };
  }

  #showMeeting(meeting: Meeting): MeetingState {
    const { view } = meeting;
    const entries = view.events;
    const isSameTable = this.#speakers?.seats.join("\n") === view.seats.map(({ name }) => name).join("\n");
    const speakers = this.#speakers && isSameTable ? this.#speakers : new Speakers(view.seats);
    this.#speakers = speakers;

    const hasChanged = this.#drawn?.entries !== entries || this.#drawn.count !== entries.length;
    if (hasChanged) {
      this.#fill("plan", drawPlan(speakers, view));
      this.#fill("heading", [drawHeading(view)]);
      this.#fill("meter", [drawMeter(speakers, view)]);
    }
    if (hasChanged || this.behind) {
      const most = this.behind ? Math.max(BATCH, entries.length / 20) : FIRST_BATCH;
      this.behind = this.#patch("entries", entries, entryDrawer(speakers, view), most);
      this.#drawn = { entries, count: entries.length };
    }
    const turns = drawTurns(speakers, meeting);
    this.#fill("turns", turns);
    this.#fill("status", [drawStatus(view)]);
    this.#fill("seats", drawSeats(speakers, view));
    return {
      title: oneLine(view.topic),
      open: !view.summary,
      speaking: turns.length > 0,
      waiting: isWaiting(view),
      hasPlan: view.decisions.length > 0,
      question: view.question?.n,
    };
  }

  #fill(region: Region, items: Html[]): void {
    this.#patch(region, items, ({ markup }) => markup, items.length);
  }

  /** Returns whether it stopped short, at `most` changes. */
  #patch<T>(region: Region, items: readonly T[], draw: (item: T) => string, most: number): boolean {
    const before = this.#shown.get(region);
    const shown = before ?? [];
    const resized = !before || shown.length !== items.length;
    const put: Patch["put"] = [];
    shown.length = items.length;
    let i = items.length - 1;
    for (; i >= 0 && put.length < most; i--) {
      const markup = draw(items[i] as T);
      if (markup !== shown[i]) put.push([i, markup]);
      shown[i] = markup;
    }
    this.#shown.set(region, shown);
    if (resized || put.length) this.#patches.push({ region, count: items.length, put });
    return i >= 0;
  }
}
