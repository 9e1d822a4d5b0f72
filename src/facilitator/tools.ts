import { Refusal } from "../base/refusal.ts";
import type { Tool } from "../base/tool.ts";
import type { ActiveMeeting, Call, Registry } from "../meeting/index.ts";
import { askApproval, status, verbs } from "../meeting/index.ts";
import type { Briefing } from "./briefing.ts";
import type { FacilitatorLimits } from "./limits.ts";

/** The arguments that open a meeting, name one or add to it. Here they are code's to give. */
const OURS = ["topic", "seats", "with", "meeting"];
const theirs = (fields: unknown) =>
  Object.fromEntries(Object.entries(Object(fields)).filter(([name]) => !OURS.includes(name)));

const SPENT =
  "The dollars granted are spent, and your next call is your last. Call summarize, with what is open in unresolved.";
const SPENT_UNLESS_APPROVED =
  "The dollars granted are spent. Call summarize, or speak to have the person asked for more.";

/** After a stop, even the facilitator's next request waits until the person speaks or approves. */
async function untilReleased(active: ActiveMeeting, call: Call): Promise<void> {
  const { meeting, person } = active;
  if (!meeting.view.pause) {
    await askApproval(active, { rounds: 1, folders: [], guests: [] }, call).catch((error) => {
      if (!(error instanceof Refusal)) throw error;
    });
  }
  await meeting.until(({ held }) => !held || Boolean(person.absent), call.signal);
}

/** The three verbs, bound to the registry's one meeting. */
export function boundVerbs(
  registry: Registry,
  active: ActiveMeeting,
  { followUp, begin }: Briefing,
  limits: FacilitatorLimits,
): Tool[] {
  const { meeting } = active;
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
        const call = { registry, signal, deadline: Number.POSITIVE_INFINITY };
        const result = await verb.run({ ...theirs(input), ...reopening }, call).catch((error) => {
          // The person may have stopped it while the facilitator was thinking. It hears of that below.
          if (meeting.view.held && error instanceof Refusal) return error.message;
          throw error;
        });
        if (meeting.view.held && !active.person.absent) {
          await untilReleased(active, call);
          return `${result}\n\nSince then:\n${await status(registry, {}, call)}`;
        }
        const isLastCall = !meeting.view.summary && !registry.approvals.dollarsLeft(active);
        return isLastCall ? `${result}\n\n${active.person.absent ? SPENT : SPENT_UNLESS_APPROVED}` : result;
      }),
  }));
}
