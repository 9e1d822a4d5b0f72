// What code says under a reply: the verdicts on its evidence, the ids of its actions, and what it could not read.
import { count } from "../base/text.ts";
import type { ActionChange } from "./actions.ts";
import type { EventOf } from "./events.ts";
import { caveatsOn, describePlace } from "./words.ts";

const MOST = 50;

export interface Remark {
  tone: "good" | "bad" | "plain";
  text: string;
}

const listed = (items: string[]): string =>
  items.slice(0, MOST).join(", ") + (items.length > MOST ? ` and ${items.length - MOST} more` : "");

function describeChange({ id, text, replaces, unclear }: ActionChange): string {
  if (text === undefined) return `${id} withdrawn`;
  return `${id}${replaces ? " replaced" : ""}${unclear ? " (unclear)" : ""}`;
}

/** With `onlyNews`, it leaves out the evidence that was found with nothing to add. */
export function remarksOn(reply: Partial<EventOf<"reply">>, { onlyNews = false } = {}): Remark[] {
  const { findings = [], reviews = [], actions = [], unreadable = 0 } = reply.recorded ?? {};
  const evidence = [...findings, ...reviews].flatMap((each) => each.evidence);
  const found = evidence.filter((item) => item.verdict?.path && !(onlyNews && !caveatsOn(item).length));
  const missing = evidence.filter(({ verdict }) => !verdict?.path);
  const where = reply.commit ? ` at commit ${reply.commit}` : "";
  const how = where + (reply.byGuest ? ", as checked by the guest" : "");

  const remarks: Remark[] = [];
  const say = (tone: Remark["tone"], text: string) => remarks.push({ tone, text });
  if (reply.cut) say("bad", "This reply was cut short.");
  if (found.length) say("good", `Evidence found${how}: ${listed(found.map(describePlace))}.`);
  if (missing.length) say("bad", `Evidence not found${how}: ${listed(missing.map(describePlace))}.`);
  if (actions.length && !onlyNews) say("plain", `Actions recorded: ${listed(actions.map(describeChange))}.`);
  if (unreadable) say("bad", `Could not read ${count(unreadable, "line")} of this reply into the minutes.`);
  if (reply.unmetered && !onlyNews) say("plain", "Its agent reports no tokens, so only the rounds limit its spending.");
  return remarks;
}
