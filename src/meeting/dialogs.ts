import type { View } from "../minutes/view.ts";
import type { Meeting } from "./meeting.ts";

type Kind = "approval" | "question";

/** The dialogs that one meeting has in front of the person. They outlive the call that opened them. */
export class Dialogs {
  readonly #meeting: Meeting;
  readonly #open = new Map<Kind, { controller: AbortController; answer: Promise<unknown> }>();

  constructor(meeting: Meeting) {
    this.#meeting = meeting;
  }

  isOpen(kind?: Kind): boolean {
    return kind ? this.#open.has(kind) : this.#open.size > 0;
  }

  answer(kind: Kind): Promise<unknown> | undefined {
    return this.#open.get(kind)?.answer;
  }

  /** Runs a dialog, in place of any other of its kind. Its signal aborts once it has been answered some other way. */
  show<T>(kind: Kind, isAnsweredElsewhere: (view: View) => boolean, run: (signal: AbortSignal) => Promise<T>) {
    const meeting = this.#meeting;
    const controller = new AbortController();
    this.#open.get(kind)?.controller.abort();
    const withdraw = () => isAnsweredElsewhere(meeting.view) && controller.abort();
    meeting.on("change", withdraw);
    const answer = run(controller.signal).finally(() => {
      meeting.off("change", withdraw);
      if (this.#open.get(kind)?.controller === controller) this.#open.delete(kind);
      meeting.changed();
    });
    answer.catch(() => {});
    this.#open.set(kind, { controller, answer });
    return answer;
  }

  withdraw(): void {
    for (const { controller } of this.#open.values()) controller.abort();
  }
}
