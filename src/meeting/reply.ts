import { limits } from "../base/limits.ts";
import { firstBytes, oneLine } from "../base/text.ts";
import { amend } from "../minutes/actions.ts";
import type { EventOf, NewEvent, Seat } from "../minutes/events.ts";
import { type Citation, keyOf, withVerdicts } from "../minutes/parse/citation.ts";
import { readLines } from "../minutes/parse/format-1/lines.ts";
import { remarksOn } from "../minutes/remarks.ts";
import type { View } from "../minutes/view.ts";
import type { Reply } from "../stand-ins/stand-in.ts";
import { checkCitations } from "../workspace/citations.ts";

/** A reply as it goes into the log: within the limit, its evidence checked, and code's note under it. */
export async function replyEvent(seat: Seat, ask: EventOf<"ask">, reply: Reply, view: View): Promise<NewEvent> {
  const whole = reply.text.replace(/^\s*\n/, "").trimEnd();
  const text = firstBytes(whole, limits.textBytes);
  const cut = text.length < whole.length ? "it was over the limit of 64 KB" : reply.cut;
  const lines = readLines(
    text,
    seat.name,
    view.seats.map(({ name }) => name),
  );
  const checked: Pick<EventOf<"reply">, "commit" | "evidence" | "byGuest"> | undefined = seat.peer
    ? { ...reply.checked, byGuest: true as const }
    : await check(seat, lines.citations);
  const draft = {
    kind: "reply" as const,
    from: seat.name,
    text,
    replyTo: ask.n,
    usage: reply.usage,
    ...(lines.citations.length && checked),
  };

  const actions = view.attendees.find(({ name }) => name === seat.name)?.actions;
  const recorded = {
    evidence: withVerdicts(lines.citations, checked?.evidence),
    changes: amend(new Map(actions), seat.name, 0, lines.actions),
    unreadable: lines.unreadable,
  };
  const notes = remarksOn({ ...checked, recorded }).map((remark) => remark.text);
  if (cut) notes.unshift(`This reply was cut: ${oneLine(cut).replace(/\.$/, "")}.`);
  return { ...draft, ...(cut && { cut: true }), ...(notes.length && { note: notes.join("\n") }) };
}

async function check({ workspace }: Seat, citations: Citation[]): Promise<Reply["checked"]> {
  if (!citations.length) return undefined;
  // A paid reply is logged even if its workspace has just gone.
  const result = workspace ? await checkCitations({ root: workspace }, citations).catch(() => undefined) : undefined;
  return {
    commit: result?.commit,
    evidence: citations.map((citation, i) => ({ of: keyOf(citation), ...result?.findings[i] })),
  };
}
