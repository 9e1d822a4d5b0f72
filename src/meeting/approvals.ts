// Every rule on spending and access. Only the person allows rounds past the grant, folders outside the roots, and guests.
import { dirname } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { count } from "../base/text.ts";
import type { EventOf, Needs, Seat } from "../minutes/events.ts";
import type { View } from "../minutes/view.ts";
import { approveFolders, unapprovedFolders } from "../seats/approved.ts";
import { findSeat } from "../seats/names.ts";
import { pathFrom, realOrSame } from "../seats/paths.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import {
  approvalParts,
  approvalQuestion,
  describeNeeds,
  guestOf,
  howToApprove,
  refusalAfterNo,
} from "./approval-words.ts";
import type { Meeting } from "./meeting.ts";
import type { Person } from "./person.ts";
import { signGrant } from "./signature.ts";

/** How soon after a round another meeting counts as the same spending. */
const CARRY_MS = 2 * 60_000;

/** What one server may spend across its meetings, so that turning to another is no way round the person. */
export class Approvals {
  /** The person's latest word on more rounds was no. */
  #saidNo = false;
  /** The meeting whose grant was spent last, and when. */
  #last?: { active: ActiveMeeting; at: number };

  /** Hears the answers that the person gives in a meeting from now on, wherever they give them. */
  follow(active: ActiveMeeting): void {
    const { meeting, turns } = active;
    let heard = meeting.lastNumber;
    meeting.on("change", () => {
      if (this.#last?.active === active && turns.running.size) this.noteSpending(active);
      const { answer, events } = meeting.view;
      if (!answer || (answer.was ?? answer.n) <= heard) return;
      heard = answer.n;
      const asked = events.findLast(({ n, kind }) => kind === "pause" && n < answer.n);
      // An answer about a folder or a guest says nothing of rounds.
      if (asked?.kind !== "pause" || !asked.pause.rounds) return;
      this.#saidNo = answer.kind === "declined";
      if (!this.#saidNo) this.noteSpending(active);
    });
  }

  noteSpending(active: ActiveMeeting): void {
    this.#last = { active, at: Date.now() };
  }

  /** What is left of the grant that another meeting was spending a moment ago. */
  carriedInto(meeting?: Meeting): number | undefined {
    if (!this.#last || this.#last.active.meeting === meeting) return undefined;
    const { active, at } = this.#last;
    const isRecent = active.turns.running.size > 0 || Date.now() - at <= CARRY_MS;
    return isRecent ? active.meeting.view.roundsLeft : undefined;
  }

  /** The rounds that can be charged without asking. After a no, even those that are left need a yes. */
  roundsLeft(meeting: Meeting): number {
    const { answer, roundsLeft } = meeting.view;
    if (this.#saidNo || (answer?.kind === "declined" && answer.declined.rounds)) return 0;
    return Math.min(roundsLeft, this.carriedInto(meeting) ?? roundsLeft);
  }

  /** What the person must allow before these seats can speak. */
  needs(meeting: Meeting, speakers: Seat[], roots: string[]): Needs {
    const { view } = meeting;
    // At the opening, one dialog covers every seat.
    const seats = view.used || !speakers.length ? speakers : view.seats;
    return {
      rounds: speakers.length > this.roundsLeft(meeting) ? speakers.length : 0,
      folders: unapprovedFolders(seats, roots),
      guests: unapprovedGuests(seats, view),
    };
  }
}

const unapprovedGuests = (seats: Seat[], { guests }: View): string[] =>
  seats.flatMap((seat) => guestOf(seat) ?? []).filter((guest) => !guests.has(guest));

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
  if (view.answer?.kind === "declined" && view.answer.n !== answerBefore) throw refusalAfterNo(view, needs, person);
  if (!view.openPause) return undefined;
  return `Paused: only the person can approve ${describeNeeds(needs)}. Nobody spoke. ${howToApprove(meeting, person)}`;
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
    const answer = await person.approve?.(approvalQuestion(meeting, needs, offerFor(meeting.view, needs)), signal);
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
    return [{ kind: "pause", text: `Paused${when}, for the person to approve ${describeNeeds(needs)}.`, pause: needs }];
  });
  meeting.watch();
}

/** The total of rounds that a yes would grant: enough further nines for the call that is waiting. */
function offerFor({ used, granted }: View, needs: Needs): number {
  const short = needs.rounds && used + Math.min(needs.rounds, limits.seats) - granted;
  return granted + Math.ceil(Math.max(0, short) / limits.rounds) * limits.rounds;
}

/** The person's yes to what they were shown. With `pause`, only if nobody has approved that pause already. */
async function approve(meeting: Meeting, needs: Needs, pause?: EventOf<"pause">): Promise<void> {
  if (needs.folders.length) approveFolders(needs.folders);
  if (!pause && !needs.rounds && !needs.guests.length) return;
  // From the meeting as they were shown it: rounds that were spent since must not make the yes a larger one.
  const total = offerFor(meeting.view, needs);
  await meeting.append(({ answer }) => {
    if (pause && answer?.kind === "grant" && answer.n > pause.n) return [];
    const text = needs.rounds ? `The person approved up to ${count(total, "round")} in all.` : "The person approved.";
    return [{ kind: "grant", text, grant: signGrant(meeting.log.header, total, needs.guests) }];
  });
}

/** The person's no to the open pause. They can still approve it later. */
export async function decline(meeting: Meeting, text = "The person said no."): Promise<void> {
  await meeting.append(({ openPause }) =>
    openPause ? [{ kind: "declined", text, declined: { rounds: openPause.pause.rounds } }] : [],
  );
}

/**
 * A seat that the person types on the command line is approved by that. One that a project's file or a log names is
 * asked about. Adds to `roots` the folders of typed persona files, and returns the guests that the log has yet to allow.
 */
export async function approveTypedSeats(
  meeting: Meeting,
  { specs, roots, person, signal }: { specs: string[]; roots: string[]; person: Person; signal: AbortSignal },
): Promise<string[]> {
  const { view } = meeting;
  // Each seat as typed, and what follows its `Name=`.
  const typed = specs.flatMap((spec) => [spec, spec.slice(spec.indexOf("=") + 1)]).flatMap((text) => text.trim() || []);
  const typedPaths = typed.map((text) => realOrSame(pathFrom(process.cwd(), text)));
  const isTyped = (path?: string): path is string => path !== undefined && typedPaths.includes(path);
  const guests = view.seats.filter((seat) => unapprovedGuests([seat], view).length);
  const typedGuests = guests.filter((seat) => isTypedGuest(seat, typed));
  const typedFolders = [
    ...view.seats.map(({ workspace }) => workspace).filter(isTyped),
    ...typedGuests.flatMap(({ workspace }) => workspace ?? []),
  ];

  // A typed persona file may be read. The workspace that it names must not pass for lying beside it.
  const withoutTypedFiles = view.seats.map((seat) => (isTyped(seat.file) ? { ...seat, file: undefined } : seat));
  const outside = unapprovedFolders(withoutTypedFiles, roots);
  for (const { file } of view.seats) if (isTyped(file)) roots.push(dirname(file));
  const unapproved = new Set([...outside, ...unapprovedFolders(view.seats, roots)]);
  const namedGuests = guests.filter((seat) => !typedGuests.includes(seat));
  const needs: Needs = {
    rounds: 0,
    folders: [...unapproved].filter((path) => !typedFolders.includes(path)),
    guests: unapprovedGuests(namedGuests, view),
  };

  const what = describeNeeds(needs);
  if (what && !person.approve) {
    throw new Refusal(
      `Only you can approve ${what}, which the command line did not name. Run this once in a terminal, or give those as seats.`,
    );
  }
  if (what && !(await person.approve?.(approvalQuestion(meeting, needs, view.granted), signal))) {
    throw new Refusal(`Not approved: ${what}. Nothing was read or spent.`);
  }
  approveFolders([...typedFolders.filter((path) => outside.includes(path)), ...needs.folders]);
  return unapprovedGuests(guests, view);
}

function isTypedGuest({ peer = "", session, file }: Seat, typed: string[]): boolean {
  if (session) return typed.includes(`session:${session}`);
  return !file && typed.some((text) => findSeat([{ name: peer }], text.replace(/^peer:/i, "")));
}

/** Logs the person's `--rounds` from here, and their yes to those guests. Makes a new meeting's log. */
export async function grantTypedRounds(meeting: Meeting, rounds: number | undefined, guests: string[]): Promise<void> {
  await meeting.append(({ used, granted, answer, pause }) => {
    const total = rounds === undefined ? granted : used + rounds;
    // It also answers what an interrupted meeting was waiting for, and takes back a no.
    const answers = rounds ? pause || answer?.kind === "declined" : pause && !pause.pause.rounds;
    if (total === granted && !guests.length && !answers) return [];
    const what = [rounds && `up to ${count(total, "round")} in all`, ...guests].filter(Boolean).join(", ");
    const grant = signGrant(meeting.log.header, total, guests);
    const cap = total < granted ? total : undefined;
    return [{ kind: "grant", text: `The person approved ${what || "the seats"}.`, grant, cap }];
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
    parts: approvalParts(view, pause.pause, offer),
    question: approvalQuestion(meeting, pause.pause, offer),
    approve: () => approve(meeting, pause.pause, pause),
  };
}
