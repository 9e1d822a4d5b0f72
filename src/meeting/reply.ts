import { limits } from "../base/limits.ts";
import { firstBytes, oneLine } from "../base/text.ts";
import type { Draft, Entry, Seat } from "../log/entry.ts";
import type { Minutes } from "../minutes/fold.ts";
import { noteOn } from "../minutes/note.ts";
import { type Citation, keyOf } from "../minutes/parse/citation.ts";
import { readLines } from "../minutes/parse/lines.ts";
import type { Reply } from "../stand-ins/stand-in.ts";
import { checkCitations } from "../workspace/citations.ts";

/** A reply as it goes into the log: within the limit, its evidence checked, and code's note under it. */
export async function replyEntry(seat: Seat, ask: Entry, reply: Reply, minutes: Minutes): Promise<Draft> {
  const whole = reply.text.replace(/^\s*\n/, "").trimEnd();
  const text = firstBytes(whole, limits.textBytes);
  const cut = text.length < whole.length ? "it was over the limit of 64 KB" : reply.cut;
  const lines = readLines(text, seat.name, [...minutes.seats.keys()]);
  const checked = seat.peer ? { ...reply.checked, byGuest: true as const } : await check(seat, lines.citations);
  const draft: Draft = {
    from: seat.name,
    text,
    replyTo: ask.n,
    usage: reply.usage,
    ...(lines.citations.length && checked),
  };

  const actions = minutes.seats.get(seat.name)?.actions;
  const notes = noteOn(draft, lines, actions);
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
