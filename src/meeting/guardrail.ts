// Only the person spends more: rounds past the grant, folders outside the roots, and guests all wait for their yes.
import { isDeepStrictEqual } from "node:util";
import { Refusal } from "../base/refusal.ts";
import { count, shellWord } from "../base/text.ts";
import { DISCUSS, type Entry, type Needs, type Seat } from "../log/entry.ts";
import { type Minutes, openPause } from "../minutes/fold.ts";
import { unapprovedFolders } from "../seats/approved.ts";
import { type Call, wait } from "./call.ts";
import { showDialog } from "./dialog.ts";
import type { Meeting } from "./meeting.ts";
import { approvalQuestion, approve, decline, guestOf } from "./person.ts";
import type { Room, Sitting } from "./room.ts";

export function needsOf(room: Room, meeting: Meeting, speakers: Seat[], roots: string[]): Needs {
  const { used, guests } = meeting.minutes;
  // At the opening, one dialog covers every seat.
  const seats = used || !speakers.length ? speakers : meeting.log.header.seats;
  return {
    rounds: room.allowance.covers(meeting, speakers.length) ? 0 : speakers.length,
    folders: unapprovedFolders(seats, roots),
    guests: seats.flatMap((seat) => guestOf(seat) ?? []).filter((guest) => !guests.has(guest)),
  };
}

/**
 * Asks the person. Returns what to tell the facilitator while there is no answer. Returns nothing after a yes, or
 * where the meeting has moved on meanwhile: either way, the caller looks again at what it needs.
 */
export async function askApproval(room: Room, sitting: Sitting, needs: Needs, call: Call): Promise<string | undefined> {
  const { meeting, dialogs } = sitting;
  const { person } = room.setup;
  const before = meeting.minutes.answer?.n;

  if (person.approve) {
    const dialog = dialogs.get("approval")?.done ?? showApproval(room, sitting, needs);
    await wait(room, sitting, call, () => !dialogs.has("approval"));
    if (dialogs.has("approval")) {
      // The answer will outlive this call, so the log has to carry it to the facilitator.
      if (!openPause(meeting.minutes)) await notePause(meeting, needs);
      return "Paused: the person has not answered the dialog. Nobody spoke. Call status({wait: true}), then repeat this call if they approve.";
    }
    if (await dialog) return undefined;
  } else {
    await notePause(meeting, needs);
    if (person.absent) await decline(meeting, "Nobody was there to approve.");
    else person.summon?.(meeting.log.path);
  }

  const { minutes } = meeting;
  if (minutes.answer?.declined && minutes.answer.n !== before) {
    const who = person.absent ? "Nobody is here to approve" : "The person said no to";
    const next = afterNo(minutes, needs);
    throw new Refusal(`${who} ${describeNeeds(needs)}, so nobody spoke. Do not ask again unless they say so. ${next}`);
  }
  if (!openPause(minutes)) return undefined;
  return `Paused: only the person can approve ${describeNeeds(needs)}. Nobody spoke. ${howToApprove(room, meeting)}`;
}

/** Resolves to whether the person said yes in the dialog itself. */
function showApproval({ setup: { person } }: Room, sitting: Sitting, needs: Needs): Promise<boolean> {
  const { meeting } = sitting;
  let pause = pauseFor(meeting.minutes, needs);
  const moot = (minutes: Minutes) => {
    pause ??= pauseFor(minutes, needs);
    return pause !== undefined && openPause(minutes)?.n !== pause.n;
  };
  return showDialog(sitting, "approval", moot, async (signal) => {
    // A prompt yes to folders alone is kept in the user's config, and need not clutter the log.
    if (needs.rounds) await notePause(meeting, needs);
    const answer = await person.approve?.(approvalQuestion(meeting, needs), signal);
    if (answer) await approve(meeting, needs, pause);
    else if (!signal.aborted) {
      await notePause(meeting, needs);
      if (answer === false) await decline(meeting);
    }
    return answer === true;
  });
}

function afterNo({ summary, used }: Minutes, { rounds }: Needs): string {
  if (summary) return "The meeting stays closed.";
  if (!used && !rounds) return "Call speak with the topic and other seats, or end your turn.";
  return "Call summarize, with what is still open in unresolved.";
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

function pauseFor(minutes: Minutes, needs: Needs): Entry | undefined {
  const pause = openPause(minutes);
  return isDeepStrictEqual(pause?.pause, needs) ? pause : undefined;
}

async function notePause(meeting: Meeting, needs: Needs): Promise<void> {
  await meeting.append((minutes) => {
    if (pauseFor(minutes, needs)) return [];
    const when = minutes.used ? ` after ${count(minutes.used, "round")}` : "";
    return [{ from: DISCUSS, text: `Paused${when}, for the person to approve ${describeNeeds(needs)}.`, pause: needs }];
  });
  meeting.watch();
}
