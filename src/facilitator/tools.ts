import { Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";
import type { Room, Sitting } from "../meeting/room.ts";
import { verbs } from "../meeting/verbs.ts";

/** The arguments that open or name a meeting. Here they are code's to give. */
const OURS = ["topic", "seats", "meeting"];
const theirs = (fields: unknown) =>
  Object.fromEntries(Object.entries(Object(fields)).filter(([name]) => !OURS.includes(name)));

export interface Binding {
  room: Room;
  sitting: Sitting;
  /** The question on which the first ask reopens a closed meeting. */
  followUp?: string;
  /** Runs before each call, and may refuse it. */
  before(verb: string): Promise<void>;
}

/** The three verbs, bound to one meeting. */
export function boundVerbs({ room, sitting: { meeting }, followUp, before }: Binding): Tool[] {
  const reopened = meeting.minutes.summary?.n;
  return verbs.map((verb) => ({
    ...verb,
    schema: { ...verb.schema, properties: theirs((verb.schema as { properties: object }).properties) },
    async run(input, { signal }) {
      await before(verb.name);
      const { summary } = meeting.minutes;
      if (summary && summary.n !== reopened) throw new Refusal("The meeting is closed.");
      const ours = summary && { meeting: meeting.log.path, topic: followUp };
      return verb.run({ ...theirs(input), ...ours }, { room, signal, deadline: Number.POSITIVE_INFINITY });
    },
  }));
}
