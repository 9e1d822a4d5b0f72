import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { prompt } from "../base/package.ts";
import { type Event, type EventOf, isSpoken, type Seat } from "../minutes/events.ts";
import { transcribe, transcribeNote } from "../minutes/transcript.ts";
import type { View } from "../minutes/view.ts";
import { currentSeat } from "../seats/current.ts";
import { type Driver, type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../stand-ins/stand-in.ts";
import { describeChange } from "../workspace/change.ts";
import type { Meeting } from "./meeting.ts";

export async function roleOf(listed: Seat, { log, view }: Meeting): Promise<Role> {
  const { seat, persona } = await currentSeat(listed);
  const others = view.seats.flatMap(({ name }) => (name === seat.name ? [] : name)).join(", ");
  return {
    seat,
    meeting: { ...log.header, seats: view.seats },
    workspace: seat.workspace && !seat.peer ? { root: seat.workspace } : undefined,
    system: prompt("stand-in", { name: seat.name, others, persona, workspace: seat.workspace }),
  };
}

/** A stand-in, and what it has been sent. It is a cache: dropping one costs a replay of the log. */
export class Session {
  readonly role: Role;
  /** Rejects where the seat cannot start. */
  readonly standIn: Promise<StandIn>;
  /** The text of each entry, as it was when it was sent. */
  readonly #sent = new Map<number, string>();
  readonly #change: Promise<string> | undefined;
  readonly #idleMs = Math.min(limits.idleMs, (userConfig().idleSeconds ?? Number.POSITIVE_INFINITY) * 1000);
  #noteOnOwnReply?: string;
  #idleTimer?: NodeJS.Timeout;

  constructor(role: Role, driver: Driver) {
    this.role = role;
    this.standIn = driver(role);
    this.standIn.then(() => this.#restLater()).catch(() => {});
    this.#change = role.workspace && describeChange(role.workspace);
    // Its first turn reports a failure, and a seat may never have one.
    this.#change?.catch(() => {});
  }

  /** False once its persona, agent or model, or an entry that it read, has been edited. */
  isCurrent({ system, seat }: Role, { events }: View): boolean {
    if (system !== this.role.system || JSON.stringify(seat) !== JSON.stringify(this.role.seat)) return false;
    const unchanged = events.filter(({ n, text }) => this.#sent.get(n) === text);
    return unchanged.length >= this.#sent.size;
  }

  #unsent({ events }: View): Event[] {
    return events.filter((event) => !this.#sent.has(event.n) && isSpoken(event));
  }

  /** Sends what it has not seen, up to the ask. */
  async answer(ask: EventOf<"ask">, view: View, turn: Omit<Turn, "text" | "entries">): Promise<Reply> {
    const entries = this.#unsent(view).filter(({ n }) => n <= ask.n);
    const opening = this.#sent.size
      ? [this.#noteOnOwnReply && transcribeNote(this.#noteOnOwnReply)]
      : [`The question before the meeting: ${this.role.meeting.topic}`, await this.#change];
    const text = [...opening, ...entries.map((event) => transcribe(event, view.seats))].filter(Boolean).join("\n\n");
    const markSent = () => {
      for (const event of entries) this.#sent.set(event.n, event.text);
      this.#noteOnOwnReply = undefined;
    };

    const standIn = await this.standIn;
    turn.signal.throwIfAborted();
    clearTimeout(this.#idleTimer);
    try {
      const reply = await standIn.turn({ ...turn, text, entries });
      markSent();
      return reply;
    } catch (error) {
      if (keepsSession(error)) markSent();
      throw error;
    } finally {
      this.#restLater();
    }
  }

  /** The stand-in remembers its own reply, so its next turn is sent only the note that code put under it. */
  replied({ n, text, note }: Event): void {
    // A peer is sent its own replies too, so that its inbox holds the whole conversation.
    if (this.role.seat.peer) return;
    this.#sent.set(n, text);
    this.#noteOnOwnReply = note;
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
  }
}

export const keepsSession = (error: unknown): boolean =>
  error instanceof TurnFailure && error.detail.session === "kept";
