// Only the person spends more: rounds past the grant, folders outside the roots, and guests all wait for their yes.
import { Refusal } from "../base/refusal.ts";
import { count, shellWord } from "../base/text.ts";
import { DISCUSS, type Entry, type Needs, type Seat } from "../log/entry.ts";
import { type Minutes, openPause, roundsLeft } from "../minutes/fold.ts";
import { unapprovedFolders } from "../seats/approved.ts";
import { type Call, wait } from "./call.ts";
import { showDialog } from "./dialog.ts";
import type { Meeting } from "./meeting.ts";
import { approvalQuestion, approve, decline, guestOf } from "./person.ts";
import type { Room, Sitting } from "./room.ts";

/** Whether that many turns can be charged without asking. */
export function fitsGrant(room: Room, meeting: Meeting, turns: number): boolean {
  const left = Math.min(roundsLeft(meeting.minutes), room.carriedRounds(meeting) ?? turns);
  return !turns || (!room.saidNo && turns <= left);
}

export function needsOf(room: Room, meeting: Meeting, speakers: Seat[], roots: string[]): Needs {
  const { used, guests } = meeting.minutes;
  // At the opening, one dialog covers every seat.
  const seats = used || !speakers.length ? speakers : meeting.log.header.seats;
  return {
    rounds: fitsGrant(room, meeting, speakers.length) ? 0 : speakers.length,
    folders: unapprovedFolders(seats, roots),
    guests: seats.flatMap((seat) => guestOf(seat) ?? []).filter((guest) => !guests.has(guest)),
  };
}

/** Asks the person. Returns nothing after a yes, and what to tell the facilitator while there is no answer. */
export async function askApproval(room: Room, sitting: Sitting, needs: Needs, call: Call): Promise<string | undefined> {
  const { meeting, dialogs } = sitting;
  const { person } = room.setup;
  const before = meeting.minutes.answer?.n;
  let approved = false;

  if (!person.approve) {
    await notePause(meeting, needs);
    if (person.absent) await decline(meeting, "Nobody was there to approve.");
    else person.summon?.(meeting.log.path);
  } else {
    let pause: Entry | undefined;
    const answeredElsewhere = (minutes: Minutes) => pause !== undefined && openPause(minutes)?.n !== pause.n;
    const joined = dialogs.get("approval")?.done;
    const dialog =
      joined ??
      showDialog(sitting, "approval", answeredElsewhere, async (signal) => {
        // A yes to folders alone is kept in the user's config, and need not clutter the log.
        if (needs.rounds) pause = await notePause(meeting, needs);
        const answer = await person.approve?.(approvalQuestion(meeting, needs), signal);
        approved = answer === true;
        if (approved) return approve(meeting, needs, pause);
        pause ??= await notePause(meeting, needs);
        if (answer === false) await decline(meeting);
      });
    await wait(room, sitting, call, () => !dialogs.has("approval"));
    if (dialogs.has("approval")) {
      return "Paused: the person has not answered the dialog. Nobody spoke. Call status({wait: true}), then repeat this call if they approve.";
    }
    await dialog;
    approved ||= joined !== undefined && !meeting.minutes.pause;
  }

  const { answer } = meeting.minutes;
  if (approved || (answer?.grant && answer.n !== before)) return undefined;
  if (answer?.declined && answer.n !== before) {
    const who = person.absent ? "Nobody is here to approve" : "The person said no to";
    throw new Refusal(
      `${who} ${describeNeeds(needs)}, so nobody spoke. Do not ask again unless they say so. Call summarize, with what is still open in unresolved.`,
    );
  }
  return `Paused: only the person can approve ${describeNeeds(needs)}. Nobody spoke. ${howToApprove(room, meeting)}`;
}

export const howToApprove = ({ setup: { person } }: Room, { log }: Meeting): string =>
  `Tell them to ${person.approve ? "" : "press Continue in the viewer, or "}run in a terminal of their own: discuss approve ${shellWord(log.path)}
Do not run it yourself. Call status({wait: true}) once, and repeat your call if they approved; otherwise end your turn until they write.`;

export const describeNeeds = ({ rounds, folders, guests }: Needs): string =>
  [
    rounds && "more rounds",
    folders.length && `reading ${folders.join(", ")}`,
    guests.length && `seating ${guests.join(", ")}`,
  ]
    .filter(Boolean)
    .join(" and ");

async function notePause(meeting: Meeting, needs: Needs): Promise<Entry | undefined> {
  await meeting.append((minutes) => {
    if (JSON.stringify(openPause(minutes)?.pause) === JSON.stringify(needs)) return [];
    const when = minutes.used ? ` after ${count(minutes.used, "round")}` : "";
    return [{ from: DISCUSS, text: `Paused${when}, for the person to approve ${describeNeeds(needs)}.`, pause: needs }];
  });
  meeting.watch();
  return meeting.minutes.pause;
}
