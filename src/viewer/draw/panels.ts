// What stands around the chat: the heading, the seats, the meter and the list of meetings.
import { basename } from "node:path";
import { count, oneLine } from "../../base/text.ts";
import type { Glance, Meeting } from "../../meeting/index.ts";
import type { View } from "../../minutes/view.ts";
import { describeUsage } from "../../minutes/words.ts";
import type { Cast } from "./cast.ts";
import { type Html, html, icon } from "./html.ts";

const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const dayOf = (time: number): string => (Number.isNaN(time) ? "" : calendar.format(time));

/** Past this many rounds the meter shows only the latest. */
const MOST_PIPS = 36;

export const isWaiting = (view: View): boolean => Boolean(view.question ?? view.openPause);

export function drawHeading({ view }: Meeting): Html {
  const { summary, topic } = view;
  const status = summary
    ? html`<a class="pill ${summary.agreed ? "good" : "warn"}" href="#entry-${summary.n}">${summary.outcome}</a>`
    : isWaiting(view)
      ? html`<span class="pill warn">Waiting for you</span>`
      : html`<span class="pill">Open</span>`;
  const facts = [dayOf(Date.parse(view.events[0]?.at ?? "")), count(view.events.length, "entry", "entries")];
  return html`<h1 dir="auto" title="${oneLine(topic, 2000)}">${topic}</h1><p>${status} ${facts.filter(Boolean).join(" · ")}</p>`;
}

export const drawSeats = (cast: Cast, { attendees }: View): Html[] =>
  attendees.map((seat) => {
    const { state } = seat;
    return html`<div class="seat" data-seat="${cast.colour(seat.name)}" data-state="${state}">${cast.badge(seat.name)}
<bdi class="name" title="${seat.name}">${seat.name}</bdi> <span class="state">${state === "quiet" && icon("check")}${state}</span></div>`;
  });

export function drawMeter(cast: Cast, { view }: Meeting): Html {
  const { used, granted, usage, summary } = view;
  const speakers = view.events.flatMap((event) =>
    event.kind === "ask" ? event.to.filter((name) => cast.seats.includes(name)) : [],
  );
  const left = Math.min(view.roundsLeft, MOST_PIPS / 2);
  const pips = [
    ...speakers.slice(left - MOST_PIPS).map((name) => html`<i data-seat="${cast.colour(name)}" title="${name}"></i>`),
    ...Array.from({ length: left }, () => html`<i></i>`),
  ];
  const allQuiet = !summary && !view.whyNotQuiet.length;
  return html`<p class="rounds"><b>${used}</b> of ${count(Math.max(used, granted), "round")}
${allQuiet && html`<span class="flag">${icon("check")}all quiet</span>`}</p>
<div class="pips" aria-hidden="true">${pips}</div><p class="spent">${describeUsage(usage)}</p>`;
}

export function drawMeetingLink({ path, topic, changedAt, outcome, problem }: Glance, current: boolean): Html {
  const name = basename(path);
  return html`<a class="meeting" href="?log=${encodeURIComponent(name.toWellFormed())}"${current && html` aria-current="page"`}>
<bdi>${oneLine(topic) || name}</bdi> <small>${problem ? "Cannot be read" : `${dayOf(changedAt)} · ${outcome ?? "Open"}`}</small></a>`;
}
