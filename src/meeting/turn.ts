import { userConfig } from "../base/config.ts";
import { limits } from "../base/limits.ts";
import { messageOf } from "../base/refusal.ts";
import { count, firstBytes } from "../base/text.ts";
import { dollarsOf, sumUsage, type Usage } from "../base/usage.ts";
import type { Live } from "../log/live.ts";
import { type Asking, failure, type NewEvent, type Seat } from "../minutes/events.ts";
import { type Reply, TurnFailure } from "../stand-ins/stand-in.ts";
import { mask, maskGrowing } from "../workspace/mask.ts";
import type { Meeting } from "./meeting.ts";
import { checkReply, type ReplyContext, replyEvent } from "./reply.ts";
import { keepsSession, type Session, type TurnControls } from "./session.ts";

export const turnMs = (): number =>
  Math.min(limits.turnMs, (userConfig().turnSeconds ?? Number.POSITIVE_INFINITY) * 1000);

export interface TurnSetting {
  meeting: Meeting;
  /** The seat's session, which is a new one after a drop. */
  session(): Promise<Session>;
  drop(session: Session): void;
  /** It has read, written or spent. */
  onProgress(kind: "activity" | "text"): void;
  onSpend(dollars: number): void;
}

/** One stand-in's answer to one ask, with its retry and its read-back. It costs one round, and ends in one event. */
export class Turn implements Live {
  readonly ask: number;
  activity = "";
  /** What it has cost so far. */
  dollars = 0;
  /** The session that gave the reply. */
  session?: Session;
  readonly #seat: Seat;
  readonly #asking: Asking;
  readonly #setting: TurnSetting;
  readonly #end = new AbortController();
  readonly #wrapUp = new AbortController();
  readonly #requests = { left: limits.requestsPerTurn };
  #streamed = "";
  #usage?: Usage;
  #stoppedByPerson = false;

  constructor(seat: Seat, ask: Asking, setting: TurnSetting) {
    this.ask = ask.n;
    this.#seat = seat;
    this.#asking = ask;
    this.#setting = setting;
  }

  /** The reply so far. */
  get text(): string {
    return maskGrowing(this.#streamed);
  }

  get isWriting(): boolean {
    return this.#streamed !== "";
  }

  stop(reason: string, { byPerson = false } = {}): void {
    this.#stoppedByPerson ||= byPerson && !this.#end.signal.aborted;
    this.#end.abort(reason);
  }

  /** The money has run out, so the stand-in is to answer with what it has. */
  wrapUp(): void {
    this.#wrapUp.abort();
  }

  /** Never rejects. */
  async run(): Promise<NewEvent> {
    let timer: NodeJS.Timeout | undefined;
    try {
      timer = this.#limitTime();
      const reply = await this.#answer().catch((error) => {
        const isLost = error instanceof TurnFailure && error.detail.session === "lost";
        if (isLost && this.#mayAskAgain) return this.#answer();
        throw error;
      });
      return { ...reply, usage: this.#usage };
    } catch (error) {
      return { ...this.#failure(error), usage: this.#usage };
    } finally {
      clearTimeout(timer);
    }
  }

  get #mayAskAgain(): boolean {
    return !this.#end.signal.aborted && !this.#wrapUp.signal.aborted && this.#requests.left > 0;
  }

  async #answer(): Promise<NewEvent> {
    const { meeting } = this.#setting;
    const session = await this.#setting.session();
    this.session = session;
    const reply = await this.#request(session, (controls) => session.answer(this.#asking, meeting.view, controls));

    const workspace = await session.workspace;
    const context: ReplyContext = { seat: this.#seat, ask: this.#asking, view: meeting.view, workspace };
    let checked = await checkReply(reply, context);
    const { readBack } = checked;
    if (readBack && this.#mayAskAgain) {
      this.#onActivity("mending its reply");
      // The reply has been paid for, so it stands as it is if this fails.
      const send = (controls: TurnControls) => session.say(readBack.message, { ...controls, onText() {} });
      const answer = await this.#request(session, send).catch(() => undefined);
      if (answer && !answer.cut) checked = await checkReply({ text: readBack.mend(answer.text) }, context);
    }
    return replyEvent(checked, context, { code: await session.code, isMetered: this.#usage !== undefined });
  }

  /** Sends one message, and counts what it costs, as it goes and again from the true total. */
  async #request(session: Session, send: (controls: TurnControls) => Promise<Reply>): Promise<Reply> {
    const before = this.#usage;
    const controls: TurnControls = {
      signal: this.#end.signal,
      wrapUp: this.#wrapUp.signal,
      requests: this.#requests,
      onUsage: (usage) => this.#count(sumUsage(this.#usage, usage)),
      onActivity: (activity) => {
        this.#streamed = "";
        this.#onActivity(activity);
      },
      onText: (delta) => {
        if (this.#streamed.length < limits.textBytes) this.#streamed += delta;
        this.#setting.onProgress("text");
      },
    };
    try {
      const reply = await send(controls);
      if (reply.usage) this.#count(sumUsage(before, reply.usage));
      if (!reply.text.trim()) throw new TurnFailure("its reply was empty. Ask it again.");
      return reply;
    } catch (error) {
      if (error instanceof TurnFailure && error.detail.usage) this.#count(sumUsage(before, error.detail.usage));
      if (!keepsSession(error)) this.#setting.drop(session);
      throw error;
    }
  }

  #onActivity(activity: string): void {
    this.activity = mask(activity);
    this.#setting.onProgress("activity");
  }

  #count(usage: Usage | undefined): void {
    const more = dollarsOf(usage) - this.dollars;
    this.#usage = usage;
    this.dollars += more;
    this.#setting.onSpend(more);
  }

  #failure(error: unknown): NewEvent {
    const { name } = this.#seat;
    const { signal } = this.#end;
    const cause = mask(firstBytes(messageOf(signal.aborted ? signal.reason : error), 2000));
    if (this.#stoppedByPerson) {
      const partial = this.text.trim() || undefined;
      return { ...failure(name, this.#asking, cause), text: `${name} stopped: ${cause}`, stopped: true, partial };
    }
    const until = error instanceof TurnFailure && !this.dollars ? error.detail.refusedUntil : undefined;
    if (!until) return failure(name, this.#asking, cause);
    const refusedUntil = new Date(until).toISOString();
    const wait = `This round was given back. It cannot be asked again until ${describeWait(refusedUntil)}.`;
    return { ...failure(name, this.#asking, `${cause} ${wait}`), refusedUntil };
  }

  #limitTime(): NodeJS.Timeout {
    const ms = turnMs();
    const limit = ms % 60_000 ? count(ms / 1000, "second") : count(ms / 60_000, "minute");
    const next = this.#seat.peer ? "Check that its owner is running discuss attend." : "Ask it something narrower.";
    return setTimeout(() => this.stop(`it timed out after ${limit}. ${next}`), ms);
  }
}

/** A time to come, on the person's own clock, and how far off it is. */
export function describeWait(until: string): string {
  const minutes = Math.ceil((Date.parse(until) - Date.now()) / 60_000);
  const time = new Date(until).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  return `${time} (in ${minutes < 120 ? count(minutes, "minute") : count(Math.round(minutes / 60), "hour")})`;
}
