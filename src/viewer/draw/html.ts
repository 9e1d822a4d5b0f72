import { printable } from "../../base/text.ts";

/** Markup that code wrote. Any other value in a template is text. */
export class Html {
  readonly markup: string;

  constructor(markup: string) {
    this.markup = markup;
  }
}

type Slot = Html | string | number | false | undefined | Slot[];

export const escapeHtml = (text: string): string =>
  printable(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);

function fill(slot: Slot): string {
  if (slot instanceof Html) return slot.markup;
  if (Array.isArray(slot)) return slot.map(fill).join("");
  return slot === false || slot === undefined ? "" : escapeHtml(String(slot));
}

export const html = (parts: TemplateStringsArray, ...slots: Slot[]): Html =>
  new Html(parts.map((part, i) => part + fill(slots[i])).join(""));

/** Drawn by the style sheet. */
export const icon = (name: string): Html => html`<i class="icon ${name}" aria-hidden="true"></i>`;
