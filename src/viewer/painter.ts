import { basename } from "node:path";
import { oneLine } from "../base/text.ts";
import type { Meeting } from "../meeting/index.ts";
import type { Event } from "../minutes/events.ts";
import { Cast } from "./draw/cast.ts";
import { entryDrawer } from "./draw/entries.ts";
import { type Html, html } from "./draw/html.ts";
import { drawProblem, drawPrompts, drawTurns, NO_MEETING } from "./draw/now.ts";
import { drawHeading, drawMeter, drawSeats, isWaiting } from "./draw/panels.ts";
import type { Patch, Region, State, Update } from "./protocol.ts";

/** A long log is sent from its end, a screenful first, so that the page shows before the rest is drawn. */
const FIRST_BATCH = 20;
const BATCH = 250;

/** Remembers what one page shows, and works out what it must change to show the meeting as it is now. */
export class Painter {
  /** Whether earlier entries are still to be sent. */
  behind = false;
  readonly #shown = new Map<Region, string[]>();
  #patches: Patch[] = [];
  #state = "";
  #cast?: Cast;
  #painted?: { entries: readonly Event[]; count: number };

  paint(meeting: Meeting | undefined, meetings: Html[], problem?: string): Update | undefined {
    const problems = problem ? [drawProblem(problem)] : [];
    this.#fill("meetings", meetings);
    this.#fill("prompt", problem || !meeting ? problems : drawPrompts(meeting));
    const state = meeting ? this.#paintMeeting(meeting) : this.#paintLobby(!problem);

    const patches = this.#patches.splice(0);
    if (!patches.length && JSON.stringify(state) === this.#state) return undefined;
    this.#state = JSON.stringify(state);
    return { state, patches };
  }

  #paintLobby(waiting: boolean): State {
    [this.#painted, this.behind] = [undefined, false];
    this.#fill("heading", [html`<h1>No meeting${waiting && " yet"}</h1>`]);
    for (const region of ["seats", "meter", "entries"] as const) this.#fill(region, []);
    this.#fill("turns", waiting ? [NO_MEETING] : []);
    return { log: "", title: "discuss", open: false, speaking: false, waiting: false };
  }

  #paintMeeting(meeting: Meeting): State {
    const { view } = meeting;
    const entries = view.events;
    const isSameTable = this.#cast?.seats.join("\n") === view.seats.map(({ name }) => name).join("\n");
    const cast = this.#cast && isSameTable ? this.#cast : new Cast(view.seats);
    this.#cast = cast;
    if (this.behind || this.#painted?.entries !== entries || this.#painted.count !== entries.length) {
      const draw = entryDrawer(cast, view);
      const most = this.behind ? Math.max(BATCH, entries.length / 20) : FIRST_BATCH;
      this.behind = this.#patch("entries", entries, draw, most);
      this.#painted = { entries, count: entries.length };
      this.#fill("heading", [drawHeading(meeting)]);
      this.#fill("meter", [drawMeter(cast, meeting)]);
    }
    const turns = drawTurns(cast, meeting);
    this.#fill("turns", turns);
    this.#fill("seats", drawSeats(cast, view));
    return {
      log: basename(meeting.path),
      title: oneLine(view.topic),
      open: !view.summary,
      speaking: turns.length > 0,
      waiting: isWaiting(view),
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
