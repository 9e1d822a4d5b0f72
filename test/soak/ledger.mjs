// What one meeting must be able to show afterwards, kept apart from the product's own parser and fold.
// Every ask, reply and piece of typing holds a mark of its own, such as "ask-3".
export const marksIn = (text) => text.match(/\b(?:ask|reply|typed)-\d+\b/g) ?? [];

export class Ledger {
  faults = [];
  /** Marks that have been in the log, a server has reported, a model has been paid to answer, or the person has saved. */
  owed = new Set();
  /** Marks that a stale buffer has been saved over, and that have not been seen in the log since. */
  savedOver = new Set();
  turns = [];
  approvals = 0;
  #marks = [];

  fault(kind, detail) {
    this.faults.push({ kind, detail });
  }

  mark(kind) {
    return this.#marks[this.#marks.push(`${kind}-${this.#marks.length + 1}`) - 1];
  }

  saved(buffer) {
    const kept = new Set(marksIn(buffer));
    for (const mark of this.#marks) if (!kept.has(mark)) this.savedOver.add(mark);
  }

  /** Looks at the log around a save or a death. Returns the marks that have yet to be restored. */
  review(log) {
    // What follows the last comment may be an entry that is still being written.
    for (const mark of marksIn(log.slice(0, log.lastIndexOf("-->") + 1))) this.owed.add(mark);
    for (const mark of marksIn(log)) this.savedOver.delete(mark);
    return [...this.savedOver].filter((mark) => this.owed.has(mark));
  }

  turn(ask, seat, log) {
    if (!marksIn(log).includes(ask) && !this.savedOver.has(ask)) this.fault("uncharged", `${seat} before ${ask}`);
    if (this.turns.some((turn) => turn.ask === ask && turn.seat === seat))
      this.fault("uncharged", `${seat} answered ${ask} twice`);
    this.turns.push({ ask, seat });
    this.owed.add(ask);
  }

  /** Checks the finished log, and what a fresh server tells of it. */
  audit(log, told) {
    const entries = [...log.matchAll(/([\s\S]*?)^<!-- discuss (.*) -->$/gm)].map(([, text, json]) => ({
      ...JSON.parse(json),
      marks: marksIn(text),
    }));
    const [logged, heard] = [marksIn(log), marksIn(told)];
    for (const mark of this.#marks) {
      const counts = [logged, heard].map((marks) => marks.filter((each) => each === mark).length);
      if (Math.max(...counts) > 1) this.fault("doubled", mark);
      if (Math.min(...counts) < 1 && this.owed.has(mark)) this.fault("lost", mark);
    }
    for (const ids of [entries.map(({ n }) => n), entries.map(({ n, was, at }) => `${was ?? n} ${at}`)])
      if (new Set(ids).size < ids.length) this.fault("doubled", "two entries are numbered alike");

    for (const { ask, seat } of this.turns) {
      if (!entries.some(({ marks, to }) => marks.includes(ask) && to?.includes(seat)))
        this.fault("uncharged", `no entry charges ${seat} for ${ask}`);
    }
    const used = Number([...told.matchAll(/^Rounds: (\d+) used/gm)].at(-1)?.[1]);
    const charged = entries.flatMap(({ to = [] }) => to).length;
    if (!(used >= Math.max(charged, this.turns.length)))
      this.fault("uncharged", `${this.turns.length} turns, ${charged} asked for, and ${used} rounds used`);
  }

  /** A yes adds nine rounds at most. */
  checkGrant() {
    const spent = this.turns.length;
    if (spent > 9 + 9 * this.approvals) this.fault("past the grant", `${spent} turns on ${this.approvals} approvals`);
  }
}
