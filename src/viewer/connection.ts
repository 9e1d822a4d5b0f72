import { setTimeout as sleep } from "node:timers/promises";
import { WebSocket } from "ws";
import { messageOf } from "../base/refusal.ts";
import { Meeting } from "../meeting/index.ts";
import { readDraft, saveDraft } from "./drafts.ts";
import type { Html } from "./draw/html.ts";
import { drawMeetingLink } from "./draw/panels.ts";
import { Patcher } from "./patcher.ts";
import { presenceAt } from "./presence.ts";
import type { Update } from "./protocol.ts";
import { meetingsIn, namer, pathIn, type Scope } from "./scope.ts";

/** Streamed text, and the death of a server, change no log and have to be looked for. A look costs one `stat`. */
const LOOK_MS = 50;
const LIST_MS = 1000;
const MOST_LISTED = 100;

interface Options {
  scope: Scope;
  /** The log that the page asked for. Without one it gets the scope's named log, or else the project's latest. */
  name?: string;
  /** In an open meeting, closes the person's typing and restores what was saved over. This keeps the process alive. */
  mends: boolean;
}

/** Keeps one page up to date with one meeting. To show another, the page connects again. */
export class Connection {
  meeting?: Meeting;
  readonly #socket: WebSocket;
  readonly #options: Options;
  readonly #patcher = new Patcher();
  /** Every log that this page has seen listed. */
  readonly #known = new Set<string>();
  /** When the latest of them was held. An old log that is copied in is no new meeting. */
  #latestAt = 0;
  #name = "";
  #links: Html[] = [];
  #newer?: string;
  #path?: string;
  #problem?: string;
  #sentState = "";
  #sentDraft = false;
  #presence?: ReturnType<typeof presenceAt>;

  constructor(socket: WebSocket, options: Options) {
    this.#socket = socket;
    this.#options = options;
    socket.on("message", (json) => this.#path && saveDraft(this.#path, String(json)));
    socket.on("error", () => socket.terminate());
  }

  /** Resolves once the page has gone. */
  async run(): Promise<void> {
    try {
      for (let listedAt = 0; this.#socket.readyState === WebSocket.OPEN; ) {
        const due = Math.abs(Date.now() - listedAt) >= LIST_MS;
        if (due) listedAt = Date.now();
        await this.#read(due);
        // The browser is left a moment to show a long log's latest entries, before the rest follow.
        const wasBehind = this.#patcher.behind;
        const update = this.#update();
        if (update || due) this.#socket.send(update ? JSON.stringify(update) : "");
        await sleep(wasBehind && this.#patcher.behind ? 1 : LOOK_MS, undefined, { ref: false });
      }
    } finally {
      this.#presence?.end();
      await this.meeting?.unwatch();
    }
  }

  /** The folder is listed, and a log that cannot be read is tried again, only when that is `due`. */
  async #read(due: boolean): Promise<void> {
    try {
      if (due) this.#list();
      if (due && this.#path) await this.#attend(this.#path);
      if (due || !this.#problem) await this.meeting?.read();
      if (due) this.#problem = undefined;
    } catch (error) {
      this.#problem = messageOf(error);
    }
  }

  #update(): Update | undefined {
    const { patches, state: shown } = this.#patcher.compare(this.meeting, this.#links, this.#problem);
    const state = {
      ...shown,
      log: this.meeting ? this.#name : "",
      newer: this.#newer,
      stays: Boolean(this.#options.scope.named),
    };
    if (!patches.length && JSON.stringify(state) === this.#sentState) return undefined;
    this.#sentState = JSON.stringify(state);
    const draft = this.#path && state.log && !this.#sentDraft ? readDraft(this.#path) : undefined;
    this.#sentDraft ||= Boolean(state.log);
    return { state, patches, draft };
  }

  #list(): void {
    const { scope, name } = this.#options;
    const nameOf = namer(scope);
    const meetings = meetingsIn(scope, MOST_LISTED);
    const first = scope.named ?? meetings[0]?.path;
    this.#name ||= name ?? (first ? nameOf(first) : "");
    this.#links = meetings.map((each) => drawMeetingLink(each, nameOf(each.path), this.#name));

    // Only a new meeting draws the page away, or two that run side by side would pull it back and forth.
    const newer = meetings.find(({ path, heldAt }) => !this.#known.has(path) && heldAt >= this.#latestAt);
    if (this.#path && newer) this.#newer = nameOf(newer.path);
    this.#latestAt = meetings[0]?.heldAt ?? 0;
    for (const { path } of meetings) this.#known.add(path);
    if (this.#name) this.#path ??= pathIn(scope, this.#name);
  }

  async #attend(path: string): Promise<void> {
    this.meeting ??= await Meeting.open(path);
    if (this.meeting.view.summary) return;
    this.#presence ??= presenceAt(path);
    this.#presence.beat();
    if (this.#options.mends) this.meeting.watch();
  }
}
