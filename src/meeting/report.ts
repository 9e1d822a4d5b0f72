// Facts for the facilitator, and never advice on who is next.
import { dollars, shellWord } from "../base/text.ts";
import { sharedText } from "../minutes/transcript.ts";
import { type SeatView, unreadBy, type View } from "../minutes/view.ts";
import { describeUsage } from "../minutes/words.ts";
import type { ActiveMeeting } from "./active.ts";
import { describeNeeds, howToApprove } from "./approval-words.ts";
import { MOST_MESSAGE_BYTES } from "./task.ts";

export function statusLine(view: View): string {
  const spent = describeUsage(view.usage);
  return [
    `Rounds: ${view.used} used, ${view.roundsLeft} left${spent && ` (${spent}; ${dollars(view.dollars.left)} of ${dollars(view.dollars.granted)} left)`}`,
    view.attendees.map((attendee) => describeSeat(attendee, view)).join("; "),
    `All quiet: ${describeFlag(view)}`,
  ].join(". ");
}

function describeSeat(attendee: SeatView, view: View): string {
  const { name, state, asked, read } = attendee;
  const unread = asked ? 0 : unreadBy(attendee, view).length;
  if (!unread) return `${name}: ${state}`;
  const { said } = view;
  const missedPerson = read && said && said.n > read ? `, the person's #${said.n} among them` : "";
  return `${name}: ${state} (${unread} unread${missedPerson})`;
}

function describeFlag({ whyNotQuiet, attendees, events }: View): string {
  if (whyNotQuiet.length) return attendees.every(({ quiet }) => quiet) ? `no, ${whyNotQuiet.join(" and ")}.` : "no.";
  const firstReply = events.find(({ kind }) => kind === "reply")?.n ?? 0;
  const isBlind = attendees.length > 1 && attendees.every(({ read }) => read < firstReply);
  return isBlind ? "yes. No seat has read another's reply." : "yes.";
}

/** What the meeting is waiting for, and how to wait for it. */
export function waitingFor(active: ActiveMeeting): string[] {
  const { meeting, dialogs, person } = active;
  const { speaking, question, openPause, held, summary, events } = meeting.view;
  const lines: string[] = [];
  if (speaking.length) {
    const names = speaking.map(({ name }) => name).join(", ");
    lines.push(`${names}: still speaking. The reply will be kept; call status({wait: true}) for it.`);
  }
  if (held && !openPause) {
    lines.push(
      "The person has stopped the meeting. Nothing more is spent until they speak in it or approve, so end your turn.",
    );
  }
  const bytes = events.reduce((sum, event) => sum + sharedText(event).length, 0);
  if (bytes > MOST_MESSAGE_BYTES && !summary) {
    lines.push(
      `The meeting has grown to ${Math.round(bytes / 1024)} KB. A stand-in that runs out of room starts afresh without the earliest entries. Summarize soon, and ask for short replies.`,
    );
  }
  if (question) lines.push(howToAnswer(active));
  if (openPause) {
    const how = dialogs.isOpen("approval") ? "" : ` ${howToApprove(meeting, person)}`;
    lines.push(`Paused, for the person to approve ${describeNeeds(openPause.pause)}.${how}`);
  }
  return lines;
}

function howToAnswer({ meeting, dialogs, person }: ActiveMeeting): string {
  if (person.absent) return "Nobody is here to answer. Do not answer for the person: put the question in unresolved.";
  const where = dialogs.isOpen("question") ? "in the open dialog, " : "";
  return `The person has not answered. They can do so ${where}in the viewer, by typing at the end of the log, or with: discuss say "…" ${shellWord(meeting.path)}
Show them the question and those ways. Call status({wait: true}) once; if there is still no answer, end your turn until they write. Never answer for them.`;
}
