// Whom an ask is for, and what stands in its way.
import { limits } from "../base/limits.ts";
import { isFolder } from "../base/paths.ts";
import { Refusal } from "../base/refusal.ts";
import { oneLine } from "../base/text.ts";
import type { Seat } from "../log/entry.ts";
import { findSeat } from "../seats/names.ts";
import type { ActiveMeeting } from "./active.ts";
import type { Request } from "./approvals.ts";
import type { Document } from "./table.ts";
import { describeWait } from "./turn.ts";

export interface Ask extends Request {
  text: string;
  toPerson: boolean;
  reopens?: string;
  documents: Document[];
}

export function addressees(seats: Seat[], to: string[]): Pick<Ask, "speakers" | "toPerson"> {
  const names = to.flatMap((name) => (findSeat(seats, name) ? name : name.split(",").map((part) => part.trim())));
  const speakers = new Set<Seat>();
  let toPerson = false;
  for (const name of names.filter(Boolean)) {
    const seat = findSeat(seats, name);
    if (seat) speakers.add(seat);
    else if (/^@?(?:all|everyone|\*)$/i.test(name)) for (const each of seats) speakers.add(each);
    else if (/^@?(?:you|(?:the )?(?:person|user))$/i.test(name)) toPerson = true;
    else {
      const known = seats.map((each) => JSON.stringify(each.name)).join(", ");
      throw new Refusal(
        `There is no seat "${oneLine(name)}". Call speak again with to from: ${known}, "all", or "You".`,
      );
    }
  }
  if (!speakers.size && !toPerson) throw new Refusal('to names nobody. Send to: ["all"], or a list of seat names.');
  return { speakers: [...speakers], toPerson };
}

export function refuseIfUnable({ meeting, dialogs }: ActiveMeeting, { speakers, toPerson, reopens }: Ask): void {
  const { view, log } = meeting;
  if (view.summary && reopens === undefined) {
    throw new Refusal(
      `This meeting is closed. For a follow-up, call speak with topic (the new question) and meeting: ${JSON.stringify(log.path)}. For a new meeting, give topic and seats.`,
    );
  }
  const busy = view.speaking.find((seat) => speakers.some(({ name }) => name === seat.name));
  if (busy)
    throw new Refusal(`${busy.name} is still speaking, so nothing was sent. Call status({wait: true}) for the reply.`);
  // The person is not asked to approve a folder that is only on the machine which the log came from.
  const missing = speakers.find(({ workspace, peer }) => workspace && !peer && !isFolder(workspace));
  if (missing) {
    throw new Refusal(
      `${missing.name}'s folder, ${oneLine(missing.workspace ?? "", 1000)}, was not found, so nothing was sent and no round was used. Ask the person where it is, and add seats: [${JSON.stringify(`${missing.name}=PATH`)}]. Or go on with the other seats.`,
    );
  }
  for (const { name, failure } of view.attendees.filter((each) => speakers.some(({ name }) => name === each.name))) {
    // The person may have raised the limit, and can say so.
    const until = failure && failure.n > (view.said?.n ?? 0) ? failure.refusedUntil : undefined;
    if (!until || !(Date.now() < Date.parse(until))) continue;
    throw new Refusal(
      `${name}'s provider refuses it until ${describeWait(until)}, so nothing was sent. Go on with the other seats, or tell the person and end your turn. It can be asked sooner once they speak in the meeting.`,
    );
  }
  // A second dialog would replace the one in which they may be typing.
  if (toPerson && view.question && dialogs.isOpen("question")) {
    throw new Refusal(
      `The person is still answering #${view.question.n}, so nothing was sent. Call status({wait: true}) for the answer.`,
    );
  }
  // Room is kept for these replies, escaped, and for the summary.
  if (log.size + (speakers.length + 2) * 4 * limits.textBytes > limits.logBytes) {
    throw new Refusal("The log is at its limit of 50 MB. Call summarize, and open a new meeting.");
  }
}
