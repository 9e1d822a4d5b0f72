// Marks come from the fold and the bookkeeping. Nothing that a reply can write is drawn the way they are.
import { count } from "../../base/text.ts";
import { codeLines } from "../../meeting/index.ts";
import type { Event, EventOf } from "../../minutes/events.ts";
import { keyOf, placeOf } from "../../minutes/parse/citation.ts";
import { type ActionLine, type Lines, readLines } from "../../minutes/parse/format-1/lines.ts";
import { endsQuiet, QUIET_PHRASE } from "../../minutes/parse/format-1/quiet.ts";
import type { Evidence } from "../../minutes/view.ts";
import { describePlace } from "../../minutes/words.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { message } from "./message.ts";

/** Whether an action is still as it was worded here. */
export type Stands = (id: string, text: string) => boolean;

export function drawReply(cast: Cast, entry: EventOf<"reply">, evidence: Evidence[], stands: Stands): Html {
  const lines = readLines(entry.text, entry.from, cast.seats);
  const quiet = !entry.cut && endsQuiet(entry.text);
  const { prose, actions } = liftLines(cast, entry, lines, quiet);
  const remarks = [
    entry.cut && "This reply was cut short.",
    lines.unreadable.length > 0 && `${count(lines.unreadable.length, "line")} could not be read into the minutes.`,
  ].flatMap((remark) => remark || []);

  const body = html`${prose.trim() && cast.prose(prose)}${
    evidence.length > 0 && html`<div class="marks">${evidence.map((item) => drawMark(cast, item))}</div>`
  }${
    actions.length > 0 &&
    html`<ul class="actions">${actions.map((action) => drawAction(cast, entry.from, action, stands))}</ul>`
  }${remarks.map((remark) => html`<p class="remark">${icon("alert")}${remark}</p>`)}`;
  const aside = quiet ? html`<span class="flag">${icon("check")}happy for now</span>` : undefined;
  return message(cast, { kind: "reply", from: entry.from, entry, aside, body });
}

/** Takes out the lines that are shown whole as a mark, an action or the flag. A line that says more stays. */
function liftLines(cast: Cast, { text, from }: Event, all: Lines, quiet: boolean) {
  const cited = new Set(all.citations.map(keyOf));
  const taken = new Set(all.actions.map((action) => JSON.stringify(action)));
  const code = codeLines(text);
  const actions: ActionLine[] = [];
  const lines = text.trimEnd().split(/\r\n?|\n/);
  if (quiet) lines.push((lines.pop() ?? "").replace(QUIET_PHRASE, ""));

  const kept = lines.filter((line, i) => {
    if (code.has(i) || !/^\W*(?:Evidence|Action \d+)\W*:/i.test(line)) return true;
    const own = readLines(line, from, cast.seats);
    const [action] = own.actions;
    if (action && taken.has(JSON.stringify(action)) && (action.text || /:\W*\w+\W*$/.test(line))) {
      actions.push(action);
      return false;
    }
    const [citation] = own.citations;
    if (!citation || !cited.has(keyOf(citation))) return true;
    const rest = line.replace(citation.path, "").replace(citation.quote, "");
    return /\p{L}/u.test(rest.replace(/evidence/i, ""));
  });
  return { prose: kept.join("\n"), actions };
}

function drawMark(cast: Cast, item: Evidence): Html {
  const { verdict, commit, byGuest, quote } = item;
  const found = verdict?.path !== undefined;
  const [kind, sign, word] = found
    ? ["found", "check", "Found"]
    : verdict
      ? ["missing", "cross", "Not found"]
      : ["unchecked", "alert", "Not checked"];
  const place = placeOf(verdict?.path ? { path: verdict.path, line: verdict.line } : item);
  const how = `${commit ? ` at commit ${commit}` : ""}${byGuest ? ", as checked by the guest" : ""}`;
  const finding = found
    ? html`These words are in ${cast.line(describePlace(item))}${how}.`
    : verdict
      ? `These words were not found there${how}.`
      : "No check is on record for these words. They may have been edited since.";
  return html`<details class="mark ${kind}"><summary>${icon(sign)}<span class="${found ? "unseen" : "verdict"}">${word}</span>
<bdi>${place}</bdi>${verdict?.unmerged && html` <span class="verdict">not merged</span>`}</summary>
<pre>${quote}</pre><p>${finding}</p></details>`;
}

function drawAction(cast: Cast, seat: string, { number, text }: ActionLine, stands: Stands): Html {
  const id = `${seat} ${number}`;
  const words = !text
    ? "Withdrawn."
    : stands(id, text)
      ? cast.line(text)
      : html`<s>${cast.line(text)}</s> <small>changed later</small>`;
  return html`<li><bdi class="id">${id}</bdi> <span>${words}</span></li>`;
}
