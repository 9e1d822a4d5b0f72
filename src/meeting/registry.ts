import { randomBytes } from "node:crypto";
import { realpathSync } from "node:fs";
import { limits } from "../base/limits.ts";
import { messageOf, Refusal } from "../base/refusal.ts";
import { normalized, oneLine, visible } from "../base/text.ts";
import { findLog, meetingsCalledIn, meetingsFolder } from "../log/folder.ts";
import { Log } from "../log/log.ts";
import type { Header, Seat } from "../minutes/events.ts";
import type { Place } from "../seats/place.ts";
import { resolveSeats } from "../seats/resolve.ts";
import type { Driver } from "../stand-ins/stand-in.ts";
import { ActiveMeeting } from "./active.ts";
import { Approvals, type Grant } from "./approvals.ts";
import { Meeting } from "./meeting.ts";
import type { Person } from "./person.ts";
import { newSeats } from "./table.ts";
import type { Task } from "./task.ts";

/** What a front hands to the verbs. */
export interface Front {
  place(): Promise<Place>;
  person: Person;
  driver: Driver;
  /** What its stand-ins are for, if not a discussion. */
  task?: Task;
  /** Dollars that it shares with other registries, until the person approves more. */
  shared?: { dollars: number };
}

/** The arguments with which `speak` opens or names a meeting. */
export interface Opening {
  topic?: string;
  seats?: string[];
  meeting?: string;
}

export interface Chosen {
  active: ActiveMeeting;
  /** The follow-up question, where the meeting is closed. */
  reopens?: string;
  /** Seats that the call adds to it. */
  joins?: Seat[];
  notes?: string[];
}

/** One server's meetings: those that it has opened or been given. */
export class Registry {
  readonly front: Front;
  readonly approvals: Approvals;
  /** The meeting that a call means when it names none. */
  current?: ActiveMeeting;
  readonly #all = new Set<ActiveMeeting>();
  #queue: Promise<unknown> = Promise.resolve();

  constructor(front: Front) {
    this.front = front;
    this.approvals = new Approvals(front.shared);
  }

  /** Runs a step that no parallel call may overtake: choosing a meeting, or charging rounds. */
  oneAtATime<T>(step: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(step);
    this.#queue = done.catch(() => {});
    return done;
  }

  /** The meeting that a call names, or else this server's own, read up to date. Never someone else's by default. */
  async find(name?: string): Promise<ActiveMeeting | undefined> {
    const active = name ? await this.#named(name) : this.current;
    await active?.meeting.read();
    active?.meeting.watch();
    return active;
  }

  async #named(name: string): Promise<ActiveMeeting> {
    const { cwd } = await this.front.place();
    const path = realpathSync(findLog(cwd, name));
    const known = () => [...this.#all].find(({ meeting }) => meeting.path === path);
    const meeting = known()?.meeting ?? (await Meeting.open(path));
    // A parallel call may have opened it meanwhile.
    return known() ?? this.#add(meeting, cwd);
  }

  /** As `find`, and makes it this server's own. */
  async enter(name?: string): Promise<ActiveMeeting | undefined> {
    const active = await this.find(name);
    if (name) this.current = active;
    return active;
  }

  /** The meeting that a `speak` is for: this server's own, a closed one to reopen, or a new one. */
  async choose({ topic, seats = [], meeting: name }: Opening): Promise<Chosen> {
    const place = await this.front.place();
    const entered = await this.enter(name).catch((error) => {
      if (name || !topic) throw error;
      // The same topic may be only a habit, but a damaged log must not stand in the way of a new meeting.
      if (isOn(this.current, topic)) throw new Refusal(`${messageOf(error)} A new meeting needs another topic.`);
      this.#leave();
    });
    const goOn = async (active: ActiveMeeting, reopens?: string): Promise<Chosen> => {
      const { seats: joins, notes } = await newSeats(active, seats, place);
      return { active, reopens, joins, notes };
    };
    if (!topic) {
      if (!entered) throw noMeeting();
      return goOn(entered);
    }
    if (name && entered?.meeting.view.summary) return goOn(entered, topic);

    const open = entered && !entered.meeting.view.summary ? entered : undefined;
    const same = isOn(open, topic) ? open : undefined;
    if (same && (name || hasBegun(same) || !seats.length)) return goOn(same);
    const stillOpen =
      open && hasBegun(open) ? `A meeting is already open on "${oneLine(open.meeting.view.topic)}".` : "";
    const toGoOn = `${stillOpen} To go on with it, leave topic out.`;
    if (stillOpen && (name || open?.asking)) throw new Refusal(toGoOn);

    const resolved = await resolveSeats(seats, place, lastSeats(place.cwd)).catch((error) => {
      throw stillOpen && error instanceof Refusal ? new Refusal(`${toGoOn} For another: ${error.message}`) : error;
    });
    // An opening that was refused or paused can be tried again, with the same seats or with others.
    if (same && identities(same.meeting.view.seats) === identities(resolved.seats)) return { active: same };
    const leftOpen = stillOpen
      ? [`The earlier meeting stays open, in ${open?.meeting.path}, and its spending carries over.`]
      : [];
    return { active: this.open(place.cwd, topic, resolved.seats), notes: [...resolved.notes, ...leftOpen] };
  }

  /** Makes a new meeting this server's own. Its log is written by its first entry. */
  open(cwd: string, topic: string, seats: Seat[], grant: Partial<Grant> | undefined = this.approvals.carriedInto()) {
    const rounds = Math.min(grant?.rounds ?? limits.rounds, limits.rounds);
    const id = randomBytes(9).toString("base64url");
    const header: Header = { discuss: 2, id, topic: visible(topic), rounds, dollars: grant?.dollars, seats };
    this.#leave();
    this.current = this.#add(new Meeting(Log.draft(meetingsFolder(realpathSync(cwd)), header)), cwd);
    return this.current;
  }

  #leave(): void {
    // It stays open, and replies that are being paid for still land in its log.
    if (this.current?.turns.running.size) this.current.dialogs.withdraw();
    else this.current?.adjourn("another meeting was opened.");
    this.current = undefined;
  }

  #add(meeting: Meeting, cwd: string): ActiveMeeting {
    const active = new ActiveMeeting(meeting, this, cwd);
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

const identities = (seats: Seat[]): string =>
  JSON.stringify(seats, ["name", "workspace", "file", "peer", "session", "ref"]);

export const lastSeats = (cwd: string): Seat[] => meetingsCalledIn(cwd, 1)[0]?.seats ?? [];

export const noMeeting = (): Refusal =>
  new Refusal(
    'This server has no meeting. Open one with speak({topic, seats, to: ["all"], ask}), or pass meeting to take one over; status() lists seats and open meetings.',
  );
