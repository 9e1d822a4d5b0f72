import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { messageOf } from "../base/refusal.ts";
import { publishLive } from "../log/live.ts";
import type { Asking, Event, NewEvent, Seat } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import type { Meeting } from "./meeting.ts";
import { markEnded } from "./running.ts";
import { roleOf, Session, type SessionSetting } from "./session.ts";
import { Turn } from "./turn.ts";

interface Running {
  turn: Turn;
  done: Promise<void>;
  /** Its end, while the log cannot take it. */
  unwritten?: { event: NewEvent; cause: string };
}

/** This server's stand-ins in one meeting, and their running turns. A turn belongs here, not to the call that began it. */
export class Turns extends EventEmitter<{
  activity: [seat: string, activity: string];
  text: [];
  spend: [dollars: number];
}> {
  readonly running = new Map<string, Running>();
  readonly #sessions = new Map<string, Session>();
  readonly #meeting: Meeting;
  readonly #setting: SessionSetting;
  #checkedEvents?: Event[];

  constructor(setting: SessionSetting) {
    super();
    const { meeting } = setting;
    this.#meeting = meeting;
    this.#setting = setting;
    this.setMaxListeners(0);
    meeting.on("change", () => this.#follow(meeting.view));
  }

  #follow(view: View): void {
    for (const { turn } of this.running.values()) {
      if (view.stopped > turn.ask) turn.stop("the person stopped its turn.", { byPerson: true });
    }
    // An edit to the log replaces the array. An agent's saved session would keep words that the person has blanked.
    if (view.events === this.#checkedEvents) return;
    if (!this.running.size) this.#checkedEvents = view.events;
    for (const [name, session] of this.#sessions) {
      if (!this.running.has(name) && !session.hasReadOnlyWhatStands(view)) this.#drop(session);
    }
  }

  /** Has a seat's stand-in ready, without calling a model. Rejects where it cannot start. */
  async seat(seat: Seat, joining: Seat[] = []): Promise<Session> {
    const role = await roleOf(seat, joining, this.#setting);
    let session = this.#sessions.get(seat.name);
    if (!session?.isCurrent(role, this.#meeting.view)) {
      if (session) this.#drop(session);
      session = new Session(role, this.#setting);
      this.#sessions.set(seat.name, session);
    }
    await session.standIn.catch((error) => {
      this.#drop(session);
      throw error;
    });
    return session;
  }

  #drop(session: Session): Promise<void> {
    const { name } = session.role.seat;
    if (this.#sessions.get(name) === session) this.#sessions.delete(name);
    return session.close().catch(() => {});
  }

  /** Starts these seats' agents ahead of their turns. No model is called, and a failure waits for its turn. */
  warmUp(seats: Seat[]): void {
    for (const seat of seats) if (!this.running.has(seat.name)) this.seat(seat).catch(() => {});
  }

  /** Starts a turn that has been charged. However it goes, it ends in one entry. */
  start(seat: Seat, ask: Asking): void {
    const meeting = this.#meeting;
    const turn: Turn = new Turn(seat, ask, {
      meeting,
      session: () => this.seat(seat),
      drop: (session) => this.#drop(session),
      onSpend: (dollars) => this.emit("spend", dollars),
      onProgress: (kind) => {
        live.changed();
        if (kind === "text") this.emit("text");
        else this.emit("activity", seat.name, turn.activity);
      },
    });
    const live = publishLive(meeting.path, seat.name, turn);
    const run = async () => {
      const entry = await this.#write(await turn.run(), running);
      if (entry?.kind === "reply") turn.session?.replied(entry.n, meeting.view);
    };
    const done = run().finally(() => {
      live.end();
      markEnded(seat.name, ask);
      if (this.running.get(seat.name) === running) this.running.delete(seat.name);
      meeting.changed();
    });
    const running: Running = { turn, done };
    this.running.set(seat.name, running);
  }

  /** A reply has been paid for, so it is kept until the log takes it. */
  async #write(event: NewEvent, running: Running): Promise<Event | undefined> {
    for (;;) {
      try {
        return (await this.#meeting.append(() => [event]))[0];
      } catch (error) {
        if (this.#meeting.log.isGone) return undefined;
        running.unwritten = { event, cause: messageOf(error) };
        this.#meeting.changed();
        await sleep(1000);
      }
    }
  }

  get unwritten(): NonNullable<Running["unwritten"]>[] {
    return [...this.running.values()].flatMap(({ unwritten }) => unwritten ?? []);
  }

  /** What the running turns have cost, and the log does not show yet. */
  get unloggedDollars(): number {
    if (!this.running.size) return 0;
    const unanswered = this.#meeting.view.attendees.filter(({ asked }) => asked);
    return unanswered.reduce((sum, { name }) => sum + (this.running.get(name)?.turn.dollars ?? 0), 0);
  }

  wrapUp(): void {
    for (const { turn } of this.running.values()) turn.wrapUp();
  }

  stop(reason: string, how?: { byPerson: boolean }): void {
    for (const { turn } of this.running.values()) turn.stop(reason, how);
  }

  /** Ends every stand-in. Resolves once the turns that were running have their entries. */
  async dismiss(reason: string): Promise<void> {
    this.stop(reason);
    const turns = [...this.running.values()].flatMap(({ done, unwritten }) => (unwritten ? [] : done));
    await Promise.all([...turns, ...[...this.#sessions.values()].map((session) => this.#drop(session))]);
  }
}
