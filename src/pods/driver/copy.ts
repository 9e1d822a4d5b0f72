import { oneLine } from "../../base/text.ts";
import type { Event, Seat } from "../../minutes/events.ts";
import { sharedText } from "../../minutes/transcript.ts";
import type { Role } from "../../stand-ins/stand-in.ts";
import { bundle } from "../client/bundle.ts";
import { dateAfter, type Letter, type Part } from "../client/message.ts";
import { peerNamed } from "../client/peers.ts";

/** One guest's copy of the meeting: the entries that it has been sent, numbered and dated in order. */
export class Copy {
  /** The last ask whose answer is in the log. */
  answered = 0;
  readonly #role: Role;
  readonly #parts: Part[] = [];
  readonly #seats: Seat[];
  #topic: string;

  constructor(role: Role) {
    this.#role = role;
    this.#seats = [...role.meeting.seats];
    this.#topic = role.meeting.topic;
  }

  get last(): number {
    return this.#parts.at(-1)?.position ?? 0;
  }

  /** Adds entries, and returns the messages that carry them. Only the last of those can ask. */
  add(entries: Event[], intent: "ask" | "tell"): Letter[] {
    const sent = this.#parts.length;
    for (const event of entries) {
      const { n, at, from, note } = event;
      const text = event.kind === "ask" ? event.text : sharedText(event);
      if (event.kind === "joined") this.#seats.push(...event.joins);
      const datePublished = dateAfter(this.#parts.at(-1)?.datePublished, at);
      const comment = event.kind === "ask" ? `Asked of ${event.to.join(", ")}.` : note;
      this.#parts.push({ position: n, datePublished, author: from, text, comment });
      if (event.kind === "ask") this.#topic = event.reopens ?? this.#topic;
      const isOwnReply = event.kind === "reply" && from === this.#role.seat.name;
      if (isOwnReply) this.answered = Math.max(this.answered, event.replyTo ?? 0);
    }
    return this.letters(sent, intent);
  }

  letters(from = 0, intent: "ask" | "tell" = "tell"): Letter[] {
    const { seat, meeting } = this.#role;
    return bundle(this.#parts.slice(from), this.#parts[from - 1]?.position ?? 0).map((contents, i, all) => ({
      ...contents,
      intent: i === all.length - 1 ? intent : "tell",
      meeting: meeting.id,
      topic: oneLine(this.#topic, 2000),
      seat: seat.name,
      others: meeting.seats.flatMap(({ name }) => (name === seat.name ? [] : name)),
      unsigned: this.#seats.some(({ peer }) => peer && !peerNamed(peer)?.key) || undefined,
    }));
  }
}
