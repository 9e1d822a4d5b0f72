// Every rule on spending and access. Only the person allows more than the grant, folders outside the roots, and guests.
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { limits } from "../base/limits.ts";
import { realOrSame } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { count, dollars } from "../base/text.ts";
import { dollarsOf } from "../base/usage.ts";
import type { Event, EventOf, Needs, Seat } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { approveFolders, unapprovedFolders } from "../seats/approved.ts";
import { findSeat } from "../seats/names.ts";
import { pathFrom } from "../seats/paths.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import * as words from "./approval-words.ts";
import type { Meeting } from "./meeting.ts";
import { memoryForFacilitator } from "./memory.ts";
import type { Person } from "./person.ts";
import { signGrant } from "./signature.ts";

/** An amount that may be spent. Whichever of the two runs out first ends it. */
export interface Grant {
  rounds: number;
  dollars: number;
}

/** What a call would bring to the table, and who would speak. */
export interface Request {
  speakers: Seat[];
  joins: Seat[];
  documents: { path: string }[];
}

/** How soon after a round another meeting counts as the same spending. */
const CARRY_MS = 2 * 60_000;

/** What one server may spend across its meetings, so that turning to another is no way round the person. */
export class Approvals {
  /** Each meeting, and the dollars that turns in the others have taken from its grant while they ran side by side. */
  readonly #followed = new Map<ActiveMeeting, { spentElsewhere: number }>();
  /** Dollars that several registries share until the person approves, as a guest's conversations do. */
  readonly #shared?: { dollars: number };
  /** The person's latest word on spending more: none yet to a request, a no, or a stop. A yes clears it. */
  #standing?: "unanswered" | "no" | "stop";
  /** The meeting whose grant was spent last, and when. */
  #last?: { active: ActiveMeeting; at: number };

  constructor(shared?: { dollars: number }) {
    this.#shared = shared;
  }

  /** From now on, hears the person's answers in a meeting, wherever they give them, and watches what it spends. */
  follow(active: ActiveMeeting): void {
    const { meeting, turns } = active;
    let heard = meeting.lastNumber;
    this.#followed.set(active, { spentElsewhere: 0 });
    meeting.on("change", () => {
      const { view } = meeting;
      const added = view.events.slice(view.events.findLastIndex(({ n }) => n <= heard) + 1);
      for (const event of added) if ((event.was ?? event.n) > heard) this.#hear(event, active, view);
      heard = Math.max(heard, meeting.lastNumber);
      if (this.#last?.active === active && turns.running.size) this.noteSpending(active);
      this.#wrapUpIfSpent();
    });
    turns.on("spend", (amount) => {
      if (this.#shared && meeting.view.answer?.kind !== "grant") this.#shared.dollars -= amount;
      for (const [other, account] of this.#followed) {
        const isSpending = other.turns.running.size > 0 || other === this.#last?.active;
        if (other !== active && isSpending) account.spentElsewhere += amount;
      }
      this.#wrapUpIfSpent();
    });
  }

  #hear(event: Event, active: ActiveMeeting, view: View): void {
    if (event.kind === "stop" && view.held && this.#standing !== "no") this.#standing = "stop";
    if (event.kind === "person" && this.#standing === "stop") this.#standing = undefined;
    if (event.kind === "declined" && event.declined.rounds) this.#standing = "no";
    if (event.kind === "pause" && event.pause.rounds) {
      this.#standing ??= "unanswered";
      if (!this.carriedInto(active)) this.noteSpending(active);
    }
    if (event.kind !== "grant" || view.foreignGrants.has(event)) return;
    // A yes to a folder or a guest says nothing of spending.
    const asked = view.events.findLast(({ n, kind }) => kind === "pause" && n < event.n);
    if (asked?.kind !== "pause" || !asked.pause.rounds) return;
    this.#standing = undefined;
    this.#followed.set(active, { spentElsewhere: 0 });
    this.noteSpending(active);
  }

  noteSpending(active: ActiveMeeting): void {
    // Its ask has just lowered its grant to what the last meeting had left.
    if (this.#last?.active !== active) this.#followed.set(active, { spentElsewhere: 0 });
    this.#last = { active, at: Date.now() };
  }

  /** What is left of another meeting's grant, while that one is recent, still open, or waiting for the person. */
  carriedInto(active?: ActiveMeeting): Grant | undefined {
    const last = this.#last;
    if (!last || last.active === active) return undefined;
    const { view } = last.active.meeting;
    const isOver = view.summary && !last.active.turns.running.size && this.#standing !== "unanswered";
    if (isOver && Date.now() - last.at > CARRY_MS) return undefined;
    return { rounds: view.roundsLeft, dollars: this.dollarsLeft(last.active) };
  }

  /** Counts what running turns and our own facilitator have spent, though no entry shows it yet. */
  dollarsLeft(active: ActiveMeeting): number {
    const { view, unlogged } = active.meeting;
    const elsewhere = this.#followed.get(active)?.spentElsewhere ?? 0;
    const own = view.dollars.left - active.turns.unloggedDollars - dollarsOf(unlogged) - elsewhere;
    const shared = view.answer?.kind === "grant" ? undefined : this.#shared?.dollars;
    return Math.max(0, Number(Math.min(own, shared ?? own).toFixed(6)));
  }

  #wrapUpIfSpent(): void {
    for (const active of this.#followed.keys()) {
      if (active.turns.running.size && !this.dollarsLeft(active)) active.turns.wrapUp();
    }
  }

  /** What can be spent without asking. After a no or a stop, even the rounds that are left need a yes. */
  left(active: ActiveMeeting): Grant {
    const { answer, held, roundsLeft } = active.meeting.view;
    const own = { rounds: roundsLeft, dollars: this.dollarsLeft(active) };
    const carried = this.carriedInto(active) ?? own;
    const saidNo = this.#standing === "no" || (answer?.kind === "declined" && answer.declined.rounds > 0);
    const isWithheld = saidNo || held || this.#standing === "stop";
    return {
      rounds: isWithheld ? 0 : Math.min(own.rounds, carried.rounds),
      dollars: Math.min(own.dollars, carried.dollars),
    };
  }

  /** What the person must allow before that many turns can start, if anything. */
  shortfall(active: ActiveMeeting, turns: number): Pick<Needs, "rounds" | "dollars"> {
    const left = this.left(active);
    if (turns && !left.dollars) return { rounds: turns, dollars: true };
    return { rounds: turns > left.rounds ? turns : 0 };
  }

  /** What an ask records of its charge. */
  charge(active: ActiveMeeting, turns: number) {
    const { used, dollars } = active.meeting.view;
    const carried = this.carriedInto(active);
    const spent = Number(dollars.spent.toFixed(6));
    const caps = carried && { cap: used + carried.rounds, capDollars: spent + carried.dollars };
    return { used: used + turns, spent: spent || undefined, ...caps };
  }

  /** All that the person must allow before this request can be met. */
  async needs(active: ActiveMeeting, { speakers, joins, documents }: Request, roots: string[]): Promise<Needs> {
    const { view } = active.meeting;
    // At the opening, one dialog covers every seat.
    const seats = [...new Set([...(view.used || !speakers.length ? speakers : active.seats), ...joins])];
    const hasPeer = view.seats.some(({ peer }) => peer);
    const brought = hasPeer ? await sharesOf(active.meeting, joins, documents.length > 0) : [];
    const guests = [...unapprovedGuests(seats, view), ...peersNotToldOf(brought, view)];
    const files = documents.map(({ path }) => ({ name: path, file: path }));
    const shares = await sharedWith(guests, active.meeting, [...active.seats, ...joins], documents.length > 0);
    return {
      ...this.shortfall(active, speakers.length),
      folders: unapprovedFolders([...seats, ...files], roots),
      guests,
      ...shares,
    };
  }
}

const unapprovedGuests = (seats: Seat[], { guests }: View): string[] =>
  seats.flatMap((seat) => words.guestOf(seat) ?? []).filter((guest) => !guests.has(guest));

type Share = NonNullable<Needs["shares"]>[number];

/** How a grant records that the person knew that a peer would be sent this too. */
const guestWith = (guest: string, share: Share): string => `${guest} with ${share}`;

/** Peers whom the person let in before a document or a seat's memory came to the meeting, and so is asked about again. */
const peersNotToldOf = (shares: Share[], { seats, guests }: View): string[] =>
  seats
    .flatMap((seat) => (seat.peer && words.guestOf(seat)) || [])
    .filter((guest) => guests.has(guest) && shares.some((share) => !guests.has(guestWith(guest, share))));

async function sharesOf({ log }: Meeting, seats: Seat[], hasDocuments: boolean): Promise<Share[]> {
  const shares: Share[] = hasDocuments ? ["documents"] : [];
  if ((await memoryForFacilitator(seats, log.header.id)).length) shares.push("memory");
  return shares;
}

/** What a peer among these guests would see besides the meeting's own talk. */
async function sharedWith(guests: string[], meeting: Meeting, seats: Seat[], bringsDocuments: boolean) {
  if (!guests.some((guest) => guest.startsWith("peer:"))) return {};
  const hasDocuments = bringsDocuments || meeting.view.events.some(({ kind }) => kind === "document");
  const shares = await sharesOf(meeting, seats, hasDocuments);
  return shares.length ? { shares } : {};
}

/**
 * Asks the person. Returns what to tell the facilitator while there is no answer, and throws after a no. Returns
 * nothing after a yes, or where the meeting has moved on meanwhile: either way, the caller looks again at what it needs.
 */
export async function askApproval(active: ActiveMeeting, needs: Needs, call: Call): Promise<string | undefined> {
  const { meeting, dialogs, person } = active;
  const answerBefore = meeting.view.answer?.n;

  if (person.approve) {
    const saidYes = dialogs.answer("approval") ?? showApproval(active, needs);
    await active.wait(call, () => !dialogs.isOpen("approval"));
    if (dialogs.isOpen("approval")) {
      // The answer will outlive this call, so the log has to carry it to the facilitator.
      if (!meeting.view.openPause) await logPause(meeting, needs);
      return "Paused: the person has not answered the dialog. Nobody spoke. Call status({wait: true}), then repeat this call if they approve.";
    }
    if (await saidYes) return undefined;
  } else {
    await logPause(meeting, needs);
    if (person.absent) await decline(meeting, "Nobody was there to approve.");
    else person.notify?.(meeting.path);
  }

  const { view } = meeting;
  if (view.answer?.kind === "declined" && view.answer.n !== answerBefore)
    throw words.refusalAfterNo(view, needs, person);
  if (!view.openPause) return undefined;
  return `Paused: only the person can approve ${words.describeNeeds(needs)}. Nobody spoke. ${words.howToApprove(meeting, person)}`;
}

/** Resolves to whether the person said yes in the dialog itself. */
function showApproval({ meeting, dialogs, person }: ActiveMeeting, needs: Needs): Promise<boolean> {
  let pause = pauseFor(meeting.view, needs);
  const isAnsweredElsewhere = (view: View) => {
    pause ??= pauseFor(view, needs);
    return pause !== undefined && view.openPause?.n !== pause.n;
  };
  return dialogs.show("approval", isAnsweredElsewhere, async (signal) => {
    // A prompt yes to folders alone is kept in the user's config, and need not clutter the log.
    if (needs.rounds) await logPause(meeting, needs);
    const answer = await person.approve?.(
      words.approvalQuestion(meeting, needs, offerFor(meeting.view, needs)),
      signal,
    );
    if (answer) await approve(meeting, needs, pause);
    else if (!signal.aborted) {
      await logPause(meeting, needs);
      if (answer === false) await decline(meeting);
    }
    return answer === true;
  });
}

const pauseFor = ({ openPause }: View, needs: Needs): EventOf<"pause"> | undefined =>
  isDeepStrictEqual(openPause?.pause, needs) ? openPause : undefined;

async function logPause(meeting: Meeting, needs: Needs): Promise<void> {
  await meeting.append((view) => {
    if (pauseFor(view, needs)) return [];
    const when = view.used ? ` after ${count(view.used, "round")}` : "";
    return [
      { kind: "pause", text: `Paused${when}, for the person to approve ${words.describeNeeds(needs)}.`, pause: needs },
    ];
  });
  meeting.watch();
}

/** The totals that a yes would grant: enough further grants, each of rounds and dollars, for the call that is waiting. */
function offerFor({ used, granted, dollars }: View, needs: Needs): Grant {
  const roundsShort = needs.rounds && used + Math.min(needs.rounds, limits.seats) - granted;
  const grants = Math.max(Math.ceil(roundsShort / limits.rounds), needs.dollars ? 1 : 0);
  // What a closing request overspent does not come out of the new grant.
  const from = grants ? Math.max(dollars.granted, Number(dollars.spent.toFixed(2))) : dollars.granted;
  return { rounds: granted + grants * limits.rounds, dollars: from + grants * dollars.each };
}

const describeGrant = (total: Grant): string =>
  `up to ${count(total.rounds, "round")} in all, and ${dollars(total.dollars)}`;

/** The person's yes to what they were shown. With `pause`, only if nobody has approved that pause already. */
async function approve(meeting: Meeting, needs: Needs, pause?: EventOf<"pause">): Promise<void> {
  if (needs.folders.length) approveFolders(needs.folders);
  if (!pause && !needs.rounds && !needs.guests.length) return;
  // From the meeting as they were shown it: rounds that were spent since must not make the yes a larger one.
  const total = offerFor(meeting.view, needs);
  const guests = needs.guests.flatMap((guest) => [
    guest,
    ...(needs.shares ?? []).map((share) => guestWith(guest, share)),
  ]);
  await meeting.append(({ answer }) => {
    if (pause && answer?.kind === "grant" && answer.n > pause.n) return [];
    const text = needs.rounds ? `The person approved ${describeGrant(total)}.` : "The person approved.";
    return [{ kind: "grant", text, grant: signGrant(meeting.log.header, total, guests) }];
  });
}

/** The person's no to the open pause. They can still approve it later. */
export async function decline(meeting: Meeting, text = "The person said no."): Promise<void> {
  await meeting.append(({ openPause }) =>
    openPause ? [{ kind: "declined", text, declined: { rounds: openPause.pause.rounds } }] : [],
  );
}

interface TypedSeats {
  /** The seats that may be read, and the words on the command line. */
  seats: Seat[];
  specs: string[];
  roots: string[];
  person: Person;
  signal: AbortSignal;
  bringsDocuments?: boolean;
}

/**
 * A seat that the person types on the command line is approved by that. One that a project's file or a log names is
 * asked about. Adds to `roots` the folders of typed persona files, and returns the guests that the log has yet to allow.
 */
export async function approveTypedSeats(
  meeting: Meeting,
  { seats, specs, roots, person, signal, bringsDocuments = false }: TypedSeats,
): Promise<string[]> {
  const { view } = meeting;
  // Each seat as typed, and what follows its `Name=`.
  const typed = specs.flatMap((spec) => [spec, spec.slice(spec.indexOf("=") + 1)]).flatMap((text) => text.trim() || []);
  const refs = seats.flatMap(({ ref }) => (ref ? `@${ref}` : []));
  const withoutRef = (text: string) =>
    text.slice(0, text.length - (refs.find((ref) => text.endsWith(ref))?.length ?? 0));
  const typedPaths = typed.map((text) => realOrSame(pathFrom(process.cwd(), withoutRef(text))));
  const isTyped = (path?: string): path is string => path !== undefined && typedPaths.includes(path);
  const guests = seats.filter((seat) => unapprovedGuests([seat], view).length);
  const typedGuests = guests.filter((seat) => isTypedGuest(seat, typed));
  const typedFolders = [
    ...seats.map(({ workspace }) => workspace).filter(isTyped),
    ...typedGuests.flatMap(({ workspace }) => workspace ?? []),
  ];

  // A typed persona file may be read. The workspace that it names must not pass for lying beside it.
  const withoutTypedFiles = seats.map((seat) => (isTyped(seat.file) ? { ...seat, file: undefined } : seat));
  const outside = unapprovedFolders(withoutTypedFiles, roots);
  for (const { file } of seats) if (isTyped(file)) roots.push(dirname(file));
  const unapproved = new Set([...outside, ...unapprovedFolders(seats, roots)]);
  const namedGuests = guests.filter((seat) => !typedGuests.includes(seat));
  const needs: Needs = {
    rounds: 0,
    folders: [...unapproved].filter((path) => !typedFolders.includes(path)),
    guests: unapprovedGuests(namedGuests, view),
  };
  Object.assign(needs, await sharedWith(needs.guests, meeting, seats, bringsDocuments));

  const what = words.describeNeeds(needs);
  if (what && !person.approve) {
    throw new Refusal(
      `Only you can approve ${what}, which the command line did not name. Run this once in a terminal, or give those as seats.`,
    );
  }
  if (what && !(await person.approve?.(words.approvalQuestion(meeting, needs, offerFor(view, needs)), signal))) {
    throw new Refusal(`Not approved: ${what}. Nothing was read or spent.`);
  }
  approveFolders([...typedFolders.filter((path) => outside.includes(path)), ...needs.folders]);
  return unapprovedGuests(guests, view);
}

function isTypedGuest({ peer = "", session, file }: Seat, typed: string[]): boolean {
  if (session) return typed.includes(`session:${session}`);
  return !file && typed.some((text) => findSeat([{ name: peer }], text.replace(/^peer:/i, "")));
}

/** The totals that `--rounds` and `--dollars` ask for from here. More rounds bring more dollars, and fewer take none. */
export function typedTotals({ used, granted, dollars }: View, typed: Partial<Grant>): Grant {
  const scaled = typed.rounds && dollars.spent + dollars.each * Math.max(1, typed.rounds / limits.rounds);
  const total = typed.dollars ? dollars.spent + typed.dollars : Math.max(dollars.granted, scaled ?? 0);
  return { rounds: typed.rounds ? used + typed.rounds : granted, dollars: Number(total.toFixed(6)) };
}

/** Logs what the person granted on the command line, and their yes to those guests. Makes a new meeting's log. */
export async function grantTyped(meeting: Meeting, typed: Partial<Grant>, guests: string[]): Promise<void> {
  await meeting.append((view) => {
    const { granted, answer, pause, held } = view;
    const total = typedTotals(view, typed);
    const isTyped = Boolean(typed.rounds || typed.dollars);
    // It also answers what an interrupted meeting was waiting for, and takes back a no or a stop.
    const answers = isTyped ? pause || held || answer?.kind === "declined" : pause && !pause.pause.rounds;
    const isSame = total.rounds === granted && total.dollars === Number(view.dollars.granted.toFixed(6));
    if (isSame && !guests.length && !answers) return [];
    const what = [isTyped && describeGrant(total), ...guests].filter(Boolean).join(", ");
    const cap = total.rounds < granted ? total.rounds : undefined;
    const capDollars = total.dollars < view.dollars.granted ? total.dollars : undefined;
    const grant = signGrant(meeting.log.header, total, guests);
    return [{ kind: "grant", text: `The person approved ${what || "the seats"}.`, grant, cap, capDollars }];
  });
}

/** What the person is shown of the approval that the meeting last asked for, if they can still give it. */
export function pendingApproval(meeting: Meeting) {
  const { view } = meeting;
  const { pause } = view;
  if (!pause) return undefined;
  const offer = offerFor(view, pause.pause);
  return {
    pause,
    parts: words.approvalParts(view, pause.pause, offer),
    question: words.approvalQuestion(meeting, pause.pause, offer),
    approve: () => approve(meeting, pause.pause, pause),
  };
}
