// The text of a log that is written anew, rather than appended to.
import { oneLine } from "../base/text.ts";
import type { Entry, Header } from "./entry.ts";
import { escapeText } from "./escape.ts";
import { formatEntry, formatTyped } from "./format.ts";
import { formatHeader } from "./header.ts";

/** An entry as it first stood in the log. */
export const formatAgain = (entry: Entry): string => (entry.typed ? formatTyped(entry) : formatEntry(entry));

export function formatLog(header: Header, entries: readonly Entry[] = []): string {
  const whole = entries.filter(({ torn }) => !torn);
  return `${formatHeader(header)}\n# ${escapeText(oneLine(header.topic))}\n${whole.map(formatAgain).join("")}`;
}
