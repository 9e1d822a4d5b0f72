import { randomBytes } from "node:crypto";
import { EventEmitter } from "node:events";
import { realpathSync } from "node:fs";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import type { Header, Seat } from "../log/entry.ts";
import { findLog, glance, listLogs, meetingsFolder } from "../log/folder.ts";
import { Log } from "../log/log.ts";
import { roundsLeft } from "../minutes/fold.ts";
import type { Place } from "../seats/place.ts";
import type { Driver } from "../stand-ins/stand-in.ts";
import { Meeting } from "./meeting.ts";
import { News } from "./news.ts";
import type { Person } from "./person.ts";
import { Table } from "./table.ts";

/** How soon after a round a new meeting counts as the same spending. */
const CARRY_MS = 2 * 60_000;

/** A meeting as this server attends it. */
export interface Sitting {
  meeting: Meeting;
  table: Table;
  news: News;
  /** Dialogs in front of the person now. Aborting one withdraws it. */
  dialogs: Map<"approval" | "question", { controller: AbortController; done: Promise<void> }>;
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
  /** The meeting that a call means when it names none. */
  current?: Sitting;
  readonly #sittings = new Set<Sitting>();
  #lastRound?: { meeting: Meeting; at: number };

  constructor(setup: Setup) {
    super();
    this.setup = setup;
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
  open(cwd: string, topic: string, seats: Seat[], rounds = this.carriedRounds() ?? limits.rounds): Sitting {
    const id = randomBytes(9).toString("base64url");
    const header: Header = { discuss: 1, id, topic, rounds: Math.min(rounds, limits.rounds), seats };
    this.leave();
    this.current = this.#sit(new Meeting(Log.draft(meetingsFolder(realpathSync(cwd)), header)));
    return this.current;
  }

  /** Lets go of the current meeting and its stand-ins. */
  leave(): void {
    this.current?.table.clear("another meeting was opened.");
    this.current = undefined;
  }

  #sit(meeting: Meeting): Sitting {
    const table = new Table(meeting, this.setup.driver);
    const sitting: Sitting = { meeting, table, news: new News(meeting.log), dialogs: new Map() };
    this.#sittings.add(sitting);
    meeting.on("change", () => {
      if (table.turns.size) this.#lastRound = { meeting, at: Date.now() };
    });
    this.emit("sitting", sitting);
    return sitting;
  }

  /** What is left of the grant that this server was spending a moment ago, so that another meeting is no way round it. */
  carriedRounds(unless?: Meeting): number | undefined {
    const last = this.#lastRound;
    if (!last || last.meeting === unless || Date.now() - last.at > CARRY_MS) return undefined;
    const answer = unless?.minutes.answer;
    return answer?.grant && Date.parse(answer.at) >= last.at ? undefined : roundsLeft(last.meeting.minutes);
  }

  /** Whether the person's latest word on more rounds, in any of this server's meetings, was no. */
  get saidNo(): boolean {
    const answers = [...this.#sittings].flatMap(({ meeting: { minutes } }) =>
      minutes.answer && (minutes.answer.grant || minutes.answer.declined?.rounds) ? minutes.answer : [],
    );
    return answers.sort((a, b) => a.at.localeCompare(b.at)).at(-1)?.declined !== undefined;
  }

  /** The person pressed Esc, or the like: running turns end and dialogs are withdrawn. */
  stop(reason: string): void {
    for (const { table, dialogs } of this.#sittings) {
      table.stop(reason);
      for (const { controller } of dialogs.values()) controller.abort();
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

export function lastSeats(cwd: string): Seat[] {
  const [last] = listLogs(cwd, 1);
  return last ? glance(last).seats : [];
}

export const noMeeting = (): Refusal =>
  new Refusal(
    'This server has no meeting. Open one with speak({topic, seats, to: ["all"], ask}), or pass meeting to take one over; status() lists seats and open meetings.',
  );
