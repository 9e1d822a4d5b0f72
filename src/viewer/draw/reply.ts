import { count } from "../../base/text.ts";
import type { EventOf } from "../../minutes/events.ts";
import { bullets, code } from "../../minutes/words.ts";
import { drawFindings, drawReview } from "./evidence.ts";
import { type Html, html, icon } from "./html.ts";
import { message } from "./message.ts";
import type { Speakers } from "./speakers.ts";

type Reply = EventOf<"reply">;
type ActionLine = NonNullable<Reply["recorded"]>["actions"][number];

/** `outdated` has the ids of its actions that were later reworded or withdrawn. */
export function drawReply(speakers: Speakers, entry: Reply, outdated: string[]): Html {
  const { from, recorded, cut } = entry;
  if (!recorded) return message(speakers, { kind: "reply", from, entry, body: speakers.prose(entry.text) });
  const { prose, findings, actions, reviews, unreadable, quiet } = recorded;
  const remarks = [
    cut && "This reply was cut short.",
    unreadable > 0 && `${count(unreadable, "line")} could not be read into the minutes.`,
  ].flatMap((remark) => remark || []);
  const lines = actions.map((action) => drawAction(speakers, action, outdated.includes(action.id)));

  const body = html`${[
    prose.trim() && speakers.prose(prose),
    drawFindings(speakers, findings),
    reviews.map((review) => drawReview(speakers, review, html`<bdi class="id">${review.id}</bdi>`)),
    lines.length > 0 && html`<ul class="actions">${lines}</ul>`,
    remarks.map((remark) => html`<p class="remark">${icon("alert")}${remark}</p>`),
  ]}`;
  const aside = quiet ? html`<span class="flag">${icon("check")}happy for now</span>` : undefined;
  return message(speakers, { kind: "reply", from, entry, aside, body });
}

function drawAction(speakers: Speakers, { id, text, notes, unclear }: ActionLine, isOutdated: boolean): Html {
  const words = text ? speakers.prose(text) : "Withdrawn.";
  const folded =
    notes.length > 0 &&
    html`<details class="notes"><summary>${count(notes.length, "note")}</summary>${drawNotes(speakers, notes)}</details>`;
  return html`<li><bdi class="id">${id}</bdi> <div>${isOutdated ? html`<s>${words}</s> <small>changed later</small>` : words}${[
    unclear && UNCLEAR,
    folded,
  ]}</div></li>`;
}

/** A code span, which is left as it is, or a word that may be a file with a line number. */
const SPAN_OR_PLACE = /`[^`]*`|([\w@./-]+)(:\d+(?:-\d+)?)?/g;

/** Notes are full of files. Set as code, those are easy to scan, and `__init__.py` stays whole. */
export function drawNotes(speakers: Speakers, notes: string[]): Html {
  const asCode = (found: string, path = "", line = "") => {
    const isFile = /\.[a-z]{1,8}$/i.test(path) && (line || path.includes("/")) && !path.startsWith("/");
    return isFile ? code(found) : found;
  };
  return speakers.prose(bullets(notes.map((note) => note.replace(SPAN_OR_PLACE, asCode))));
}

export const UNCLEAR = html`<span class="remark">${icon("alert")}Unclear: this may not be work at all, so ask before acting on it.</span>`;
