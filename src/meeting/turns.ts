import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { messageOf } from "../base/refusal.ts";
import { count, firstBytes } from "../base/text.ts";
import { sumUsage } from "../base/usage.ts";
import { type Live, publishLive } from "../log/live.ts";
import { type Event, type EventOf, failure, type NewEvent, type Seat } from "../minutes/events.ts";
import { type Driver, type Reply, TurnFailure } from "../stand-ins/stand-in.ts";
import type { Meeting } from "./meeting.ts";
import { replyEvent } from "./reply.ts";
import { markEnded } from "./running.ts";
import { keepsSession, roleOf, Session } from "./session.ts";

interface RunningTurn extends Live {
  controller: AbortController;
  done: Promise<void>;
  /** Its end, while the log cannot take it. */
  unwritten?: { event: NewEvent; cause: string };
}

export const turnMs = (): number =>
  Math.min(limits.turnMs, (userConfig().turnSeconds ?? Number.POSITIVE_INFINITY) * 1000);

/** This server's stand-ins in one meeting, and their running turns. A turn belongs here, not to the call that began it. */
export class Turns extends EventEmitter<{
  activity: [seat: string, activity: string];
  text: [seat: string, delta: string];
}> {
  readonly running = new Map<string, RunningTurn>();
  readonly #sessions = new Map<string, Session>();
  readonly #meeting: Meeting;
  readonly #driver: Driver;

  constructor(meeting: Meeting, driver: Driver) {
    super();
    this.#meeting = meeting;
    this.#driver = driver;
    this.setMaxListeners(0);
    meeting.on("change", () => {
      for (const { ask, controller } of this.running.values()) {
        if (meeting.view.stopped > ask) controller.abort("the person stopped its turn.");
      }
    });
  }

  /** Has a seat's stand-in ready, without calling a model. Rejects where it cannot start. */
  async seat(seat: Seat): Promise<Session> {
    const role = await roleOf(seat, this.#meeting);
    let session = this.#sessions.get(seat.name);
    if (!session?.isCurrent(role, this.#meeting.view)) {
      if (session) this.#drop(session);
      session = new Session(role, this.#driver);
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
  start(seat: Seat, ask: EventOf<"ask">): void {
    const turn: RunningTurn = {
      ask: ask.n,
      activity: "",
      text: "",
      controller: new AbortController(),
      done: Promise.resolve(),
    };
    this.running.set(seat.name, turn);
    turn.done = this.#run(seat, ask, turn).finally(() => {
      markEnded(seat.name, ask);
      if (this.running.get(seat.name) === turn) this.running.delete(seat.name);
      this.#meeting.changed();
    });
  }

  async #run(seat: Seat, ask: EventOf<"ask">, turn: RunningTurn): Promise<void> {
    const { signal } = turn.controller;
    const live = publishLive(this.#meeting.log.path, seat.name, turn);
    const listeners = {
      signal,
      onActivity: (activity: string) => {
        Object.assign(turn, { activity, text: "" });
        live.changed();
        this.emit("activity", seat.name, activity);
      },
      onText: (delta: string) => {
        if (turn.text.length < limits.textBytes) turn.text += delta;
        live.changed();
        this.emit("text", seat.name, delta);
      },
    };

    let session: Session | undefined;
    let spent: Reply["usage"];
    let draft: NewEvent | undefined;
    let timer: NodeJS.Timeout | undefined;
    for (let retries = 1; !draft; retries--) {
      try {
        timer ??= timeLimit(seat, turn.controller);
        session = await this.seat(seat);
        const reply = await session.answer(ask, this.#meeting.view, listeners);
        spent = sumUsage(spent, reply.usage);
        if (!reply.text.trim()) throw new TurnFailure("its reply was empty. Ask it again.");
        draft = await replyEvent(seat, ask, reply, this.#meeting.view);
      } catch (error) {
        const detail = error instanceof TurnFailure ? error.detail : {};
        spent = sumUsage(spent, detail.usage);
        if (session && !keepsSession(error)) this.#drop(session);
        if (detail.session === "lost" && retries && !signal.aborted) continue;
        draft = failure(seat.name, ask, firstBytes(messageOf(signal.aborted ? signal.reason : error), 2000));
      }
    }
    clearTimeout(timer);
    const entry = await this.#write({ ...draft, usage: spent }, turn);
    live.end();
    if (entry?.kind === "reply") session?.replied(entry);
  }

  /** A reply has been paid for, so it is kept until the log takes it. */
  async #write(draft: NewEvent, turn: RunningTurn): Promise<Event | undefined> {
    for (;;) {
      try {
        return (await this.#meeting.append(() => [draft]))[0];
      } catch (error) {
        turn.unwritten = { event: draft, cause: messageOf(error) };
        this.#meeting.changed();
        await sleep(1000);
      }
    }
  }

  get unwritten(): NonNullable<RunningTurn["unwritten"]>[] {
    return [...this.running.values()].flatMap(({ unwritten }) => unwritten ?? []);
  }

  stop(reason: string): void {
    for (const { controller } of this.running.values()) controller.abort(reason);
  }

  /** Ends every stand-in. Resolves once the turns that were running have their entries. */
  async dismiss(reason: string): Promise<void> {
    this.stop(reason);
    const turns = [...this.running.values()].flatMap(({ done, unwritten }) => (unwritten ? [] : done));
    await Promise.all([...turns, ...[...this.#sessions.values()].map((session) => this.#drop(session))]);
  }
}

function timeLimit({ peer }: Seat, controller: AbortController): NodeJS.Timeout {
  const ms = turnMs();
  const limit = ms % 60_000 ? count(ms / 1000, "second") : count(ms / 60_000, "minute");
  const next = peer ? "Check that its owner is running discuss attend." : "Ask it something narrower.";
  return setTimeout(() => controller.abort(`it timed out after ${limit}. ${next}`), ms);
}
