import { messageOf, Refusal } from "../base/refusal.ts";
import { sumUsage } from "../base/usage.ts";
import { whyNotQuiet } from "../minutes/fold.ts";
import { type Closing, writeSummary } from "../minutes/summary.ts";
import { interruptedTurns, speaking } from "./meeting.ts";
import { guestOf, refuseIfLong } from "./person.ts";
import { adjourn, noMeeting, type Room, type Sitting } from "./room.ts";

export async function summarize(room: Room, args: Closing & { meeting?: string }): Promise<string> {
  refuseIfLong("decision", args.decision);
  refuseIfLong("unresolved", args.unresolved.join(""));
  const sitting = await room.enter(args.meeting);
  if (!sitting?.meeting.log.path) throw noMeeting();
  const { meeting, news } = sitting;

  await meeting.append(interruptedTurns);
  const [summary] = await meeting.append((minutes) => {
    if (minutes.summary) throw new Refusal(`This meeting is already closed. Its summary is in ${meeting.log.path}.`);
    const busy = speaking(minutes).map(({ name }) => name);
    if (busy.length)
      throw new Refusal(`${busy.join(", ")}: still speaking. Call status({wait: true}), then summarize.`);
    if (news.hasWordFromPerson) {
      throw new Refusal(
        ["Not closed: the person has spoken since you last looked. Take it into account first.", ...news.tell()].join(
          "\n\n",
        ),
      );
    }
    const reasons = whyNotQuiet(minutes);
    if (reasons.length && !args.unresolved.length) {
      throw new Refusal(
        `Not all quiet: ${reasons.join("; ")}. Go on with speak, or call summarize again with unresolved: ["why"] to close without agreement.`,
      );
    }
    return [writeSummary({ ...minutes, usage: sumUsage(minutes.usage, meeting.unlogged) }, meeting.log.entries, args)];
  });

  news.markShown(meeting.log.entries);
  const undelivered = await sendToPeers(sitting);
  // A parallel call may have reopened it by now.
  if (meeting.minutes.summary) adjourn(sitting, "the meeting closed.");
  const text = summary?.text ?? "";
  const shown = text.length > 45_000 ? `${text.slice(0, 45_000).toWellFormed()}\n(The rest is in the log.)` : text;
  return [`[Summary]\n${shown}`, ...undelivered, `Log: ${meeting.log.path}`].join("\n\n");
}

/** Every peer that the person let in ends with the whole conversation. Returns a line for each that could not be reached. */
async function sendToPeers({ meeting: { log, minutes }, table }: Sitting): Promise<string[]> {
  const peers = log.header.seats.filter((seat) => seat.peer && minutes.guests.has(guestOf(seat) ?? ""));
  const results = peers.map(async (seat) => {
    try {
      const session = await table.seat(seat);
      await (await session.standIn).farewell?.(session.unsent(log.entries));
      return [];
    } catch (error) {
      return [`${seat.name} was not sent the summary: ${messageOf(error)}`];
    }
  });
  return (await Promise.all(results)).flat();
}
