import { count, dollars, oneLine, printable } from "../../base/text.ts";
import { dollarsOf } from "../../base/usage.ts";
import type { ActiveMeeting, Grant } from "../../meeting/index.ts";
import { type Event, FACILITATOR, SUMMARY, YOU } from "../../minutes/events.ts";
import { remarksOn } from "../../minutes/remarks.ts";
import { summaryText } from "../../minutes/summary.ts";
import { describeDollars } from "../../minutes/words.ts";
import { markup } from "./markup.ts";
import type { Cast } from "./options.ts";
import type { Terminal } from "./terminal.ts";

const COLOURS = [
  "cyan",
  "magenta",
  "green",
  "blue",
  "cyanBright",
  "magentaBright",
  "greenBright",
  "blueBright",
] as const;
const TONES = { good: "green", bad: "red", plain: "dim" } as const;
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 120;
/** Entries shown from before a meeting was picked up. */
const RECAP = 3;

/** A meeting as the person sees it in a terminal: each entry as it lands, and who is doing what. */
export class Chat {
  readonly #terminal: Terminal;
  readonly #active: ActiveMeeting;
  readonly #chair?: string;
  #shown = 0;
  #clock?: NodeJS.Timeout;

  constructor(terminal: Terminal, active: ActiveMeeting, chair?: string) {
    this.#terminal = terminal;
    this.#active = active;
    this.#chair = chair;
  }

  open(topic: string, { agent, facilitator }: Cast, { rounds, dollars: amount }: Grant, notes: string[]): void {
    const { meeting, turns } = this.#active;
    const { events: entries } = meeting.view;
    const { paint, isLive } = this.#terminal;
    const seats = meeting.view.seats.map(
      ({ name, agent: own = agent }) => this.#name(name) + (own === agent ? "" : ` (${oneLine(own)})`),
    );
    const agents = facilitator.agent === agent ? agent : `${agent}, facilitator on ${facilitator.agent}`;
    const about = [
      `On ${oneLine(agents)}, for up to ${count(rounds, "round")} and ${dollars(Number(amount.toFixed(2)))}.`,
      ...notes,
    ];
    if (!entries.length && rounds < seats.length) about.push("That is not enough to hear every seat: see --rounds.");
    if (entries.length > RECAP && !meeting.view.summary)
      about.push(`${count(entries.length, "entry", "entries")} so far. The latest:`);
    this.#print(paint("bold", oneLine(topic, 1000)), seats.join(", "), paint("dim", printable(about.join("\n"))));

    this.#shown = meeting.view.summary ? (entries.at(-1)?.n ?? 0) : (entries.at(-RECAP - 1)?.n ?? 0);
    meeting.on("change", this.#catchUp);
    this.#catchUp();
    if (isLive) this.#clock = setInterval(() => this.#terminal.show(this.#live()), FRAME_MS).unref();
    else turns.on("activity", (seat, doing) => this.#print(paint("dim", oneLine(`· ${seat} is ${doing}`))));
  }

  close(): void {
    this.#catchUp();
    clearInterval(this.#clock);
    this.#terminal.close();
  }

  #print(...lines: string[]): void {
    this.#terminal.print(lines.join("\n"));
  }

  #name(name: string): string {
    const seat = this.#active.meeting.view.seats.findIndex((each) => each.name === name);
    const colour = name === YOU ? "yellow" : COLOURS[seat % COLOURS.length];
    return this.#terminal.paint(colour ? ["bold", colour] : "bold", oneLine(name));
  }

  readonly #catchUp = (): void => {
    for (const entry of this.#active.meeting.view.events) {
      if (entry.n <= this.#shown) continue;
      this.#shown = entry.n;
      // A person who is here gets the dialog instead.
      if (!(entry.kind === "pause" && this.#terminal.person)) this.#print("", this.#describe(entry));
    }
  };

  #describe(event: Event): string {
    const { paint, columns } = this.#terminal;
    const body = (words: string) => markup(words, paint, columns);
    const { from, text } = event;
    switch (event.kind) {
      case "summary":
        return `${paint(["bold", "inverse"], columns ? " Summary " : SUMMARY)}\n\n${body(summaryText(this.#active.meeting.view))}`;
      case "ask": {
        const chair = this.#chair ? ` (${oneLine(this.#chair)})` : "";
        return `${this.#name(from)}${chair} → ${event.to.map((name) => this.#name(name)).join(", ")}\n${body(text)}`;
      }
      case "reply": {
        const remarks = remarksOn(event).map(({ tone, text }) =>
          paint(TONES[tone], body(tone === "good" ? `✓ ${text}` : text)),
        );
        return [this.#name(from), body(text), ...remarks].join("\n");
      }
      case "document":
        return paint("dim", body(`Shared with every seat: ${event.name}`));
      case "person":
        return `${this.#name(from)}\n${body(text)}`;
      default:
        return paint(event.kind === "failure" && !event.stopped ? "red" : "dim", body(text));
    }
  }

  #live(): string[] {
    const { meeting, turns } = this.#active;
    const { paint, columns = 80, rows, isAsking } = this.#terminal;
    const spinner = paint("dim", SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length] ?? "");
    const doing = [...turns.running].map(([seat, { turn }]) => {
      const { activity, text } = turn;
      const room = Math.max(10, columns - seat.length - 16);
      const words = text
        ? `is writing …${oneLine(text.slice(-room), room)}`
        : oneLine(`is ${activity || "thinking"}`, room);
      return `${spinner} ${this.#name(seat)} ${paint("dim", words)}`;
    });
    const { used, granted, held } = meeting.view;
    const thinking = `${spinner} ${this.#name(FACILITATOR)} ${paint("dim", "is thinking")}`;
    if (!doing.length && !isAsking) doing.push(held ? paint("dim", "Stopped until you say something.") : thinking);
    const spent = meeting.view.dollars.spent + turns.unloggedDollars + dollarsOf(meeting.unlogged);
    const hint = isAsking ? "" : "type to cut in";
    const facts = [
      `${used} of ${count(granted, "round")}`,
      describeDollars({ ...meeting.view.dollars, spent }),
      hint,
      "Ctrl-C to leave",
    ];
    const footer = paint("dim", oneLine(facts.filter(Boolean).join(" · "), columns - 1));
    // Lines that scroll off the top could not be redrawn.
    return ["", ...doing.slice(0, Math.max(1, Math.floor(rows / 2) - 2)), footer];
  }
}
