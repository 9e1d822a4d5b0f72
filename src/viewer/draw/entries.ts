import { count } from "../../base/text.ts";
import { DISCUSS, type Entry, FACILITATOR, SUMMARY, YOU } from "../../log/entry.ts";
import { describeNeeds } from "../../meeting/guardrail.ts";
import { isSigned } from "../../meeting/signature.ts";
import { actionsOf, type Evidence, type Minutes } from "../../minutes/fold.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { message, stamp } from "./message.ts";
import { drawReply, type Stands } from "./reply.ts";
import { drawSummary } from "./summary.ts";

/** An edit to the log makes new entries, so what was drawn for one holds until its actions change. */
const drawn = new WeakMap<Entry, { markup: string; actions: [id: string, text: string, stood: boolean][] }>();

/** Draws any entry of the meeting, as the minutes now stand. */
export function entryDrawer(cast: Cast, minutes: Minutes): (entry: Entry) => string {
  const evidence = new Map<number, Evidence[]>();
  for (const item of minutes.evidence) evidence.get(item.n)?.push(item) ?? evidence.set(item.n, [item]);
  const wording = new Map(actionsOf(minutes).map(({ id, text }) => [id, text]));
  const stands: Stands = (id, text) => wording.get(id) === text;

  return (entry) => {
    if (entry.from === SUMMARY) return drawSummary(cast, entry, minutes).markup;
    const known = drawn.get(entry);
    if (known?.actions.every(([id, text, stood]) => stands(id, text) === stood)) return known.markup;
    const actions: [string, string, boolean][] = [];
    const { markup } = drawSpoken(cast, entry, evidence.get(entry.n) ?? [], (id, text) => {
      actions.push([id, text, stands(id, text)]);
      return stands(id, text);
    });
    drawn.set(entry, { markup, actions });
    return markup;
  };
}

function drawSpoken(cast: Cast, entry: Entry, evidence: Evidence[], stands: Stands): Html {
  const { from, text } = entry;
  if (from === FACILITATOR) return drawAsk(cast, entry);
  if (from === DISCUSS) return drawNote(cast, entry);
  if (cast.seats.includes(from)) return drawReply(cast, entry, evidence, stands);
  return message(cast, { kind: from === YOU ? "person" : "reply", from, entry, body: cast.prose(text) });
}

function drawAsk(cast: Cast, entry: Entry): Html {
  const { to = [], used = 0, reopens, text } = entry;
  const turns = to.filter((name) => name !== YOU).length;
  const rounds = turns > 1 ? `rounds ${used - turns + 1}–${used}` : `round ${used}`;
  const aside = html`<span class="to">to ${to.map((name) => html`${cast.mention(name)} `)}${turns > 0 && `· ${rounds}`}</span>`;
  const body = html`${reopens && html`<p class="reopens">Reopened on: <bdi>${reopens}</bdi></p>`}${cast.prose(text)}`;
  return message(cast, { kind: to.includes(YOU) ? "ask question" : "ask", from: FACILITATOR, entry, aside, body });
}

function drawNote(cast: Cast, entry: Entry): Html {
  const [sign, text] = readNote(cast, entry);
  return html`<p class="note ${sign}" id="entry-${entry.n}">${icon(sign)}<span>${text}</span> ${stamp(entry)}</p>`;
}

function readNote({ header }: Cast, entry: Entry): [sign: string, text: string] {
  const { pause, grant, declined, stop, text } = entry;
  if (pause) return ["pause", `Paused for approval of ${describeNeeds(pause)}.`];
  if (grant && !isSigned(header, entry)) return ["alert", "An approval that was not given here, and does not count."];
  if (grant) return ["check", `Approved: up to ${count(grant.rounds, "round")} in all.`];
  return [declined || stop ? "stop" : "alert", text];
}
