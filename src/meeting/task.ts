// What stand-ins are started for, and so what they are told. A review is the other task: see review.ts.
import { count } from "../base/text.ts";
import type { Event, Seat } from "../minutes/events.ts";
import { transcribe } from "../minutes/transcript.ts";
import type { View } from "../minutes/view.ts";
import { describeChange } from "../workspace/change.ts";
import { repositoryMap } from "../workspace/map.ts";
import type { Workspace } from "../workspace/workspace.ts";
import type { Meeting } from "./meeting.ts";
import { memoryFor } from "./memory.ts";

export interface Task {
  /** A file in prompts/. */
  prompt: string;
  /** What goes before a session's first message. */
  opening(seat: Seat, workspace: Workspace | undefined, meeting: Meeting): Promise<string>;
  /** The entries that a session has not been sent, as one message. The last is the ask. */
  message(events: Event[], view: View, seat: Seat): string;
}

/** About half of a small context, which leaves the rest for the stand-in's own reading. */
export const MOST_MESSAGE_BYTES = 300 * 1024;

export const discussing: Task = {
  prompt: "stand-in",

  async opening(seat, workspace, meeting) {
    const parts = [
      attending.opening(seat, workspace, meeting),
      workspace && memoryFor(seat, workspace, meeting.log.header.id),
    ];
    return (await Promise.all(parts)).filter(Boolean).join("\n\n");
  },

  message(events, view, { name }) {
    const kept = new Map(events.map((event) => [event, transcribe(event, view.seats, name)]));
    let excess = [...kept.values()].reduce((sum, text) => sum + Buffer.byteLength(text), -MOST_MESSAGE_BYTES);
    // The oldest asks and replies give way. What the person said or shared, and what was decided, never does.
    for (const event of events.slice(0, -1)) {
      if (excess <= 0) break;
      if (event.kind !== "reply" && event.kind !== "ask") continue;
      excess -= Buffer.byteLength(kept.get(event) ?? "");
      kept.delete(event);
    }
    const texts = [...kept.values()];
    if (kept.size === events.length) return texts.join("\n\n");

    const own = view.actions.flatMap(({ seat, id, text }) => (seat === name ? `\n- ${id}: ${text}` : []));
    const leftOut = count(events.length - kept.size, "early entry is", "early entries are");
    const notice = `[Discuss] This meeting is too long to send whole, so ${leftOut} left out. Say so if you need them.`;
    return [notice + (own.length ? ` Your actions stand:${own.join("")}` : ""), ...texts].join("\n\n");
  },
};

/** A guest answers someone else's meeting, so it is told nothing of its owner's earlier ones. */
export const attending: Task = {
  ...discussing,

  async opening(_, workspace, { log }) {
    const about = workspace ? await Promise.all([describeChange(workspace), repositoryMap(workspace)]) : [];
    return [`The question before the meeting: ${log.header.topic}`, ...about].filter(Boolean).join("\n\n");
  },
};
