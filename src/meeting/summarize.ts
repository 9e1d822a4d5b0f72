import { messageOf, Refusal } from "../base/refusal.ts";
import { firstBytes } from "../base/text.ts";
import { sumUsage } from "../base/usage.ts";
import { type Closing, summaryText, writeSummary } from "../minutes/summary.ts";
import type { View } from "../minutes/view.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import { guestOf } from "./approval-words.ts";
import { refuseIfLong } from "./person.ts";
import { noMeeting, type Registry } from "./registry.ts";
import { interruptedTurns } from "./running.ts";
import { roomIn } from "./unread.ts";

export async function summarize(
  registry: Registry,
  args: Closing & { meeting?: string },
  call: Pick<Call, "mostBytes"> = {},
): Promise<string> {
  refuseIfLong("decision", args.decision);
  refuseIfLong("unresolved", args.unresolved.join(""));
  const active = await registry.enter(args.meeting);
  if (!active?.meeting.path) throw noMeeting();
  const { meeting, unread } = active;

  await meeting.append(interruptedTurns);
  await meeting.append((view) => {
    refuseIfUnready(active, view, args, call);
    return [writeSummary({ ...view, usage: sumUsage(view.usage, meeting.unlogged) }, args)];
  });

  unread.markRead(meeting.view.events);
  const undelivered = await sendToPeers(active);
  // A parallel call may have reopened it by now.
  if (meeting.view.summary) active.adjourn("the meeting closed.");
  const text = summaryText(meeting.view);
  const shown = firstBytes(text, roomIn(call));
  return [
    `[Summary]\n${shown}${shown === text ? "" : "\n(The rest is in the log.)"}`,
    ...undelivered,
    `Log: ${meeting.path}`,
  ].join("\n\n");
}

function refuseIfUnready(
  { meeting, unread }: ActiveMeeting,
  view: View,
  { unresolved }: Closing,
  call: Pick<Call, "mostBytes">,
): void {
  if (view.summary) throw new Refusal(`This meeting is already closed. Its summary is in ${meeting.path}.`);
  const busy = view.speaking.map(({ name }) => name).join(", ");
  if (busy) throw new Refusal(`${busy}: still speaking. Call status({wait: true}), then summarize.`);
  if (unread.hasWordFromPerson) {
    const cause = "Not closed: the person has spoken since you last looked. Take it into account first.";
    throw new Refusal([cause, ...unread.take(call)].join("\n\n"));
  }
  if (view.answer && unread.hasLateYes) {
    unread.markRead([view.answer]);
    throw new Refusal(
      `Not closed: the person has changed their mind. ${view.answer.text} Repeat the call that they had refused.`,
    );
  }
  if (view.whyNotQuiet.length && !unresolved.length) {
    throw new Refusal(
      `Not all quiet: ${view.whyNotQuiet.join("; ")}. Go on with speak, or call summarize again with unresolved: ["why"] to close without agreement.`,
    );
  }
}

/** Every peer that the person let in ends with the whole conversation. Returns a line for each that could not be reached. */
async function sendToPeers({ meeting: { view }, turns }: ActiveMeeting): Promise<string[]> {
  const peers = view.seats.filter((seat) => seat.peer && view.guests.has(guestOf(seat) ?? ""));
  const results = peers.map(async (seat) => {
    try {
      await (await turns.seat(seat)).sendRest(view);
      return [];
    } catch (error) {
      return [`${seat.name} was not sent the summary: ${messageOf(error)}`];
    }
  });
  return (await Promise.all(results)).flat();
}
