// A stand-in's words on their way into the log: masked, within the limit, read, and their evidence checked.
import { limits } from "../base/limits.ts";
import { firstBytes, oneLine, visible } from "../base/text.ts";
import type { Asking, EventOf, NewEvent, Seat } from "../minutes/events.ts";
import * as parse from "../minutes/parse/index.ts";
import { citationsOf, recordReading, showsWork } from "../minutes/recorded.ts";
import { remarksOn } from "../minutes/remarks.ts";
import type { View } from "../minutes/view.ts";
import { code } from "../minutes/words.ts";
import type { Reply } from "../stand-ins/stand-in.ts";
import { checkCitations } from "../workspace/citations.ts";
import { mask } from "../workspace/mask.ts";
import type { Workspace } from "../workspace/workspace.ts";

export interface ReplyContext {
  seat: Seat;
  ask: Asking;
  view: View;
  workspace?: Workspace;
}

type Verdicts = Pick<EventOf<"reply">, "commit" | "evidence" | "byGuest">;

export interface CheckedReply {
  text: string;
  cut?: string;
  reading: parse.FreshReading;
  verdicts: Verdicts;
  /** Where something is in doubt: what to ask the speaker, and how its answer mends the reply. */
  readBack?: { message: string; mend(answer: string): string };
}

const cleaned = (text: string): string =>
  visible(
    mask(
      text
        .replace(/\r\n?/g, "\n")
        .replace(/^\s*\n/, "")
        .trimEnd(),
    ),
  );

const attendeeOf = ({ seat, view }: ReplyContext) => view.attendees.find(({ name }) => name === seat.name);

export async function checkReply(reply: Reply, context: ReplyContext): Promise<CheckedReply> {
  const { seat, ask, view, workspace } = context;
  const whole = cleaned(reply.text);
  const text = firstBytes(whole, limits.textBytes);
  const cut = text.length < whole.length ? "it was over the limit of 64 KB" : reply.cut;
  const standing = [...(attendeeOf(context)?.actions ?? [])].flatMap(([number, action]) => (action ? number : []));
  const isReview = ask.kind === "review";
  // A review speaks of its actions all the time, and changes none.
  const speaker = { speaker: seat.name, seats: view.seats.map(({ name }) => name), actions: isReview ? [] : standing };
  const { reading, doubts } = parse.readReply(text, speaker);

  const citations = citationsOf(reading);
  const verdicts = await verdictsOn(citations, reply, context);
  const checked = { text, cut, reading, verdicts };
  // A peer's reply was read back on its own machine.
  if (seat.peer || cut) return checked;

  const failed = workspace
    ? parse.withVerdicts(citations, verdicts.evidence).filter((each) => !each.verdict?.path)
    : [];
  const inDoubt = [...doubts, ...failed.map(quoteDoubt), ...(isReview ? reviewDoubts(checked, standing) : [])];
  if (!inDoubt.length) return checked;
  const mend = (answer: string) => parse.mend(text, cleaned(answer), speaker, failed);
  return { ...checked, readBack: { message: parse.readBackMessage(reading, inDoubt), mend } };
}

async function verdictsOn(citations: parse.Citation[], reply: Reply, context: ReplyContext): Promise<Verdicts> {
  const { seat, ask, workspace } = context;
  if (!citations.length) return {};
  if (seat.peer) return { ...reply.checked, byGuest: true };
  const removedSince = ask.kind === "review" ? attendeeOf(context)?.planned?.commit : undefined;
  // A paid reply is logged even if its workspace has just gone.
  const result = workspace && (await checkCitations(workspace, citations, { removedSince }).catch(() => undefined));
  const evidence = citations.map((citation, i) => ({
    of: parse.keyOf(citation),
    ...result?.findings[i],
    slight: result?.slight[i] || undefined,
  }));
  return { commit: result?.commit, evidence };
}

function quoteDoubt({ verdict, ...citation }: ReturnType<typeof parse.withVerdicts>[number]): parse.Doubt {
  const why = verdict?.slight ? "is too slight to identify a line" : "was not found there";
  const quote = `${parse.placeOf(citation)} ${code(oneLine(citation.quote, 100))}`;
  return { text: `Evidence: ${quote} ${why}. Copy a few words exactly from the line.` };
}

/** A review has a line for each action, and a quote that shows each one that it calls done. */
function reviewDoubts({ reading, verdicts }: CheckedReply, standing: number[]): parse.Doubt[] {
  return standing.flatMap((number) => {
    const review = reading.reviews.findLast((each) => each.number === number);
    if (!review) return { text: `There is no line "Review ${number}: done, partly, differs or not started".` };
    const isShown = parse.withVerdicts(review.evidence, verdicts.evidence).some(({ verdict }) => showsWork(verdict));
    if (review.verdict !== "done" || isShown) return [];
    return { text: `Review ${number} says done, which counts only with a quote of the code that does it.` };
  });
}

export function replyEvent(
  { text, cut, reading, verdicts }: CheckedReply,
  context: ReplyContext,
  { code, isMetered }: { code: EventOf<"reply">["code"]; isMetered: boolean },
): NewEvent {
  const { seat, ask } = context;
  const attendee = attendeeOf(context);
  const isReview = ask.kind === "review";
  const facts = {
    from: seat.name,
    replyTo: ask.n,
    ...verdicts,
    cut: cut ? true : undefined,
    reviewing: isReview || undefined,
    unmetered: isMetered || seat.peer || attendee?.unmetered ? undefined : true,
    code: isReview || !attendee?.planned ? code : undefined,
  } as const;
  const recorded = recordReading(reading, { ...facts, n: 0 }, new Map(attendee?.actions));
  const notes = remarksOn({ ...facts, cut: undefined, recorded }).map((remark) => remark.text);
  if (cut) notes.unshift(`This reply was cut: ${oneLine(cut).replace(/\.$/, "")}.`);
  return { kind: "reply", text, note: notes.join("\n") || undefined, ...facts, reading: parse.store(reading, text) };
}
