// What the person types on the command line is their approval. What a project's file or a log names is not.
import { dirname } from "node:path";
import { Refusal } from "../../base/refusal.ts";
import { count } from "../../base/text.ts";
import { DISCUSS, type Needs, type Seat } from "../../log/entry.ts";
import { describeNeeds } from "../../meeting/guardrail.ts";
import type { Meeting } from "../../meeting/meeting.ts";
import { approvalQuestion, guestOf, type Person } from "../../meeting/person.ts";
import { signGrant } from "../../meeting/signature.ts";
import { approveFolders, unapprovedFolders } from "../../seats/approved.ts";
import { findSeat } from "../../seats/names.ts";
import { pathFrom, realOrSame } from "../../seats/paths.ts";

/** Each seat as typed, and what follows its `Name=`. */
const targetsOf = (specs: string[]): string[] =>
  specs.flatMap((spec) => [spec, spec.slice(spec.indexOf("=") + 1)]).flatMap((text) => text.trim() || []);

function isNamedGuest({ peer, session, file }: Seat, targets: string[]): boolean {
  if (session) return targets.includes(`session:${session}`);
  return !file && targets.some((target) => findSeat([{ name: peer ?? "" }], target.replace(/^peer:/i, "")));
}

/**
 * Settles every seat's folder and every guest before anything is spent, asking about those that were not typed.
 * Adds to `roots` the folders of typed persona files, and returns the guests that the log has yet to allow.
 */
export async function approveSeats(
  meeting: Meeting,
  specs: string[],
  roots: string[],
  person: Person,
  signal: AbortSignal,
): Promise<string[]> {
  const { seats } = meeting.log.header;
  const targets = targetsOf(specs);
  const paths = targets.map((target) => realOrSame(pathFrom(process.cwd(), target)));
  const typed = (path?: string) => (path !== undefined && paths.includes(path) ? [path] : []);
  const strangers = seats.filter((seat) => guestOf(seat) && !meeting.minutes.guests.has(guestOf(seat) ?? ""));
  const named = strangers.filter((seat) => isNamedGuest(seat, targets));
  const folders = [
    ...seats.flatMap(({ workspace }) => typed(workspace)),
    ...named.flatMap(({ workspace }) => workspace ?? []),
  ];

  // A typed persona file may be read. The workspace that it names must not pass for lying beside it.
  const unread = seats.map((seat) => (typed(seat.file).length ? { ...seat, file: undefined } : seat));
  const outside = unapprovedFolders(unread, roots);
  roots.push(...seats.flatMap(({ file }) => typed(file).map(dirname)));
  const needs: Needs = {
    rounds: 0,
    folders: [...new Set([...outside, ...unapprovedFolders(seats, roots)])].filter((path) => !folders.includes(path)),
    guests: strangers.flatMap((seat) => (named.includes(seat) ? [] : (guestOf(seat) ?? []))),
  };

  if (needs.folders.length || needs.guests.length) {
    const what = describeNeeds(needs);
    if (!person.approve) {
      throw new Refusal(
        `Only you can approve ${what}, which the command line did not name. Run this once in a terminal, or give those as seats.`,
      );
    }
    if (!(await person.approve(approvalQuestion(meeting, needs), signal))) {
      throw new Refusal(`Not approved: ${what}. Nothing was read or spent.`);
    }
  }
  approveFolders([...folders.filter((path) => outside.includes(path)), ...needs.folders]);
  return strangers.flatMap((seat) => guestOf(seat) ?? []);
}

/** Logs the person's grant of that many rounds from here, and of those guests. Makes a new meeting's log. */
export async function grant(meeting: Meeting, rounds: number | undefined, guests: string[]): Promise<void> {
  await meeting.append(({ used, granted, answer, pause }) => {
    const total = rounds === undefined ? granted : used + rounds;
    // It also answers what an interrupted meeting was waiting for, and takes back a no.
    const settles = rounds ? pause || answer?.declined : pause && !pause.pause?.rounds;
    if (total === granted && !guests.length && !settles) return [];
    const what = [rounds && `up to ${count(total, "round")} in all`, ...guests].filter(Boolean).join(", ");
    const signed = signGrant(meeting.log.header, total, guests);
    const cap = total < granted ? total : undefined;
    return [{ from: DISCUSS, text: `The person approved ${what || "the seats"}.`, grant: signed, cap }];
  });
}
