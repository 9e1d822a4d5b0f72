import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { limits } from "../base/limits.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { normalized, oneLine } from "../base/text.ts";
import { findLog, glance, listLogs, meetingsFolder } from "../log/folder.ts";
import { Log } from "../log/log.ts";
import type { Header, Seat } from "../minutes/events.ts";
import type { Place } from "../seats/place.ts";
import { resolveSeats } from "../seats/resolve.ts";
import type { Driver } from "../stand-ins/stand-in.ts";
import { ActiveMeeting } from "./active.ts";
import { Approvals } from "./approvals.ts";
import { Meeting } from "./meeting.ts";
import type { Person } from "./person.ts";

/** What a front hands to the verbs. */
export interface Front {
  place(): Promise<Place>;
  person: Person;
  driver: Driver;
}

/** The arguments with which `speak` opens or names a meeting. */
export interface Opening {
  topic?: string;
  seats?: string[];
  meeting?: string;
}

interface Chosen {
  active: ActiveMeeting;
  /** The follow-up question, where the meeting is closed. */
  reopens?: string;
  notes?: string[];
}

/** One server's meetings: those that it has opened or been given. */
export class Registry {
  readonly front: Front;
  readonly approvals = new Approvals();
  /** The meeting that a call means when it names none. */
  current?: ActiveMeeting;
  readonly #all = new Set<ActiveMeeting>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(front: Front) {
    this.front = front;
  }

  /** Runs a step that no parallel call may overtake: choosing a meeting, or charging rounds. */
  oneAtATime<T>(step: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(step);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The meeting that a call names, or else this server's own, read up to date. Never someone else's by default. */
  async enter(name?: string): Promise<ActiveMeeting | undefined> {
    if (name) {
      const path = realpathSync(findLog((await this.front.place()).cwd, name));
      const known = () => [...this.#all].find(({ meeting }) => meeting.path === path);
      const opened = known()?.meeting ?? (await Meeting.open(path));
      this.current = known() ?? this.#add(opened);
    }
    const active = this.current;
    await active?.meeting.read();
    if (!active?.meeting.view.summary) active?.meeting.watch();
    return active;
  }

  /** The meeting that a `speak` is for: this server's own, a closed one to reopen, or a new one. */
  async choose({ topic, seats, meeting: name }: Opening): Promise<Chosen> {
    const entered = await this.enter(name).catch((error) => {
      if (name || !topic) throw error;
      // The same topic may be only a habit, but a damaged log must not stand in the way of a new meeting.
      if (isOn(this.current, topic)) throw new Refusal(`${messageOf(error)} A new meeting needs another topic.`);
      this.#leave();
    });
    if (!topic) {
      if (!entered) throw noMeeting();
      return { active: entered };
    }
    if (name && entered?.meeting.view.summary) return { active: entered, reopens: topic };

    const open = entered && !entered.meeting.view.summary ? entered : undefined;
    const same = isOn(open, topic) ? open : undefined;
    if (same && (name || hasBegun(same) || !seats?.length)) return { active: same };
    if (open && hasBegun(open)) {
      throw new Refusal(
        `A meeting is already open on "${oneLine(open.meeting.view.topic)}". To go on with it, leave topic out. To open another, first call summarize, with unresolved if it is unfinished.`,
      );
    }

    // An opening that was refused or paused can be tried again, with the same seats or with others.
    const place = await this.front.place();
    const resolved = await resolveSeats(seats, place, lastSeats(place.cwd));
    const isRetry = same && identities(same.meeting.view.seats) === identities(resolved.seats);
    return { active: isRetry ? same : this.open(place.cwd, topic, resolved.seats), notes: resolved.notes };
  }

  /** Makes a new meeting this server's own. Its log is written by its first entry. */
  open(cwd: string, topic: string, seats: Seat[], rounds = this.approvals.carriedInto() ?? limits.rounds) {
    const id = randomBytes(9).toString("base64url");
    const header: Header = { discuss: 1, id, topic, rounds: Math.min(rounds, limits.rounds), seats };
    this.#leave();
    this.current = this.#add(new Meeting(Log.draft(meetingsFolder(realpathSync(cwd)), header)));
    return this.current;
  }

  #leave(): void {
    this.current?.adjourn("another meeting was opened.");
    this.current = undefined;
  }

  #add(meeting: Meeting): ActiveMeeting {
    const active = new ActiveMeeting(meeting, this);
    this.#all.add(active);
    this.approvals.follow(active);
    return active;
  }

  /** The person pressed Esc, or the like. */
  stop(reason: string): void {
    for (const active of this.#all) active.stop(reason);
  }

  async close(reason: string): Promise<void> {
    await Promise.allSettled([...this.#all].map((active) => active.close(reason)));
  }
}

const isOn = (active: ActiveMeeting | undefined, topic: string): boolean =>
  active !== undefined && normalized(active.meeting.view.topic) === normalized(topic);

const hasBegun = ({ meeting, asking }: ActiveMeeting): boolean =>
  asking > 0 || meeting.view.events.some(({ kind }) => kind === "ask");

const identities = (seats: Seat[]): string => JSON.stringify(seats, ["name", "workspace", "file", "peer", "session"]);

export function lastSeats(cwd: string): Seat[] {
  const [last] = listLogs(cwd, 1);
  return last ? glance(last).seats : [];
}

export const noMeeting = (): Refusal =>
  new Refusal(
    'This server has no meeting. Open one with speak({topic, seats, to: ["all"], ask}), or pass meeting to take one over; status() lists seats and open meetings.',
  );
