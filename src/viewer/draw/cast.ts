import { FACILITATOR, type Seat, YOU } from "../../minutes/events.ts";
import { escapeHtml, Html, html, icon } from "./html.ts";
import { inertMarkdown } from "./markdown.ts";

export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** One meeting's speakers as the page shows them: their colours, their badges, and the text that mentions them. */
export class Cast {
  readonly seats: string[];
  readonly #censor: (text: string) => string;
  readonly #mention: RegExp;
  readonly #markdown = inertMarkdown((text) => this.#highlight(text));

  constructor(seats: Seat[], censor = (text: string) => text) {
    this.seats = seats.map(({ name }) => name);
    this.#censor = censor;
    // Longest first, since one seat's name may begin with another's.
    const names = [...this.seats, YOU, FACILITATOR].filter(Boolean).sort((a, b) => b.length - a.length);
    this.#mention = new RegExp(`(?<![\\p{L}\\p{N}])@(${names.map(literal).join("|")})(?![\\p{L}\\p{N}])`, "giu");
  }

  /** The value of `data-seat`, by which the style sheet picks a colour. */
  colour(name: string): string {
    const lower = name.toLowerCase();
    const index = this.seats.findIndex((seat) => seat.toLowerCase() === lower);
    return index >= 0 ? String(index) : lower === YOU.toLowerCase() ? "you" : "none";
  }

  badge(name: string): Html {
    const words = name.match(/[\p{L}\p{N}]+/gu) ?? ["?"];
    const letters = words.length > 1 ? words.map((word) => [...word][0]) : [...(words[0] ?? "")];
    const initials = `${letters[0]}${(words.length > 1 ? letters.at(-1) : letters[1]) ?? ""}`.toUpperCase();
    const face = name === FACILITATOR ? icon("chair") : name === YOU ? icon("person") : initials;
    return html`<span class="badge" data-seat="${this.colour(name)}" aria-hidden="true">${face}</span>`;
  }

  mention(name: string, text = name): Html {
    return html`<bdi class="mention" data-seat="${this.colour(name)}">${text}</bdi>`;
  }

  prose(text: string): Html {
    return html`<div class="prose" dir="auto">${new Html(this.#markdown.block(this.#censor(text)))}</div>`;
  }

  line(text: string): Html {
    return new Html(this.#markdown.inline(this.#censor(text)));
  }

  #highlight(text: string): string {
    if (!text.includes("@")) return escapeHtml(text);
    const parts = text.split(this.#mention);
    return parts.map((part, i) => (i % 2 ? this.mention(part, `@${part}`).markup : escapeHtml(part))).join("");
  }
}
