// What the person can do, from whichever front they use. Their yes and no are in approvals.ts.
import { limits } from "../base/limits.ts";
import { Refusal } from "../base/refusal.ts";
import { decline } from "./approvals.ts";
import type { Meeting } from "./meeting.ts";

/** How a front reaches the person. A dialog resolves to undefined if it is closed or withdrawn without an answer. */
export interface Person {
  approve?(question: string, signal: AbortSignal): Promise<boolean | undefined>;
  ask?(question: string, signal: AbortSignal): Promise<string | undefined>;
  /** Where there is no dialog: brings that log to their attention some other way, such as the viewer. */
  notify?(log: string): void;
  /** Nobody is there, as in CI. */
  absent?: boolean;
}

export function refuseIfLong(what: string, text: string): void {
  if (Buffer.byteLength(text) > limits.textBytes) throw new Refusal(`${what} is over the limit of 64 KB. Shorten it.`);
}

/**
 * Adds the person's words, and returns whether it did. With a question's number they are added only while that
 * question is open. A "remark" leaves an open question open.
 */
export async function say(meeting: Meeting, text: string, answering?: number | "remark"): Promise<boolean> {
  if (!text.trim()) throw new Refusal("There is nothing to say. Give some text.");
  refuseIfLong("What you say", text);
  const added = await meeting.append(({ summary, question }) => {
    if (typeof answering === "number" && question?.n !== answering) return [];
    const remark = question && answering === "remark" ? true : undefined;
    if (!summary) return [{ kind: "person", text: text.trim(), remark }];
    throw new Refusal(
      'This meeting is closed. Ask your agent to reopen it with a follow-up question, or run: discuss run --meeting LOG "question"',
    );
  });
  return added.length > 0;
}

/**
 * Ends the running turns, in whichever process, and says no to an open pause. Nothing more is spent until the person
 * speaks or approves. Returns who was speaking.
 */
export async function stop(meeting: Meeting): Promise<string[]> {
  let names: string[] = [];
  await meeting.append(({ speaking, summary, held, openPause }) => {
    names = speaking.map(({ name }) => name);
    if (!names.length && (summary || held || openPause)) return [];
    return [
      { kind: "stop", text: `The person stopped the ${names.length ? "running turns" : "meeting"}.`, stop: true },
    ];
  });
  await decline(meeting);
  return names;
}
