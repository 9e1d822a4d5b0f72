// Entries of log format 1 have no sections, so their parts are found here. Its replies are read by parse/format-1/.
import { oneLine } from "../base/text.ts";
import type { Entry } from "../log/entry.ts";

/** A summary's parts, by their headings. The decision may hold any heading, so ours are found from the end. */
export function summaryParts(text: string): Record<string, string> {
  const lines = text.split("\n");
  // An editor may have changed the spaces in a heading, and the person may have added to it.
  const lineOf = (heading: string, after: number) => {
    const at = lines.findLastIndex((line) => oneLine(line).startsWith(`### ${heading}`));
    return at > after ? at : undefined;
  };
  const between = (heading: number, end?: number) =>
    lines
      .slice(heading + 1, end)
      .join("\n")
      .trim();

  const actions = lineOf("Who does what", 0) ?? lines.length;
  const record = lineOf("Record", actions) ?? lines.length;
  const open = lineOf("Open points", actions) ?? record;
  return {
    reasons: between(-1, 1).replace(/^\*\*.*?\*\*:? ?/, ""),
    decision: between(0, actions),
    actions: between(actions, open),
    open: between(open, record),
    record: between(record),
  };
}

/** The follow-up question is whole in the comment, and shown in the note. Where the note was edited, that stands. */
export function followUpOf({ facts, note = "" }: Entry): string {
  const whole = typeof facts?.reopens === "string" ? facts.reopens : "";
  const shown = /^Reopened on:(.*)/.exec(note)?.[1]?.trim();
  return shown === undefined || shown === oneLine(whole, 2000) ? whole : shown;
}
