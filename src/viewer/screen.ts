import { statSync } from "node:fs";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/refusal.ts";
import { type Glance, glance, Meeting } from "../meeting/index.ts";
import type { Html } from "./draw/html.ts";
import { drawMeetingLink } from "./draw/panels.ts";
import { Painter } from "./painter.ts";
import { presenceAt } from "./presence.ts";
import type { Update } from "./protocol.ts";
import { logsOn, pathOn, type Shelf } from "./shelf.ts";

/** Streamed text, and the death of a server, change no log and have to be looked for. A look costs one `stat`. */
const LOOK_MS = 50;
const LIST_MS = 1000;
const MOST_LISTED = 100;

const extentOf = ({ size, entries }: Meeting["log"]): string => `${size} ${entries.length}`;

export interface Viewing {
  shelf: Shelf;
  /** The log that the page asked for. Without one it shows the shelf's named log, or follows the project's latest. */
  name?: string;
  /** In an open meeting, closes the person's typing and restores what was saved over. This keeps the process alive. */
  mends: boolean;
  send(update: Update): void;
}

/** One connected page, kept up to date until it goes. */
export class Screen {
  meeting?: Meeting;
  readonly #viewing: Viewing;
  readonly #painter = new Painter();
  /** Every log that this page has seen in the folder. */
  readonly #glances = new Map<string, Glance>();
  #links: Html[] = [];
  #path?: string;
  #problem?: string;
  #mending = false;
  #openedAs = "";
  #presence?: ReturnType<typeof presenceAt>;

  constructor(viewing: Viewing) {
    this.#viewing = viewing;
  }

  async run(gone: AbortSignal): Promise<void> {
    try {
      for (let listedAt = 0; !gone.aborted; ) {
        const due = Math.abs(Date.now() - listedAt) >= LIST_MS;
        if (due) listedAt = Date.now();
        try {
          if (due) await this.#choose();
          // A log that cannot be read is tried again only once a second.
          if (due || !this.#problem) await this.meeting?.read();
          if (due) this.#problem = undefined;
        } catch (error) {
          this.#problem = messageOf(error);
        }
        // The browser is left a moment to show a long log's latest entries, before the rest follow.
        const wasBehind = this.#painter.behind;
        this.#paint();
        await sleep(wasBehind && this.#painter.behind ? 1 : LOOK_MS, undefined, { ref: false });
      }
    } finally {
      await this.#leave();
    }
  }

  #paint(): void {
    let update: Update | undefined;
    try {
      update = this.#painter.paint(this.meeting, this.#links, this.#problem);
    } catch (error) {
      update = this.#painter.paint(undefined, this.#links, messageOf(error));
    }
    if (update) this.#viewing.send(update);
  }

  async #choose(): Promise<void> {
    const { shelf, name } = this.#viewing;
    const logs = logsOn(shelf, MOST_LISTED);
    // Only a new meeting draws the page away, or two that run side by side would pull it back and forth.
    const latest = logs.slice(0, 10).find((log) => !this.#glances.has(log));
    const wanted = name ?? basename(shelf.named ?? latest ?? this.#path ?? "");
    this.#links = logs.map((log) => drawMeetingLink(this.#glance(log), basename(log) === wanted));
    if (!wanted) return;

    if (!this.#path || basename(this.#path) !== wanted) {
      await this.#leave();
      this.#path = pathOn(shelf, wanted);
    }
    await this.#attend(this.#path);
  }

  #glance(log: string): Glance {
    const last = this.#glances.get(log);
    const now = last && last.changedAt === statSync(log, { throwIfNoEntry: false })?.mtimeMs ? last : glance(log);
    this.#glances.set(log, now);
    return now;
  }

  async #attend(path: string): Promise<void> {
    // A log that this page does not mend is shown as it stands, without the entries that were cut from its end.
    const { log } = this.meeting ?? {};
    const wasCut = !this.#mending && log?.mendIn !== undefined && extentOf(log) !== this.#openedAs;
    if (!this.meeting || wasCut) {
      this.meeting = await Meeting.open(path);
      this.#openedAs = extentOf(this.meeting.log);
    }
    if (this.meeting.view.summary) return;
    this.#presence ??= presenceAt(path);
    this.#presence.beat();
    this.#mending = this.#viewing.mends;
    if (this.#mending) this.meeting.watch();
  }

  async #leave(): Promise<void> {
    const { meeting } = this;
    this.#presence?.end();
    [this.meeting, this.#presence, this.#mending] = [undefined, undefined, false];
    await meeting?.unwatch();
  }
}
