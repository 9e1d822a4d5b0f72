import type { Draft } from "../log/entry.ts";
import { type ActionList, amend } from "./actions.ts";
import { withVerdicts } from "./parse/citation.ts";
import type { Lines } from "./parse/lines.ts";
import { describeFinding } from "./words.ts";

const MOST = 50;

const listed = (items: string[]): string =>
  items.slice(0, MOST).join(", ") + (items.length > MOST ? ` and ${items.length - MOST} more` : "");

/** What code says under a reply, to every reader: the verdicts, the ids of its actions, the lines it cannot read. */
export function noteOn(reply: Draft, lines: Lines, actions?: ActionList): string[] {
  const cited = withVerdicts(lines.citations, reply.evidence);
  const found = cited.filter(({ verdict }) => verdict?.path).map(describeFinding);
  const missing = cited.filter(({ verdict }) => !verdict?.path).map(describeFinding);
  const how = (reply.commit ? ` at commit ${reply.commit}` : "") + (reply.byGuest ? ", as checked by the guest" : "");
  const changes = amend(new Map(actions), reply.from, 0, lines.actions);
  return [
    ...(found.length ? [`Evidence found${how}: ${listed(found)}.`] : []),
    ...(missing.length ? [`Evidence not found${how}: ${listed(missing)}.`] : []),
    ...(changes.length ? [`Actions recorded: ${listed(changes)}.`] : []),
    ...lines.unreadable.slice(0, MOST).map((line) => `Could not read ${line}`),
  ];
}
