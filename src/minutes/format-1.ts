// A log of format 1 keeps the parts of a summary only under these headings.
import { oneLine } from "../base/text.ts";

export const HEADINGS = { actions: "### Who does what", open: "### Open points", record: "### Record" };

/** The decision may hold any heading, so ours are found from the end. */
export function readSummary(text: string) {
  const lines = text.split("\n");
  // An editor may have changed the spaces in a heading, and the person may have added to it.
  const lineOf = (heading: string, after: number) => {
    const at = lines.findLastIndex((line) => oneLine(line).startsWith(heading));
    return at > after ? at : undefined;
  };
  const between = (heading: number, end?: number) =>
    lines
      .slice(heading + 1, end)
      .join("\n")
      .trim();
  const items = (list: string) => list.split(/^- /m).flatMap((item) => item.trim() || []);

  const actions = lineOf(HEADINGS.actions, 0) ?? lines.length;
  const record = lineOf(HEADINGS.record, actions) ?? lines.length;
  const open = lineOf(HEADINGS.open, actions) ?? record;
  return {
    /** Why it closed without agreement. */
    reasons: between(-1, 1).replace(/^\*\*.*?\*\*:? ?/, ""),
    decision: between(0, actions),
    openPoints: items(between(open, record)),
    record: items(between(record)),
  };
}
