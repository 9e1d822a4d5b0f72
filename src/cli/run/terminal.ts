import { clearScreenDown, createInterface, type Interface, moveCursor } from "node:readline";
import { styleText } from "node:util";
import { messageOf } from "../../base/refusal.ts";
import { printable } from "../../base/text.ts";
import type { Person } from "../../meeting/index.ts";

export type Style = Parameters<typeof styleText>[0];
export type Paint = (style: Style, text: string) => string;

interface Dialog {
  prompt: string;
  /** Returns whether the line was its answer. */
  take(line: string): boolean;
  end(): void;
}

/** Text that scrolls, and under it a few live lines and the line on which the person types. */
export class Terminal {
  /** Whether there are live lines. In a pipe or a file, text is only ever added. */
  readonly isLive: boolean;
  /** Missing where nobody can type. */
  readonly person?: Person;
  readonly #out: NodeJS.WriteStream;
  readonly #dialogs: Dialog[] = [];
  #input?: Interface;
  #live: string[] = [];
  #onRemark?: (text: string) => Promise<unknown>;

  constructor(out: NodeJS.WriteStream, interrupt: () => void) {
    const { CI = "", TERM } = process.env;
    const present = process.stdin.isTTY && (out.isTTY || process.stderr.isTTY) && /^(0|false)?$/i.test(CI);
    this.#out = out;
    this.isLive = Boolean(present && out.isTTY && TERM !== "dumb");
    if (!present) return;
    const person: Person = { approve: this.#approve, ask: this.#ask };
    this.person = person;
    const output = out.isTTY ? out : process.stderr;
    this.#input = createInterface({ input: process.stdin, output, terminal: this.isLive, prompt: "" })
      .on("line", (line) => this.#read(line))
      .on("SIGINT", interrupt)
      .on("SIGCONT", () => this.#input?.prompt(true))
      .on("close", () => {
        if (!this.#input) return;
        this.close();
        person.absent = true;
        this.print(this.paint("dim", "\nInput has ended, so the meeting goes on without you. Ctrl-C leaves it."));
        for (const { end } of [...this.#dialogs]) end();
      });
    // Node 20 turns this off during a paste, and then puts the text at the end of the line, wherever the cursor is.
    Object.defineProperty(this.#input, "isCompletionEnabled", { get: () => true, set() {} });
  }

  readonly paint: Paint = (style, text) =>
    this.#out.isTTY && this.#out.hasColors() ? styleText(style, text, { validateStream: false }) : text;

  /** Undefined in a pipe or a file. */
  get columns(): number | undefined {
    return this.#out.isTTY ? this.#out.columns || 80 : undefined;
  }

  get rows(): number {
    return this.#out.rows || 24;
  }

  get isAsking(): boolean {
    return this.#dialogs.length > 0;
  }

  /** Adds lines above the live ones. They must be printable already. */
  print(text: string): void {
    if (this.isLive && this.#input) this.#draw(`${text}\n`);
    else this.#out.write(`${text}\n`);
  }

  show(live: string[]): void {
    if (live.join("\n") === this.#live.join("\n")) return;
    this.#live = live;
    this.#draw();
  }

  /** From now on, a line that answers no dialog is a remark. */
  listen(onRemark: (text: string) => Promise<unknown>): void {
    this.#onRemark = onRemark;
    this.#draw();
  }

  close(): void {
    const input = this.#input;
    this.#erase();
    this.#input = undefined;
    input?.close();
    if (input?.line) this.print(this.paint("dim", `Not sent: ${printable(input.line)}`));
  }

  #erase(): void {
    if (!this.isLive || !this.#input) return;
    this.#out.write("\r");
    moveCursor(this.#out, 0, -this.#input.getCursorPos().rows);
    clearScreenDown(this.#out);
  }

  #draw(above = ""): void {
    if (!this.isLive || !this.#input) return;
    const dialog = this.#dialogs.at(-1);
    const prompt = dialog ? this.paint(["bold", "yellow"], dialog.prompt) : this.#onRemark ? "› " : "";
    // One write, so that nothing flickers.
    this.#out.cork();
    this.#erase();
    this.#out.write(above);
    // Readline would first go up by the rows that it last drew, which are already erased.
    Object.assign(this.#input, { prevRows: 0 }).setPrompt([...this.#live, prompt].join("\n"));
    this.#input.prompt(true);
    this.#out.uncork();
  }

  #read(typed: string): void {
    if (this.isLive && this.#input) {
      // Enter has left the live lines and the typed one behind. What was said comes back as an entry.
      this.#input.setPrompt(this.#input.getPrompt() + typed);
      moveCursor(this.#out, 0, -1);
      this.#draw();
    }
    const line = typed.trim();
    if (line && !this.#dialogs.at(-1)?.take(line)) {
      const unsent = (why: string) => this.print(this.paint("red", printable(`Not sent (${why}): ${line}`)));
      if (this.#onRemark) this.#onRemark(line).catch((error) => unsent(messageOf(error)));
      else unsent("the meeting has not begun");
    }
    this.#prompt();
  }

  #prompt(): void {
    this.#draw();
    if (this.isLive) return;
    this.#input?.setPrompt(this.#dialogs.at(-1)?.prompt ?? "");
    this.#input?.prompt();
  }

  #dialog<T>(prompt: string, signal: AbortSignal, read: (line: string) => T | undefined): Promise<T | undefined> {
    if (signal.aborted || !this.#input) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      const end = (answer?: T) => {
        signal.removeEventListener("abort", withdraw);
        this.#dialogs.splice(this.#dialogs.indexOf(dialog), 1);
        this.#draw();
        resolve(answer);
        return true;
      };
      const withdraw = () => end();
      const dialog: Dialog = { prompt, end, take: (line) => read(line) !== undefined && end(read(line)) };
      signal.addEventListener("abort", withdraw);
      this.#dialogs.push(dialog);
      this.#prompt();
    });
  }

  // Anything but a plain yes or no is a remark, such as the sentence that was being typed when the dialog came.
  readonly #approve: Person["approve"] = async (question, signal) => {
    if (this.#out.isTTY) this.print(`\n${this.paint("yellow", printable(question))}`);
    else process.stderr.write(`\n${printable(question)}\n`);
    const yesOrNo = (line: string) => (/^y(es)?$/i.test(line) ? true : /^no?$/i.test(line) ? false : undefined);
    return (await this.#dialog("Approve? [y/n] ", signal, yesOrNo)) ?? (this.person?.absent ? false : undefined);
  };

  readonly #ask: Person["ask"] = (question, signal) => {
    if (!this.#out.isTTY) process.stderr.write(`\n${printable(question)}\n`);
    return this.#dialog("Your answer › ", signal, (line) => line);
  };
}
