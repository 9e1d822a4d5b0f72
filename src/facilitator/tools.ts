import { Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";
import type { Meeting } from "../meeting/meeting.ts";
import type { Room } from "../meeting/room.ts";
import { verbs } from "../meeting/verbs.ts";
import type { Brief } from "./briefing.ts";
import type { Patience } from "./patience.ts";

/** The arguments that open or name a meeting. Here they are code's to give. */
const OURS = ["topic", "seats", "meeting"];
const theirs = (fields: unknown) =>
  Object.fromEntries(Object.entries(Object(fields)).filter(([name]) => !OURS.includes(name)));

/** The three verbs, bound to the room's one meeting. */
export function boundVerbs(room: Room, meeting: Meeting, { followUp, begin }: Brief, patience: Patience): Tool[] {
  const earlier = meeting.minutes.summary?.n;
  return verbs.map((verb) => ({
    ...verb,
    schema: { ...verb.schema, properties: theirs((verb.schema as { properties: object }).properties) },
    run: (input, { signal }) =>
      patience.allow(verb.name, async () => {
        await begin();
        const { summary } = meeting.minutes;
        if (summary && summary.n !== earlier) throw new Refusal("The meeting is closed.");
        const reopening = summary && { meeting: meeting.log.path, topic: followUp };
        return verb.run({ ...theirs(input), ...reopening }, { room, signal, deadline: Number.POSITIVE_INFINITY });
      }),
  }));
}
