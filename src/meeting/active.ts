import { once } from "node:events";
import { isDeepStrictEqual } from "node:util";
import { messageOf, Refusal } from "../base/refusal.ts";
import { firstBytes } from "../base/text.ts";
import { type EventOf, encode, type Seat } from "../minutes/events.ts";
import { readReply } from "../minutes/parse/index.ts";
import { quoteHeads } from "../minutes/transcript.ts";
import type { View } from "../minutes/view.ts";
import { type Billing, billingOf } from "./billing.ts";
import { Dialogs } from "./dialogs.ts";
import { calledFrom, pathsGiven, seatsHere } from "./here.ts";
import type { Meeting } from "./meeting.ts";
import { type Person, say } from "./person.ts";
import { FacilitatorPresence } from "./presence.ts";
import { reportProgress } from "./progress.ts";
import type { Registry } from "./registry.ts";
import { discussing } from "./task.ts";
import { Turns } from "./turns.ts";
import { Unread } from "./unread.ts";

/** One call of a verb, as its front sees it. */
export interface Call {
  signal: AbortSignal;
  /** When it must return, to stay within its host's time limit. */
  deadline: number;
  /** The host does not cut a call short while its own dialog is open. */
  patient?: boolean;
  /** The most that a result may hold, where the host allows less than usual. */
  mostBytes?: number;
  progress?(message: string): void;
}

/** Seats get this long to start even after a dialog has used up the call's time. A deadline leaves that much margin. */
const LEAST_SEATING_MS = 8000;
/** Under the minute for which some hosts bear a call that reports no progress. */
const MOST_SEATING_MS = 45_000;

/** One meeting under way in this server: its stand-ins, its dialogs, and what its facilitator has yet to read. */
export class ActiveMeeting {
  readonly meeting: Meeting;
  readonly person: Person;
  readonly turns: Turns;
  readonly dialogs: Dialogs;
  readonly unread: Unread;
  readonly presence: FacilitatorPresence;
  /** Calls of `speak` that have yet to return. Another topic that comes meanwhile is no new `/discuss`. */
  asking = 0;
  readonly #registry: Registry;
  /** Seats whose folder or file is not where the log says, by name. Undefined until they have been looked for. */
  #moved?: Map<string, Seat>;

  constructor(meeting: Meeting, registry: Registry, cwd: string) {
    const { driver, task = discussing } = registry.front;
    this.meeting = meeting;
    this.person = registry.front.person;
    this.turns = new Turns({ meeting, driver, task, calledFrom: calledFrom(meeting) ?? cwd });
    this.dialogs = new Dialogs(meeting);
    this.unread = new Unread(meeting);
    this.presence = new FacilitatorPresence(meeting);
    this.#registry = registry;
    if (!meeting.path) this.#moved = new Map();
    meeting.on("closed elsewhere", () => this.adjourn("the meeting closed."));
  }

  /** The seats, each where it is on this machine. */
  get seats(): Seat[] {
    return this.meeting.view.seats.map((seat) => this.#moved?.get(seat.name) ?? seat);
  }

  /** Looks for the seats of a log that may have been moved or sent here. `specs` may say where, as `Name=path`. */
  async locate(cwd: string, specs: string[] = []): Promise<void> {
    const { seats } = this.meeting.view;
    const given = pathsGiven(seats, specs);
    if (this.#moved && !Object.keys(given).length) return;
    const found = await seatsHere(this.seats, cwd, given);
    this.#moved = new Map(found.flatMap((seat, i) => (isDeepStrictEqual(seat, seats[i]) ? [] : [[seat.name, seat]])));
  }

  /** Has these seats' stand-ins ready, so that one that cannot start is reported before anything is charged. */
  async seat(seats: Seat[], { joining = [] as Seat[], nextStep = "" } = {}): Promise<Billing> {
    const failed = new Map<string, string[]>();
    const results = await Promise.allSettled(seats.map(async (seat) => (await this.turns.seat(seat, joining)).standIn));
    for (const [i, result] of results.entries()) {
      if (result.status === "fulfilled") continue;
      const cause = messageOf(result.reason);
      failed.set(cause, [...(failed.get(cause) ?? []), seats[i]?.name ?? ""]);
    }
    const lines = [...failed].map(([cause, names]) => `${names.join(", ")} cannot start. ${cause}`);
    if (lines.length) throw new Refusal(`${lines.join("\n")}\nNobody spoke and no round was used.${nextStep}`);
    const about = results.map((result) => (result.status === "fulfilled" ? result.value.about : undefined));
    return billingOf(seats.map(({ name }, i) => ({ name, about: about[i] })));
  }

  /** As `seat`, within the call's time. A slow agent goes on starting, and the next call finds it. */
  async seatInTime(seats: Seat[], joining: Seat[], call: Call): Promise<Billing> {
    const ms = Math.min(Math.max(call.deadline - Date.now(), LEAST_SEATING_MS), MOST_SEATING_MS);
    const late = new AbortController();
    const timer = Number.isFinite(call.deadline) ? setTimeout(() => late.abort(), ms) : undefined;
    const over = AbortSignal.any([call.signal, late.signal]);
    const seating = this.seat(seats, { joining, nextStep: " Tell the person." });
    await Promise.race([seating, once(over, "abort")]).finally(() => clearTimeout(timer));
    this.#refuseIfCancelled(call);
    if (late.signal.aborted) {
      throw new Refusal("The stand-ins are still starting. Nobody spoke and no round was used. Repeat this call.");
    }
    return seating;
  }

  /** Waits until `done` holds, the call's time is up, or it is cancelled. */
  async wait(call: Call, done: (view: View) => boolean): Promise<void> {
    const { meeting, turns, dialogs } = this;
    const late = new AbortController();
    const clock = setInterval(() => {
      if (Date.now() >= call.deadline && !(call.patient && dialogs.isOpen())) late.abort();
    }, 100);
    const stopReporting = call.progress && reportProgress(meeting, turns, call.progress);
    const over = AbortSignal.any([call.signal, late.signal]);
    await this.presence.during(meeting.until((view) => done(view) || turns.unwritten.length > 0, over));
    clearInterval(clock);
    stopReporting?.();

    // A cancelled call's result reaches nobody, so nothing may be marked as read.
    this.#refuseIfCancelled(call);
    if (!done(meeting.view)) this.#refuseIfUnwritten();
  }

  /** Cancelling a waiting call stops this server's turns. */
  #refuseIfCancelled({ signal }: Call): void {
    if (!signal.aborted) return;
    this.#registry.stop("its turn was cancelled.");
    throw new Refusal("The call was cancelled, and its turns were stopped.");
  }

  /** Replies that the log cannot take have been paid for, so the facilitator gets them with the cause. */
  #refuseIfUnwritten(): void {
    const { unwritten } = this.turns;
    if (!unwritten[0]) return;
    const { seats } = this.meeting.view;
    const withoutNotes = (text: string) => readReply(text, { speaker: "", seats: [], actions: [] }).reading.shared;
    const kept = unwritten.map(
      ({ event }) => `[${encode(event).from}]\n${quoteHeads(withoutNotes(event.text), seats)}`,
    );
    const next =
      "Tell the person. What follows is kept, and goes into the log as soon as it can; then call status({wait: true}).";
    throw new Refusal([`${unwritten[0].cause} ${next}`, ...kept].join("\n\n").slice(0, 40_000));
  }

  /** Puts a logged question to the person. */
  askPerson(question: EventOf<"ask">): void {
    const { meeting, person } = this;
    if (!person.ask) return void person.notify?.(meeting.path);
    const isAnswered = (view: View) => view.question?.n !== question.n;
    this.dialogs.show("question", isAnswered, async (signal) => {
      const answer = await person.ask?.(question.text, signal);
      if (!answer?.trim()) return;
      await say(meeting, answer, question.n).catch((error) => {
        const words = firstBytes(answer, 30_000);
        throw new Refusal(
          `Tell the person that their answer is not in the log: ${messageOf(error)} They said:\n${words}`,
        );
      });
    });
  }

  /** Ends the running turns and withdraws the dialogs. */
  stop(reason: string): void {
    this.turns.stop(reason, { byPerson: true });
    this.dialogs.withdraw();
  }

  /** Also ends the stand-ins. Resolves once the turns that were running have their entries. */
  adjourn(reason: string): Promise<void> {
    this.dialogs.withdraw();
    this.presence.end();
    return this.turns.dismiss(reason);
  }

  /** For a process that is about to exit: leaves the meeting as a later server can pick it up. */
  async close(reason: string): Promise<void> {
    const { meeting } = this;
    meeting.log.stopWaitingForEditor();
    // What an editor saved over is only in this process's memory.
    const restore = async () => {
      await meeting.read();
      if (meeting.log.mendIn !== undefined) await meeting.append(() => []);
    };
    await Promise.allSettled([restore(), this.adjourn(reason)]);
    await meeting.unwatch();
  }
}
