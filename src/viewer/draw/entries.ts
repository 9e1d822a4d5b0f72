import { count } from "../../base/text.ts";
import { describeNeeds } from "../../meeting/index.ts";
import { type Event, type EventOf, FACILITATOR, YOU } from "../../minutes/events.ts";
import type { Evidence, View } from "../../minutes/view.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";
import { message, stamp } from "./message.ts";
import { drawReply, type Stands } from "./reply.ts";
import { drawSummary } from "./summary.ts";

/** An edit to the log makes new entries, so what was drawn for one holds until its actions change. */
const drawn = new WeakMap<Event, { markup: string; actions: [id: string, text: string, stood: boolean][] }>();

/** Draws any entry of the meeting, as the minutes now stand. */
export function entryDrawer(cast: Cast, view: View): (entry: Event) => string {
  const evidence = new Map<number, Evidence[]>();
  for (const item of view.evidence) evidence.get(item.n)?.push(item) ?? evidence.set(item.n, [item]);
  const wording = new Map(view.actions.map(({ id, text }) => [id, text]));
  const stands: Stands = (id, text) => wording.get(id) === text;

  return (entry) => {
    if (entry.kind === "summary") return drawSummary(cast, entry, view).markup;
    const known = drawn.get(entry);
    if (known?.actions.every(([id, text, stood]) => stands(id, text) === stood)) return known.markup;
    const actions: [string, string, boolean][] = [];
    const { markup } = drawOther(cast, entry, view, evidence.get(entry.n) ?? [], (id, text) => {
      actions.push([id, text, stands(id, text)]);
      return stands(id, text);
    });
    drawn.set(entry, { markup, actions });
    return markup;
  };
}

function drawOther(cast: Cast, entry: Event, view: View, evidence: Evidence[], stands: Stands): Html {
  const { kind, from, text } = entry;
  if (kind === "ask") return drawAsk(cast, entry);
  if (kind === "reply" && cast.seats.includes(from)) return drawReply(cast, entry, evidence, stands);
  if (kind === "reply" || kind === "person") return message(cast, { kind, from, entry, body: cast.prose(text) });
  const [sign, words] = readNote(entry, view);
  return html`<p class="note ${sign}" id="entry-${entry.n}">${icon(sign)}<span>${words}</span> ${stamp(entry)}</p>`;
}

function drawAsk(cast: Cast, entry: EventOf<"ask">): Html {
  const { to, used = 0, reopens, text } = entry;
  const turns = to.filter((name) => name !== YOU).length;
  const rounds = turns > 1 ? `rounds ${used - turns + 1}–${used}` : `round ${used}`;
  const aside = html`<span class="to">to ${to.map((name) => html`${cast.mention(name)} `)}${turns > 0 && `· ${rounds}`}</span>`;
  const body = html`${reopens && html`<p class="reopens">Reopened on: <bdi>${reopens}</bdi></p>`}${cast.prose(text)}`;
  return message(cast, { kind: to.includes(YOU) ? "ask question" : "ask", from: FACILITATOR, entry, aside, body });
}

function readNote(entry: Event, { foreignGrants }: View): [sign: string, text: string] {
  if (entry.kind === "pause") return ["pause", `Paused for approval of ${describeNeeds(entry.pause)}.`];
  if (foreignGrants.has(entry)) return ["alert", "An approval that was not given here, and does not count."];
  if (entry.kind === "grant") return ["check", `Approved: up to ${count(entry.grant.rounds, "round")} in all.`];
  return [entry.kind === "declined" || entry.kind === "stop" ? "stop" : "alert", entry.text];
}
