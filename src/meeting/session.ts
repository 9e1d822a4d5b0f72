import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { prompt } from "../base/package.ts";
import { type Asking, type Event, isSpoken, type Seat } from "../minutes/events.ts";
import { noteOn, sharedText } from "../minutes/transcript.ts";
import type { View } from "../minutes/view.ts";
import { currentSeat } from "../seats/current.ts";
import { type OpenWorkspace, openWorkspace } from "../seats/ref.ts";
import { scratchFolder } from "../stand-ins/process.ts";
import { type Driver, type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../stand-ins/stand-in.ts";
import { type Snapshot, snapshot } from "../workspace/snapshot.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Meeting } from "./meeting.ts";
import type { Task } from "./task.ts";

export interface SessionSetting {
  meeting: Meeting;
  driver: Driver;
  task: Task;
  calledFrom: string;
}

export type TurnControls = Omit<Turn, "text" | "entries">;

export async function roleOf(listed: Seat, joining: Seat[], { meeting, task }: SessionSetting): Promise<Role> {
  const { seat, persona } = await currentSeat(listed);
  const { view, log } = meeting;
  const seats = [...view.seats, ...joining];
  // Those who join after it are announced in the log, so that its prompt and its cache stay as they are.
  const joinedAt = (name: string) => view.attendees.find((each) => each.name === name)?.joined ?? Infinity;
  const others = seats.filter(({ name }) => name !== seat.name && joinedAt(name) <= joinedAt(seat.name));
  const slots = {
    name: seat.name,
    others: others.map(({ name }) => name).join(", "),
    persona,
    workspace: seat.workspace,
  };
  return { seat, meeting: { ...log.header, seats }, system: prompt(task.prompt, slots) };
}

/** A stand-in, and what it has been sent. It is a cache: dropping one costs a replay of the log. */
export class Session {
  readonly role: Role;
  /** Rejects where the seat cannot start. */
  readonly standIn: Promise<StandIn>;
  /** The state of its code when it started, where the log should keep that. */
  readonly code: Promise<Snapshot | undefined>;
  readonly #task: Task;
  readonly #opened: Promise<OpenWorkspace>;
  readonly #opening: Promise<string>;
  /** The words of each entry, as they were when it was sent. */
  readonly #sent = new Map<number, string>();
  readonly #idleMs = Math.min(limits.idleMs, (userConfig().idleSeconds ?? Number.POSITIVE_INFINITY) * 1000);
  #noteOnOwnReply?: string;
  #idleTimer?: NodeJS.Timeout;

  constructor(role: Role, { meeting, driver, task, calledFrom }: SessionSetting) {
    this.role = role;
    this.#task = task;
    this.#opened = openWorkspace(role.seat, calledFrom, scratchFolder);
    this.standIn = this.workspace.then((workspace) => driver({ ...role, workspace }));
    this.standIn.then(() => this.#restLater()).catch(() => {});
    this.code = this.workspace.then((workspace) => workspace && snapshot(workspace)).catch(() => undefined);
    this.#opening = this.workspace.then((workspace) => task.opening(role.seat, workspace, meeting));
    // Its first turn reports a failure, and a seat may never have one.
    this.#opening.catch(() => {});
  }

  get workspace(): Promise<Workspace | undefined> {
    return this.#opened.then(({ workspace }) => workspace);
  }

  /** False once its persona, agent or model, or an entry that it read, has been edited. */
  isCurrent({ system, seat }: Role, view: View): boolean {
    const isSameRole = system === this.role.system && JSON.stringify(seat) === JSON.stringify(this.role.seat);
    return isSameRole && this.hasReadOnlyWhatStands(view);
  }

  hasReadOnlyWhatStands({ events }: View): boolean {
    const unchanged = events.filter((event) => this.#sent.get(event.n) === this.#wordsOf(event));
    return unchanged.length >= this.#sent.size;
  }

  #wordsOf(event: Event): string {
    return sharedText(event, this.role.seat.name);
  }

  #unsent({ events }: View): Event[] {
    return events.filter((event) => !this.#sent.has(event.n) && isSpoken(event));
  }

  /** Sends what it has not seen, up to the ask. */
  async answer(ask: Asking, view: View, controls: TurnControls): Promise<Reply> {
    const entries = this.#unsent(view).filter(({ n }) => n <= ask.n);
    const opening = this.#sent.size ? this.#noteOnOwnReply : await this.#opening;
    const text = [opening, this.#task.message(entries, view, this.role.seat)].filter(Boolean).join("\n\n");
    const markSent = () => {
      for (const event of entries) this.#sent.set(event.n, this.#wordsOf(event));
      this.#noteOnOwnReply = undefined;
    };
    try {
      const reply = await this.say(text, controls, entries);
      markSent();
      return reply;
    } catch (error) {
      if (keepsSession(error)) markSent();
      throw error;
    }
  }

  async say(text: string, controls: TurnControls, entries: Event[] = []): Promise<Reply> {
    const standIn = await this.standIn;
    controls.signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    return standIn.turn({ ...controls, text, entries }).finally(() => this.#restLater());
  }

  /** The stand-in remembers its own reply, so its next turn is sent only the note that code put under it. */
  replied(n: number, { events }: View): void {
    const reply = events.findLast((event) => event.n === n);
    // A peer is sent its own replies too, so that its inbox holds the whole conversation.
    if (this.role.seat.peer || reply?.kind !== "reply") return;
    this.#sent.set(n, this.#wordsOf(reply));
    this.#noteOnOwnReply = noteOn(reply, reply.from);
  }

  /** Hands a peer the end of a closed meeting. */
  async sendRest(view: View): Promise<void> {
    await (await this.standIn).sendRest?.(this.#unsent(view));
  }

  #restLater(): void {
    clearTimeout(this.#idleTimer);
    const rest = () => this.standIn.then((standIn) => standIn.rest?.()).catch(console.error);
    this.#idleTimer = setTimeout(rest, this.#idleMs).unref();
  }

  async close(): Promise<void> {
    const standIn = await this.standIn.catch(() => undefined);
    clearTimeout(this.#idleTimer);
    await standIn?.close();
    await (await this.#opened.catch(() => undefined))?.close();
  }
}

export const keepsSession = (error: unknown): boolean =>
  error instanceof TurnFailure && error.detail.session === "kept";
