import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { realpathSync } from "node:fs";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Header, Seat } from "../log/entry.ts";
import { findLog, glance, listLogs, meetingsFolder } from "../log/folder.ts";
import { Log } from "../log/log.ts";
import type { Place } from "../seats/place.ts";
import type { Driver } from "../stand-ins/stand-in.ts";
import { Allowance } from "./allowance.ts";
import { Meeting } from "./meeting.ts";
import { News } from "./news.ts";
import type { Person } from "./person.ts";
import { Table } from "./table.ts";

/** A meeting as this server attends it. */
export interface Sitting {
  meeting: Meeting;
  table: Table;
  news: News;
  /** Dialogs in front of the person now. Aborting one withdraws it. */
  dialogs: Map<"approval" | "question", { controller: AbortController; done: Promise<unknown> }>;
  /** Calls of `speak` that have yet to log their ask or give up. */
  asking: number;
}

/** What a front hands to the verbs. */
export interface Setup {
  place(): Promise<Place>;
  person: Person;
  driver: Driver;
}

/** One server: the meetings that it has opened or been given. Emits "sitting" for each. */
export class Room extends EventEmitter<{ sitting: [Sitting] }> {
  readonly setup: Setup;
  readonly allowance = new Allowance();
  /** The meeting that a call means when it names none. */
  current?: Sitting;
  readonly #sittings = new Set<Sitting>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(setup: Setup) {
    super();
    this.setup = setup;
  }

  /** Runs a step that no parallel call may overtake: choosing a meeting, or charging rounds. */
  oneAtATime<T>(step: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(step);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The meeting that a call names, or else this server's own, read up to date. Never someone else's by default. */
  async enter(name?: string): Promise<Sitting | undefined> {
    if (name) {
      const path = realpathSync(findLog((await this.setup.place()).cwd, name));
      const known = () => [...this.#sittings].find(({ meeting }) => meeting.log.path === path);
      const opened = known()?.meeting ?? (await Meeting.open(path));
      this.current = known() ?? this.#sit(opened);
    }
    const sitting = this.current;
    await sitting?.meeting.read();
    if (!sitting?.meeting.minutes.summary) sitting?.meeting.watch();
    return sitting;
  }

  /** Makes a new meeting this server's own. Its log is written by its first entry. */
  open(cwd: string, topic: string, seats: Seat[], rounds = this.allowance.carriedInto() ?? limits.rounds): Sitting {
    const id = randomBytes(9).toString("base64url");
    const header: Header = { discuss: 1, id, topic, rounds: Math.min(rounds, limits.rounds), seats };
    this.leave();
    this.current = this.#sit(new Meeting(Log.draft(meetingsFolder(realpathSync(cwd)), header)));
    return this.current;
  }

  /** Lets go of the current meeting and its stand-ins. */
  leave(): void {
    if (this.current) adjourn(this.current, "another meeting was opened.");
    this.current = undefined;
  }

  #sit(meeting: Meeting): Sitting {
    const table = new Table(meeting, this.setup.driver);
    const sitting: Sitting = { meeting, table, news: new News(meeting.log), dialogs: new Map(), asking: 0 };
    this.#sittings.add(sitting);
    this.allowance.follow(meeting, table);
    meeting.on("closed elsewhere", () => {
      adjourn(sitting, "the meeting closed.");
      meeting.unwatch();
    });
    this.emit("sitting", sitting);
    return sitting;
  }

  get saidNo(): boolean {
    return this.allowance.isWithheld(this.current?.meeting);
  }

  /** The person pressed Esc, or the like: running turns end and dialogs are withdrawn. */
  stop(reason: string): void {
    for (const sitting of this.#sittings) {
      sitting.table.stop(reason);
      withdrawDialogs(sitting);
    }
  }

  /** Ends every stand-in, and leaves each meeting as a later server can pick it up. */
  async close(reason: string): Promise<void> {
    this.stop(reason);
    const leave = async ({ table, meeting }: Sitting) => {
      meeting.log.hurry();
      // What an editor saved over is only in this process's memory.
      const restore = async () => {
        await meeting.read();
        if (meeting.log.mendIn !== undefined) await meeting.append(() => []);
      };
      await Promise.allSettled([restore(), table.clear(reason)]);
      await meeting.unwatch();
    };
    await Promise.allSettled([...this.#sittings].map(leave));
  }
}

function withdrawDialogs({ dialogs }: Sitting): void {
  for (const { controller } of dialogs.values()) controller.abort();
}

/** Withdraws a meeting's dialogs and ends its stand-ins, without waiting for them to exit. */
export function adjourn(sitting: Sitting, reason: string): void {
  withdrawDialogs(sitting);
  sitting.table.clear(reason);
}

export function lastSeats(cwd: string): Seat[] {
  const [last] = listLogs(cwd, 1);
  return last ? glance(last).seats : [];
}

export const noMeeting = (): Refusal =>
  new Refusal(
    'This server has no meeting. Open one with speak({topic, seats, to: ["all"], ask}), or pass meeting to take one over; status() lists seats and open meetings.',
  );
