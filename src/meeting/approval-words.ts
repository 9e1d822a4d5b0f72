// How an approval is put to the person, and explained to the facilitator. The rules are in approvals.ts.
import { Refusal } from "../base/refusal.ts";
import { count, dollars, oneLine, shellWord } from "../base/text.ts";
import type { Needs, Seat } from "../minutes/events.ts";
import type { SeatView, View } from "../minutes/view.ts";
import { describeRounds } from "../minutes/words.ts";
import type { Grant } from "./approvals.ts";
import type { Meeting } from "./meeting.ts";
import type { Person } from "./person.ts";

/** How a seat that the person allows for one meeting at a time is named in a grant. */
export const guestOf = ({ peer, session }: Seat): string | undefined =>
  peer ? `peer:${peer}` : session && `session:${session}`;

export function describeNeeds({ rounds, dollars, folders, guests }: Needs): string {
  const parts = [
    rounds && (dollars ? "more rounds and dollars" : "more rounds"),
    folders.length && `reading ${folders.join(", ")}`,
    guests.length && `seating ${guests.join(", ")}`,
  ];
  return parts.filter(Boolean).join(" and ");
}

/** One thing that a yes would allow: the question, the rest of its line, and the lines under it. */
interface Part {
  asks: string;
  remark?: string;
  lines: string[];
}

/** What a yes would allow, and what the person should know before giving it. `offer` has the new totals. */
export function approvalParts(view: View, { rounds, folders, guests, shares = [] }: Needs, offer: Grant): Part[] {
  const parts = rounds ? [roundsPart(view, offer)] : [];
  if (folders.length) {
    const asks = `Let stand-ins read ${folders.length > 1 ? "these folders" : "this folder"}, now and later?`;
    parts.push({ asks, lines: folders.map((folder) => `  ${oneLine(folder, 5000)}`) });
  }
  return [...parts, ...guests.map((guest) => guestPart(view, guest, shares))];
}

function roundsPart(view: View, offer: Grant): Part {
  const { granted, roundsLeft, attendees } = view;
  const isMore = offer.rounds > granted;
  const rounds = isMore ? offer.rounds - granted : roundsLeft;
  const amount = isMore ? offer.dollars - Math.max(view.dollars.granted, view.dollars.spent) : view.dollars.left;
  const limit = isMore
    ? `That raises the limit from ${granted} to ${offer.rounds}, and to ${dollars(offer.dollars)}.`
    : `The limit stays at ${granted}, and ${dollars(offer.dollars)}.`;
  const names = (keep: (attendee: SeatView) => unknown) =>
    attendees.flatMap((each) => (keep(each) ? oneLine(each.name) : [])).join(", ");
  const [quiet, notQuiet] = [names((each) => each.quiet), names((each) => !each.quiet)];
  const unmetered = names((each) => each.unmetered);
  return {
    asks: `Allow ${count(rounds, "more round")} and ${dollars(Number(amount.toFixed(2)))}?`,
    remark: `${limit} So far: ${describeRounds(view)}${view.dollars.estimate ? " (estimated)" : ""}.`,
    lines: [
      ...(view.summary ? [] : [`Quiet: ${quiet || "nobody"}. Not quiet: ${notQuiet || "nobody"}.`]),
      ...(unmetered ? [`Only rounds limit ${unmetered}, whose agent reports no tokens.`] : []),
    ],
  };
}

const SHARED = {
  documents: "That includes the documents that you share.",
  memory: "Your other seats remember earlier meetings, and may repeat them.",
};

function guestPart({ seats }: View, guest: string, shares: NonNullable<Needs["shares"]>): Part {
  const name = oneLine(seats.find((seat) => guestOf(seat) === guest)?.name ?? guest);
  if (guest.startsWith("peer:")) {
    const asks = `Send this whole meeting, with the code that it quotes, to ${name} (${oneLine(guest)}) on another machine?`;
    return { asks, remark: shares.map((what) => SHARED[what]).join(" ") || undefined, lines: [] };
  }
  const asks = `Start ${name} from a copy of your Claude Code ${oneLine(guest)}?`;
  return { asks, remark: "It may repeat what that session knows, in which nothing is hidden or masked.", lines: [] };
}

/** The same as one text, for a dialog or a terminal. */
export function approvalQuestion({ view, path }: Meeting, needs: Needs, offer: Grant): string {
  const parts = approvalParts(view, needs, offer);
  if (needs.rounds) parts[0]?.lines.push(`Log: ${oneLine(path, 1000)}`);
  return parts
    .map(({ asks, remark, lines }) => [remark ? `${asks} ${remark}` : asks, ...lines].join("\n"))
    .join("\n\n");
}

export const howToApprove = ({ path }: Meeting, person: Person): string =>
  `Tell them to ${person.approve ? "" : "press Continue in the viewer, or "}run in a terminal of their own: discuss approve ${shellWord(path)}
Do not run it yourself. Call status({wait: true}) once, and repeat your call if they approved; otherwise end your turn until they write.`;

export function refusalAfterNo({ summary, used }: View, needs: Needs, person: Person): Refusal {
  const who = person.absent ? "Nobody is here to approve" : "The person said no to";
  let next = "Call summarize, with what is still open in unresolved.";
  if (summary) next = "The meeting stays closed.";
  else if (!used && !needs.rounds) next = "Call speak with the topic and other seats, or end your turn.";
  return new Refusal(`${who} ${describeNeeds(needs)}, so nobody spoke. Do not ask again unless they say so. ${next}`);
}
