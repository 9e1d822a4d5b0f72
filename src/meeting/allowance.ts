import { roundsLeft } from "../minutes/fold.ts";
import type { Meeting } from "./meeting.ts";
import type { Table } from "./table.ts";

/** How soon after a round another meeting counts as the same spending. */
const CARRY_MS = 2 * 60_000;

/** What one server may spend across its meetings, so that turning to another is no way round the person. */
export class Allowance {
  /** The person's latest word on more rounds was no. */
  #saidNo = false;
  /** The meeting whose grant is being spent. */
  #last?: { meeting: Meeting; table: Table; at: number };

  /** Hears the answers that the person gives in a meeting from now on, wherever they give them. */
  follow(meeting: Meeting, table: Table): void {
    let heard = meeting.log.entries.at(-1)?.n ?? 0;
    meeting.on("change", () => {
      if (this.#last?.meeting === meeting && table.turns.size) this.spendIn(meeting, table);
      const { answer } = meeting.minutes;
      if (!answer || (answer.was ?? answer.n) <= heard) return;
      heard = answer.n;
      const asked = meeting.log.entries.findLast(({ n, pause }) => pause && n < answer.n)?.pause;
      // An answer about a folder or a guest says nothing of rounds.
      if (!asked?.rounds) return;
      this.#saidNo = !answer.grant;
      if (answer.grant) this.spendIn(meeting, table);
    });
  }

  spendIn(meeting: Meeting, table: Table): void {
    this.#last = { meeting, table, at: Date.now() };
  }

  /** What is left of the grant that another meeting was spending a moment ago. */
  carriedInto(meeting?: Meeting): number | undefined {
    const last = this.#last;
    if (!last || last.meeting === meeting) return undefined;
    return last.table.turns.size || Date.now() - last.at <= CARRY_MS ? roundsLeft(last.meeting.minutes) : undefined;
  }

  /** After a no, even the rounds that are left need a yes. */
  isWithheld(meeting?: Meeting): boolean {
    return this.#saidNo || Boolean(meeting?.minutes.answer?.declined?.rounds);
  }

  /** Whether that many turns can be charged without asking. */
  covers(meeting: Meeting, turns: number): boolean {
    const left = Math.min(roundsLeft(meeting.minutes), this.carriedInto(meeting) ?? turns);
    return !turns || (!this.isWithheld(meeting) && turns <= left);
  }
}
