// After the meeting, each stand-in holds what was built in its project against the plan. There is no facilitator.
import { Refusal } from "../base/refusal.ts";
import type { EventOf, NewEvent, Seat } from "../minutes/events.ts";
import { describeDecisions } from "../minutes/summary.ts";
import type { View } from "../minutes/view.ts";
import { actionText, bullets } from "../minutes/words.ts";
import { atLatest } from "../seats/ref.ts";
import { changeSince } from "../workspace/since.ts";
import { hasChangedSince } from "../workspace/snapshot.ts";
import type { ActiveMeeting, Call } from "./active.ts";
import { askApproval } from "./approvals.ts";
import { boxMarks } from "./marks.ts";
import { inWorkspaceToday } from "./recheck.ts";
import type { Registry } from "./registry.ts";
import { interruptedTurns, thisProcess } from "./running.ts";
import type { Task } from "./task.ts";
import { turnMs } from "./turn.ts";

export const reviewing: Task = {
  prompt: "review",

  async opening({ name }, workspace, { view }) {
    const own = view.actions.filter(({ seat }) => seat === name);
    const actions = own.map((action) => {
      const notes = bullets(action.notes).replace(/^(?=.)/gm, "  ");
      return `- Action ${action.id.slice(name.length + 1)}: ${actionText(action)}\n${notes}`.trimEnd();
    });
    const plan = [
      `The question: ${view.decisions[0]?.question}`,
      `The decision:\n\n${describeDecisions(view.decisions)}`,
      ...view.personsWords.map(({ text }) => `The person said: ${text}`),
      `Your actions:\n\n${actions.join("\n")}`,
    ].join("\n\n");
    // In a large change, the files that hold the plan's own paths and names come first.
    const named = plan.match(/(?<=`)[^`\s]{4,}(?=`)|[\w./-]+\.\w+(?=:\d)/g) ?? [];
    const since = view.attendees.find((each) => each.name === name)?.planned?.commit;
    return workspace ? `${plan}\n\n${await changeSince(workspace, since, [...new Set(named)])}` : plan;
  },

  message: () => "Review each of your actions now.",
};

/** Those of `seats` whose code has changed since the meeting or their last review, and why each other is left out. */
export async function seatsToReview(view: View, seats: Seat[], cwd: string) {
  const whyNot = async (seat: Seat) => {
    const { planned, reviewed } = view.attendees.find(({ name }) => name === seat.name) ?? {};
    if (!view.actions.some((action) => action.seat === seat.name)) return "it holds no action";
    if (!seat.workspace) return seat.peer ? "its code is on another machine" : "it has no code";
    const hasChanged = await inWorkspaceToday(seat, cwd, (here) => hasChangedSince(here, reviewed ?? planned));
    if (hasChanged === undefined) return `its folder was not found here. Give it as ${seat.name}=PATH`;
    return hasChanged ? undefined : `its code has not changed since ${reviewed ? "its last review" : "the meeting"}`;
  };
  const reasons = await Promise.all(seats.map(whyNot));
  return {
    due: await Promise.all(seats.filter((_, i) => !reasons[i]).map(atLatest)),
    leftOut: seats.flatMap(({ name }, i) => (reasons[i] ? { seat: name, why: reasons[i] } : [])),
  };
}

/** Has each of these seats take one round, under the meeting's grant. False if that waits for the person. */
export async function review(registry: Registry, active: ActiveMeeting, seats: Seat[], call: Call): Promise<boolean> {
  const { approvals } = registry;
  const { meeting, turns } = active;
  const names = seats.map(({ name }) => name);
  const { estimate } = await active.seat(seats);
  for (;;) {
    const short = approvals.shortfall(active, seats.length);
    if (short.rounds) {
      if (await askApproval(active, { ...short, folders: [], guests: [] }, call)) return false;
      continue;
    }
    const events = await meeting.append((view) => {
      const busy = view.speaking.map(({ name }) => name).join(", ");
      if (busy) throw new Refusal(`${busy}: still speaking in ${meeting.path}. Let that finish, or run: discuss stop`);
      if (approvals.shortfall(active, seats.length).rounds) return [];
      const ask: NewEvent = {
        kind: "review",
        text: `Review of what ${names.join(", ")} built, against the plan.`,
        review: true,
        to: names,
        ...approvals.charge(active, seats.length),
        owner: thisProcess(turnMs()),
        estimate,
      };
      return [...interruptedTurns(view), ...boxMarks(view), ask];
    });
    const ask = events.find((event): event is EventOf<"review"> => event.kind === "review");
    if (!ask) continue;
    meeting.watch();
    for (const seat of seats) turns.start(seat, ask);
    await active.wait(call, () => !turns.running.size);
    return true;
  }
}
