// Whether a facilitator is waiting on a meeting, for a page in another process. Like a live turn, it is never state.
import { publishLive, readLive } from "../log/live.ts";
import { FACILITATOR } from "../minutes/events.ts";
import type { Meeting } from "./meeting.ts";
import { isAlive } from "./running.ts";

const BEAT_MS = 1000;
const STALE_MS = 4000;

export class FacilitatorPresence {
  readonly #meeting: Meeting;
  readonly #live = { ask: 0, activity: "", text: String(process.pid) };
  #file?: ReturnType<typeof publishLive>;
  #staying?: NodeJS.Timeout;

  constructor(meeting: Meeting) {
    this.#meeting = meeting;
  }

  /** Says that the facilitator would hear the person, until `waiting` settles. */
  async during<T>(waiting: Promise<T>): Promise<T> {
    const timer = setInterval(() => this.#beat(), BEAT_MS).unref();
    this.#beat();
    try {
      return await waiting;
    } finally {
      clearInterval(timer);
      if (this.#file) this.#beat();
    }
  }

  /** Says so until `end`, for a guest, which listens for as long as it attends. */
  stay(): void {
    this.#staying ??= setInterval(() => this.#beat(), BEAT_MS).unref();
    this.#beat();
  }

  end(): void {
    clearInterval(this.#staying);
    this.#staying = undefined;
    this.#file?.end();
    this.#file = undefined;
  }

  #beat(): void {
    const { path } = this.#meeting;
    if (!path) return;
    this.#file ??= publishLive(path, FACILITATOR, this.#live);
    this.#live.activity = String(Date.now());
    this.#file.changed();
  }
}

/** When a facilitator last waited on this log, and whether it still does. Undefined once its process has gone. */
export function facilitatorOf(log: string): { lastWaited: number; isWaiting: boolean } | undefined {
  const live = readLive(log, FACILITATOR, 0);
  const [lastWaited, pid] = [Number(live?.activity), Number(live?.text)];
  const isWaiting = Math.abs(Date.now() - lastWaited) < STALE_MS;
  return isWaiting || (pid > 0 && isAlive(pid)) ? { lastWaited, isWaiting } : undefined;
}
