import { setImmediate } from "node:timers/promises";
import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { prompt } from "../base/package.ts";
import { type Entry, type Header, isSpoken, type Seat } from "../log/entry.ts";
import { transcribe, transcribeNote } from "../minutes/words.ts";
import { currentSeat } from "../seats/current.ts";
import { type Driver, type Reply, type Role, type StandIn, type Turn, TurnFailure } from "../stand-ins/stand-in.ts";
import { describeChange } from "../workspace/change.ts";

export async function roleOf(listed: Seat, meeting: Header): Promise<Role> {
  const { seat, persona } = await currentSeat(listed);
  const others = meeting.seats.flatMap(({ name }) => (name === seat.name ? [] : name)).join(", ");
  const workspace = seat.workspace && !seat.peer ? { root: seat.workspace } : undefined;
  return {
    seat,
    meeting,
    workspace,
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
    const { workspace } = role;
    this.role = role;
    this.standIn = driver(role);
    this.standIn.then(() => this.#restLater()).catch(() => {});
    // Git can wait until the agent, which is slower to start, is on its way.
    this.#change = workspace && setImmediate(workspace).then(describeChange);
    // Its first turn reports a failure, and a seat may never have one.
    this.#change?.catch(() => {});
  }

  /** False once its persona, agent or model, or an entry that it read, has been edited. */
  isCurrent({ system, seat }: Role, entries: readonly Entry[]): boolean {
    if (system !== this.role.system || JSON.stringify(seat) !== JSON.stringify(this.role.seat)) return false;
    let unchanged = 0;
    for (const { n, text } of entries) if (this.#sent.get(n) === text) unchanged++;
    return unchanged >= this.#sent.size;
  }

  unsent(entries: readonly Entry[], upTo = Number.POSITIVE_INFINITY): Entry[] {
    return entries.filter((entry) => entry.n <= upTo && !this.#sent.has(entry.n) && isSpoken(entry));
  }

  /** Sends what it has not seen, up to the ask. */
  async answer(ask: Entry, log: readonly Entry[], turn: Omit<Turn, "text" | "entries">): Promise<Reply> {
    const { topic, seats } = this.role.meeting;
    const names = seats.map(({ name }) => name);
    const entries = this.unsent(log, ask.n);
    const opening = this.#sent.size
      ? [this.#noteOnOwnReply && transcribeNote(this.#noteOnOwnReply)]
      : [`The question before the meeting: ${topic}`, await this.#change];
    const text = [...opening, ...entries.map((entry) => transcribe(entry, names))].filter(Boolean).join("\n\n");
    const markSent = () => {
      for (const entry of entries) this.#sent.set(entry.n, entry.text);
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

  /** Its own reply is already in its session. Only code's note on it is news. */
  wrote({ n, text, note }: Entry): void {
    // A peer is sent its own replies too, so that its inbox holds the whole conversation.
    if (this.role.seat.peer) return;
    this.#sent.set(n, text);
    this.#noteOnOwnReply = note;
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
