// Facts for the facilitator, and never advice on who is next.
import type { Entry } from "../log/entry.ts";
import { type Minutes, openPause, roundsLeft, type SeatMinutes, unreadBy, whyNotQuiet } from "../minutes/fold.ts";
import { describeUsage } from "../minutes/words.ts";
import { howToAnswer } from "./dialog.ts";
import { describeNeeds, howToApprove } from "./guardrail.ts";
import { isSpeaking, type Meeting, speaking } from "./meeting.ts";
import type { Room, Sitting } from "./room.ts";

type SeatState = "speaking" | "interrupted" | "failed" | "unheard" | "quiet" | "not quiet";

export function stateOf(seat: SeatMinutes): SeatState {
  if (seat.asked) return isSpeaking(seat) ? "speaking" : "interrupted";
  if (seat.failure) return "failed";
  return !seat.read ? "unheard" : seat.quiet ? "quiet" : "not quiet";
}

function describeSeat(seat: SeatMinutes, { said }: Minutes, entries: readonly Entry[]): string {
  const unread = seat.asked ? 0 : unreadBy(seat, entries).length;
  const missedPerson = unread && seat.read && said && said.n > seat.read ? `, the person's #${said.n} among them` : "";
  return `${seat.name}: ${stateOf(seat)}${unread ? ` (${unread} unread${missedPerson})` : ""}`;
}

/** Whether every reply so far was written without sight of any other. */
function isBlind(seats: SeatMinutes[], entries: readonly Entry[]): boolean {
  const first = entries.find(({ replyTo, failed }) => replyTo && !failed);
  return seats.length > 1 && seats.every(({ read }) => read < (first?.n ?? 0));
}

export function statusLine({ minutes, log }: Meeting): string {
  const seats = [...minutes.seats.values()];
  const reasons = whyNotQuiet(minutes);
  const flag = !reasons.length ? "yes" : seats.every(({ quiet }) => quiet) ? `no, ${reasons.join(" and ")}` : "no";
  const spent = describeUsage(minutes.usage);
  return [
    `Rounds: ${minutes.used} used, ${roundsLeft(minutes)} left${spent && ` (${spent})`}`,
    seats.map((seat) => describeSeat(seat, minutes, log.entries)).join("; "),
    `All quiet: ${flag}.${!reasons.length && isBlind(seats, log.entries) ? " No seat has read another's reply." : ""}`,
  ].join(". ");
}

/** What the meeting is waiting for, and how to wait for it. */
export function waitingFor(room: Room, sitting: Sitting): string[] {
  const { meeting, dialogs } = sitting;
  const { minutes } = meeting;
  const names = speaking(minutes).map(({ name }) => name);
  const needs = openPause(minutes)?.pause;
  const lines = [
    names.length && `${names.join(", ")}: still speaking. The reply will be kept; call status({wait: true}) for it.`,
    minutes.question && howToAnswer(room, sitting),
    needs &&
      `Paused, for the person to approve ${describeNeeds(needs)}.${dialogs.has("approval") ? "" : ` ${howToApprove(room, meeting)}`}`,
  ];
  return lines.flatMap((line) => line || []);
}
