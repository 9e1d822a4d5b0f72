import { Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";
import type { Meeting, Registry } from "../meeting/index.ts";
import { verbs } from "../meeting/index.ts";
import type { Briefing } from "./briefing.ts";
import type { FacilitatorLimits } from "./limits.ts";

/** The arguments that open or name a meeting. Here they are code's to give. */
const OURS = ["topic", "seats", "meeting"];
const theirs = (fields: unknown) =>
  Object.fromEntries(Object.entries(Object(fields)).filter(([name]) => !OURS.includes(name)));

/** The three verbs, bound to the registry's one meeting. */
export function boundVerbs(
  registry: Registry,
  meeting: Meeting,
  { followUp, begin }: Briefing,
  limits: FacilitatorLimits,
): Tool[] {
  const earlier = meeting.view.summary?.n;
  return verbs.map((verb) => ({
    ...verb,
    schema: { ...verb.schema, properties: theirs((verb.schema as { properties: object }).properties) },
    run: (input, { signal }) =>
      limits.allow(verb.name, async () => {
        await begin();
        const { summary } = meeting.view;
        if (summary && summary.n !== earlier) throw new Refusal("The meeting is closed.");
        const reopening = summary && { meeting: meeting.path, topic: followUp };
        return verb.run({ ...theirs(input), ...reopening }, { registry, signal, deadline: Number.POSITIVE_INFINITY });
      }),
  }));
}
