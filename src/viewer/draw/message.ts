import type { Event } from "../../minutes/events.ts";
import { type Html, html } from "./html.ts";
import type { Speakers } from "./speakers.ts";

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

/** A link to its entry, kept out of the tab order, which it would lengthen by a stop for each. */
export function stamp({ n, at }: Event): Html {
  const time = Number.isNaN(Date.parse(at)) ? "" : html` · <time datetime="${at}">${clock.format(new Date(at))}</time>`;
  return html`<a class="stamp" tabindex="-1" href="#entry-${n}">#${n}${time}</a>`;
}

interface Message {
  kind: string;
  from: string;
  /** Missing while the turn is running. */
  entry?: Event;
  /** What stands beside the name. */
  aside?: Html;
  body: Html;
}

export const message = (speakers: Speakers, { kind, from, entry, aside, body }: Message): Html =>
  html`<article class="message ${kind}" data-seat="${speakers.colour(from)}"${entry && html` id="entry-${entry.n}"`}>
${speakers.badge(from)}<header><h3><bdi>${from}</bdi></h3> ${aside} ${entry && stamp(entry)}</header>
<div class="body">${body}</div></article>`;
