import { count, oneLine, printable } from "../../base/text.ts";
import { DISCUSS, type Entry, FACILITATOR, SUMMARY, YOU } from "../../log/entry.ts";
import type { Sitting } from "../../meeting/room.ts";
import { describeUsage } from "../../minutes/words.ts";
import { markup } from "./markup.ts";
import type { Cast } from "./options.ts";
import type { Style, Terminal } from "./terminal.ts";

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
const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const FRAME_MS = 120;
/** Entries shown from before a meeting was picked up. */
const RECAP = 3;

/** A meeting as the person sees it in a terminal: each entry as it lands, and who is doing what. */
export class Chat {
  readonly #terminal: Terminal;
  readonly #sitting: Sitting;
  readonly #chair?: string;
  #shown = 0;
  #clock?: NodeJS.Timeout;

  constructor(terminal: Terminal, sitting: Sitting, chair?: string) {
    this.#terminal = terminal;
    this.#sitting = sitting;
    this.#chair = chair;
  }

  open(topic: string, { agent, facilitator }: Cast, rounds: number, notes: string[]): void {
    const { meeting, table } = this.#sitting;
    const { header, entries } = meeting.log;
    const { paint, isLive } = this.#terminal;
    const seats = header.seats.map(
      ({ name, agent: own = agent }) => this.#name(name) + (own === agent ? "" : ` (${oneLine(own)})`),
    );
    const agents = facilitator.agent === agent ? agent : `${agent}, facilitator on ${facilitator.agent}`;
    const about = [`On ${oneLine(agents)}, for up to ${count(rounds, "round")}.`, ...notes];
    if (!entries.length && rounds < seats.length) about.push("That is not enough to hear every seat: see --rounds.");
    if (entries.length > RECAP && !meeting.minutes.summary)
      about.push(`${count(entries.length, "entry", "entries")} so far. The latest:`);
    this.#print(paint("bold", oneLine(topic, 1000)), seats.join(", "), paint("dim", printable(about.join("\n"))));

    this.#shown = meeting.minutes.summary ? (entries.at(-1)?.n ?? 0) : (entries.at(-RECAP - 1)?.n ?? 0);
    meeting.on("change", this.#catchUp);
    this.#catchUp();
    if (isLive) this.#clock = setInterval(() => this.#terminal.show(this.#live()), FRAME_MS).unref();
    else table.on("activity", (seat, doing) => this.#print(paint("dim", oneLine(`· ${seat} is ${doing}`))));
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
    const seat = this.#sitting.meeting.log.header.seats.findIndex((each) => each.name === name);
    const colour = name === YOU ? "yellow" : COLOURS[seat % COLOURS.length];
    return this.#terminal.paint(colour ? ["bold", colour] : "bold", oneLine(name));
  }

  readonly #catchUp = (): void => {
    for (const entry of this.#sitting.meeting.log.entries) {
      if (entry.n <= this.#shown) continue;
      this.#shown = entry.n;
      // A person who is here gets the dialog instead.
      if (!(entry.pause && this.#terminal.person)) this.#print("", this.#describe(entry));
    }
  };

  #describe({ from, to, text, note, failed }: Entry): string {
    const { paint, columns } = this.#terminal;
    const body = (words: string, style?: Style) =>
      style ? paint(style, markup(words, paint, columns)) : markup(words, paint, columns);
    if (from === DISCUSS) return body(text, failed ? "red" : "dim");
    if (from === SUMMARY) return `${paint(["bold", "inverse"], columns ? " Summary " : SUMMARY)}\n\n${body(text)}`;
    const chair = from === FACILITATOR && this.#chair ? ` (${oneLine(this.#chair)})` : "";
    const head = this.#name(from) + chair + (to ? ` → ${to.map((name) => this.#name(name)).join(", ")}` : "");
    const notes = to || !note ? [] : note.split("\n");
    const verdicts = notes.map((line) =>
      line.startsWith("Evidence found")
        ? body(`✓ ${line}`, "green")
        : body(line, /^(Evidence not|Could not)/.test(line) ? "red" : "dim"),
    );
    return [head, body(text), ...verdicts].join("\n");
  }

  #live(): string[] {
    const { meeting, table } = this.#sitting;
    const { paint, columns = 80, rows, isAsking } = this.#terminal;
    const spinner = paint("dim", SPINNER[Math.floor(Date.now() / FRAME_MS) % SPINNER.length] ?? "");
    const doing = [...table.turns].map(([seat, { activity, text }]) => {
      const room = Math.max(10, columns - seat.length - 16);
      const words = text
        ? `is writing …${oneLine(text.slice(-room), room)}`
        : oneLine(`is ${activity || "thinking"}`, room);
      return `${spinner} ${this.#name(seat)} ${paint("dim", words)}`;
    });
    if (!doing.length && !isAsking) doing.push(`${spinner} ${this.#name(FACILITATOR)} ${paint("dim", "is thinking")}`);
    const { used, granted, usage } = meeting.minutes;
    const hint = isAsking ? "" : "type to cut in";
    const facts = [`${used} of ${count(granted, "round")}`, describeUsage(usage), hint, "Ctrl-C to leave"];
    const footer = paint("dim", oneLine(facts.filter(Boolean).join(" · "), columns - 1));
    // Lines that scroll off the top could not be redrawn.
    return ["", ...doing.slice(0, Math.max(1, Math.floor(rows / 2) - 2)), footer];
  }
}
