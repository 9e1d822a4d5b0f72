// What stands around the chat: the heading, the seats, the meter and the list of meetings.
import { basename } from "node:path";
import { count, oneLine } from "../../base/text.ts";
import type { Glance } from "../../meeting/index.ts";
import type { View } from "../../minutes/view.ts";
import { describeDollars, describeUsage } from "../../minutes/words.ts";
import { describeProgress } from "./board.ts";
import { type Html, html, icon } from "./html.ts";
import type { Speakers } from "./speakers.ts";

/** The question that the meeting was called on. */
export const firstQuestion = ({ decisions, topic }: View): string => decisions[0]?.question ?? topic;

const calendar = new Intl.DateTimeFormat("en-GB", { dateStyle: "medium" });
const dayOf = (time: number): string => (Number.isNaN(time) ? "" : calendar.format(time));

/** Past this many rounds the meter shows only the latest. */
const MOST_PIPS = 36;
/** A question of more characters than this is set smaller. */
const LONG_QUESTION = 120;

export const isWaiting = (view: View): boolean => Boolean(view.question ?? view.openPause) || view.held;

function statusOf(view: View): [tone: string, words: string] {
  if (view.summary) return [view.summary.agreed ? "good" : "warn", view.summary.outcome];
  return isWaiting(view) ? ["warn", "Waiting for you"] : ["", "Open"];
}

/** In the bar that stays in sight. The question is there in brief, for when its heading has scrolled away. */
export function drawStatus(view: View): Html {
  const [tone, words] = statusOf(view);
  return html`<bdi class="topic" aria-hidden="true">${oneLine(view.summary ? firstQuestion(view) : view.topic)}</bdi><span class="pill ${tone}">${words}</span>`;
}

export function drawHeading(view: View): Html {
  const { events, seats } = view;
  const topic = firstQuestion(view);
  const facts = [
    dayOf(Date.parse(events[0]?.at ?? "")),
    count(seats.length, "seat"),
    count(events.length, "entry", "entries"),
  ];
  return html`<p>${facts.filter(Boolean).join(" · ")}</p><h1 dir="auto" class="${topic.length > LONG_QUESTION && "long"}">${topic}</h1>`;
}

export const drawSeats = (speakers: Speakers, { attendees, actions, summary, decisions }: View): Html[] =>
  attendees.map(({ name, state }) => {
    const own = actions.filter(({ seat }) => seat === name);
    // After the meeting, how far a project has got says more than that it had no more to say.
    const showsProgress = summary && state === "quiet" && own.length > 0;
    const words = showsProgress ? describeProgress(own) : html`${state === "quiet" && icon("check")}${state}`;
    const link = decisions.length > 0 && own.length > 0 && html` href="#only-${speakers.colour(name)}"`;
    return html`<a class="seat"${link} data-seat="${speakers.colour(name)}" data-state="${!showsProgress && state}">${speakers.badge(name)}
<bdi class="name" title="${name}">${name}</bdi> <span class="state">${words}</span></a>`;
  });

/** A meeting that was held on another machine is shown with what was granted there. */
function grantedInAll({ granted, used, dollars, summary, foreignGrants }: View) {
  const total = { rounds: granted, dollars: dollars.granted };
  if (!summary && used <= granted && dollars.spent <= dollars.granted) return total;
  for (const event of foreignGrants) {
    if (event.kind !== "grant") continue;
    total.rounds = Math.max(total.rounds, event.grant.rounds);
    total.dollars = Math.max(total.dollars, event.grant.dollars ?? 0);
  }
  return total;
}

export function drawMeter(speakers: Speakers, view: View): Html {
  const { used, usage, summary } = view;
  const { rounds: granted, dollars } = grantedInAll(view);
  const asked = view.events.flatMap((event) =>
    event.kind === "ask" || event.kind === "review" ? event.to.filter((name) => speakers.seats.includes(name)) : [],
  );
  const left = Math.min(Math.max(0, granted - used), MOST_PIPS / 2);
  const pips = [
    ...asked.slice(left - MOST_PIPS).map((name) => html`<i data-seat="${speakers.colour(name)}" title="${name}"></i>`),
    ...Array.from({ length: left }, () => html`<i></i>`),
  ];
  const allQuiet = !summary && !view.whyNotQuiet.length;
  return html`<p class="rounds"><b>${used}</b> of ${count(Math.max(used, granted), "round")}
${allQuiet && html`<span class="flag">${icon("check")}all quiet</span>`}</p>
<div class="pips" aria-hidden="true">${pips}</div>
<p class="dollars">${describeDollars({ ...view.dollars, granted: dollars })}</p>
<meter value="${view.dollars.spent}" max="${dollars}" aria-hidden="true"></meter>
<p class="spent">${describeUsage(usage && { ...usage, cost: undefined })}</p>
${!summary && view.foreignGrants.size > 0 && html`<p class="spent">Approvals that were given elsewhere allow no spending here.</p>`}`;
}

export function drawMeetingLink({ path, topic, heldAt, outcome, problem }: Glance, name: string, shown: string): Html {
  const link =
    name === shown ? html`aria-current="page"` : html`href="?log=${encodeURIComponent(name.toWellFormed())}"`;
  const facts = problem ? "Cannot be read" : `${dayOf(heldAt)} · ${outcome ?? "Open"}`;
  return html`<a class="meeting" ${link}><bdi>${oneLine(topic) || basename(path)}</bdi> <small>${facts}</small></a>`;
}
