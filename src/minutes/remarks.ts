// What code says under a reply, to every reader: the verdicts, the ids of its actions, the lines it cannot read.
import type { EventOf } from "./events.ts";
import { describePlace } from "./words.ts";

const MOST = 50;

export interface Remark {
  tone: "good" | "bad" | "plain";
  text: string;
}

const listed = (items: string[]): string =>
  items.slice(0, MOST).join(", ") + (items.length > MOST ? ` and ${items.length - MOST} more` : "");

export function remarksOn({ recorded, commit, byGuest }: Partial<EventOf<"reply">>): Remark[] {
  const { evidence = [], changes = [], unreadable = [] } = recorded ?? {};
  const found = evidence.filter(({ verdict }) => verdict?.path).map(describePlace);
  const missing = evidence.filter(({ verdict }) => !verdict?.path).map(describePlace);
  const how = (commit ? ` at commit ${commit}` : "") + (byGuest ? ", as checked by the guest" : "");

  const remarks: Remark[] = [];
  if (found.length) remarks.push({ tone: "good", text: `Evidence found${how}: ${listed(found)}.` });
  if (missing.length) remarks.push({ tone: "bad", text: `Evidence not found${how}: ${listed(missing)}.` });
  if (changes.length) remarks.push({ tone: "plain", text: `Actions recorded: ${listed(changes)}.` });
  for (const line of unreadable.slice(0, MOST)) remarks.push({ tone: "bad", text: `Could not read ${line}` });
  return remarks;
}
