import { count, dollars } from "../../base/text.ts";
import { describeNeeds } from "../../meeting/index.ts";
import { type Event, type EventOf, FACILITATOR, YOU } from "../../minutes/events.ts";
import type { View } from "../../minutes/view.ts";
import { type Html, html, icon } from "./html.ts";
import { message, stamp } from "./message.ts";
import { drawReply } from "./reply.ts";
import type { Speakers } from "./speakers.ts";
import { drawSummary } from "./summary.ts";

/** An edit to the log makes new events, so what was drawn for one holds until a seat joins or its actions change. */
const drawn = new WeakMap<Event, { markup: string; speakers: Speakers; outdated: string }>();

/** Draws any entry of the meeting, as the minutes now stand. */
export function entryDrawer(speakers: Speakers, view: View): (entry: Event) => string {
  const wordedAt = new Map(view.actions.map(({ id, since }) => [id, since]));
  return (entry) => {
    const actions = (entry.kind === "reply" && entry.recorded?.actions) || [];
    const outdated = actions
      .filter(({ id, text }) => text && (wordedAt.get(id) ?? Infinity) > entry.n)
      .map(({ id }) => id);
    const known = drawn.get(entry);
    if (known?.speakers === speakers && known.outdated === outdated.join()) return known.markup;
    const { markup } = entry.kind === "reply" ? drawReply(speakers, entry, outdated) : drawEntry(speakers, entry, view);
    drawn.set(entry, { markup, speakers, outdated: outdated.join() });
    return markup;
  };
}

function drawEntry(speakers: Speakers, entry: Event, view: View): Html {
  switch (entry.kind) {
    case "ask":
      return drawAsk(speakers, entry);
    case "person":
      return drawPerson(speakers, entry);
    case "summary":
      return drawSummary(speakers, entry);
    case "document":
      return drawSharedDocument(speakers, entry);
    case "failure":
      return drawFailure(speakers, entry);
    case "grant":
      return drawGrant(entry, view);
    case "pause":
      return note(entry, "pause", `Paused for approval of ${describeNeeds(entry.pause)}.`);
    case "joined":
      return note(
        entry,
        "person",
        html`${entry.joins.map(({ name }) => html`${speakers.mention(name)} `)}joined the meeting.`,
      );
    case "review":
      return note(
        entry,
        "chair",
        html`A review of what was built, by ${entry.to.map((name) => html`${speakers.mention(name)} `)}`,
      );
    case "mark":
      return note(entry, "check", `${entry.text} ${entry.ref ?? ""}`.trim());
    case "declined":
    case "stop":
      return note(entry, "stop", entry.text);
    case "torn":
      return note(entry, "cross", "An entry was cut off here as it was being written, and is left out.");
    default:
      return note(entry, "chair", entry.text);
  }
}

const note = (entry: Event, shape: string, words: Html | string): Html =>
  html`<p class="note ${shape}" id="entry-${entry.n}">${icon(shape)}<span>${words}</span> ${stamp(entry)}</p>`;

function drawAsk(speakers: Speakers, entry: EventOf<"ask">): Html {
  const { to, used = 0, reopens, text } = entry;
  const turns = to.filter((name) => name !== YOU).length;
  const rounds = turns > 1 ? `rounds ${used - turns + 1}–${used}` : `round ${used}`;
  const isToAll = turns > 2 && turns === to.length && turns === speakers.seats.length;
  const whom = isToAll ? "all " : to.map((name) => html`${speakers.mention(name)} `);
  const aside = html`<span class="to">to ${whom}${turns > 0 && `· ${rounds}`}</span>`;
  const body = html`${reopens && html`<p class="reopens">Follow-up: <bdi>${reopens}</bdi></p>`}${speakers.prose(text)}`;
  return message(speakers, { kind: to.includes(YOU) ? "ask question" : "ask", from: FACILITATOR, entry, aside, body });
}

function drawPerson(speakers: Speakers, entry: EventOf<"person">): Html {
  const aside = entry.remark && html`<span>a remark, not the answer</span>`;
  return message(speakers, { kind: "person", from: YOU, entry, aside, body: speakers.verbatim(entry.text) });
}

function drawSharedDocument(speakers: Speakers, entry: EventOf<"document">): Html {
  const { name, text, n } = entry;
  const body = /\.(?:md|markdown)$/i.test(name)
    ? speakers.prose(text)
    : html`<div class="prose"><pre dir="ltr">${text}</pre></div>`;
  return html`<details class="document" id="entry-${n}"><summary><bdi>${name}</bdi>
<small>shared with every seat</small> ${stamp(entry)}</summary>${body}</details>`;
}

function drawFailure(speakers: Speakers, entry: EventOf<"failure">): Html {
  const { failed: from, stopped, partial, text } = entry;
  if (!partial)
    return stopped ? note(entry, "stop", html`${speakers.mention(from)} was stopped.`) : note(entry, "alert", text);
  const aside = html`<span>${stopped ? "stopped" : text} · not in the minutes</span>`;
  return message(speakers, { kind: "reply unfinished", from, entry, aside, body: speakers.prose(partial) });
}

function drawGrant(entry: EventOf<"grant">, { foreignGrants }: View): Html {
  const { rounds, dollars: money } = entry.grant;
  const total = `up to ${count(rounds, "round")}${money === undefined ? "" : ` and ${dollars(money)}`} in all`;
  return foreignGrants.has(entry)
    ? note(entry, "person", `Approved elsewhere: ${total}.`)
    : note(entry, "check", `Approved: ${total}.`);
}
