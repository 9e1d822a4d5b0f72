import { FACILITATOR, type Seat, YOU } from "../../minutes/events.ts";
import { escapeHtml, Html, html, icon } from "./html.ts";
import { inertMarkdown } from "./markdown.ts";

const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");

/** A character that would be part of the same word. Chinese and Japanese put no space around a mention. */
const WORD = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{N}]`;

const ICONS = new Map([
  [FACILITATOR, "chair"],
  [YOU, "person"],
]);

/** One meeting's speakers as the page shows them: their colours, their badges, and the text that mentions them. */
export class Speakers {
  readonly seats: string[];
  readonly markdown = inertMarkdown((text) => this.#highlight(text));
  readonly #censor: (text: string) => string;
  readonly #mention: RegExp;
  readonly #initials = new Map<string, string>();

  constructor(seats: Seat[], censor = (text: string) => text) {
    this.seats = seats.map(({ name }) => name);
    this.#censor = censor;
    // Longest first, since one seat's name may begin with another's.
    const names = [...this.seats, YOU, FACILITATOR].filter(Boolean).sort((a, b) => b.length - a.length);
    // A name that runs on, as in @ui-kit or @ui/forms, is something else.
    const runsOn = `[-_./]?${WORD}`;
    this.#mention = new RegExp(`(?<!${WORD})@(${names.map(literal).join("|")})(?!${runsOn})`, "giu");
    for (const name of this.seats) this.#initials.set(name, initialsOf(name, [...this.#initials.values()]));
  }

  /** The value of `data-seat`, by which the style sheet picks a colour. */
  colour(name: string): string {
    const lower = name.toLowerCase();
    const index = this.seats.findIndex((seat) => seat.toLowerCase() === lower);
    if (index >= 0) return String(index);
    return lower === YOU.toLowerCase() ? "you" : "none";
  }

  badge(name: string): Html {
    const shape = ICONS.get(name);
    const face = shape ? icon(shape) : (this.#initials.get(name) ?? initialsOf(name, []));
    return html`<span class="badge" data-seat="${this.colour(name)}" aria-hidden="true">${face}</span>`;
  }

  mention(name: string, text = name): Html {
    return html`<bdi class="mention" data-seat="${this.colour(name)}">${text}</bdi>`;
  }

  prose(text: string): Html {
    return html`<div class="prose">${new Html(this.markdown.block(this.#censor(text)))}</div>`;
  }

  line(text: string): Html {
    return new Html(this.markdown.inline(this.#censor(text)));
  }

  /** Every character as it was typed. People write `__init__.py` and `*.ts`, and do not mean markdown. */
  verbatim(text: string): Html {
    return html`<div class="prose verbatim">${new Html(this.#highlight(this.#censor(text)))}</div>`;
  }

  #highlight(text: string): string {
    if (!text.includes("@")) return escapeHtml(text);
    const parts = text.split(this.#mention);
    return parts.map((part, i) => (i % 2 ? this.mention(part, `@${part}`).markup : escapeHtml(part))).join("");
  }
}

/** A name's first letter, and the first letter of its last word that makes a pair which is not yet taken. */
function initialsOf(name: string, taken: string[]): string {
  const words = (name.toUpperCase().match(/[\p{L}\p{N}]+/gu) ?? ["?"]).map((word) => [...word]);
  const [first = "", ...restOfFirst] = words[0] ?? [];
  const seconds = words.length > 1 ? (words.at(-1) ?? []) : restOfFirst;
  const pairs = seconds.length ? seconds.map((second) => first + second) : [first];
  return pairs.find((pair) => !taken.includes(pair)) ?? `${first}${taken.length + 1}`;
}
