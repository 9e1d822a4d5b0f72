import type { Event } from "../../minutes/events.ts";
import type { Cast } from "./cast.ts";
import { type Html, html } from "./html.ts";

const clock = new Intl.DateTimeFormat("en-GB", { timeStyle: "short" });

export function stamp({ n, at }: Event): Html {
  const time = Number.isNaN(Date.parse(at)) ? "" : html` · <time datetime="${at}">${clock.format(new Date(at))}</time>`;
  return html`<a class="stamp" href="#entry-${n}">#${n}${time}</a>`;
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

export const message = (cast: Cast, { kind, from, entry, aside, body }: Message): Html =>
  html`<article class="message ${kind}" data-seat="${cast.colour(from)}"${entry && html` id="entry-${entry.n}"`}>
${cast.badge(from)}<header><h3><bdi>${from}</bdi></h3> ${aside} ${entry && stamp(entry)}</header>
<div class="body">${body}</div></article>`;
