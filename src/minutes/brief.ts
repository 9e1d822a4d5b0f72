import type { EventOf, Seat } from "./events.ts";
import type { Action, Evidence, View } from "./view.ts";
import { bullets, checklist, code, describeOutcome, describePlace } from "./words.ts";

/** One project's hand-off, for a coding agent that was not at the meeting. */
export function writeBrief(view: View, summary: EventOf<"summary">, seat: Seat): string {
  const staged = view.stages.flatMap((actions, i) => actions.map((action) => ({ ...action, stage: i + 1 })));
  const ownStages = [...new Set(staged.filter((action) => action.seat === seat.name).map(({ stage }) => stage))];
  const [first = 0, last = 0] = [ownStages[0], ownStages.at(-1)];
  const others = (keep: (stage: number) => boolean) => {
    const kept = staged.filter((action) => first && action.seat !== seat.name && keep(action.stage));
    return bullets(kept.map(({ id, stage, text }) => `${id} (stage ${stage}): ${text}`));
  };
  const ownIn = (stage: number): Action[] => staged.filter((each) => each.stage === stage && each.seat === seat.name);
  const own = ownStages.map((stage) => (view.stages.length > 1 ? `Stage ${stage}:\n\n` : "") + checklist(ownIn(stage)));
  const evidence = new Set(view.evidence.filter((item) => item.seat === seat.name).map(cite));

  const sections = {
    Decision: summary.decision,
    "Your actions": own.join("\n\n") || "This project took no action. Change nothing.",
    "What must land first": others((stage) => stage < last),
    "Who waits on you": others((stage) => stage > first),
    "Going on beside you": others((stage) => stage === first && stage === last),
    "Open points": bullets(summary.openPoints),
    "Evidence from this project": bullets([...evidence]),
    "Record of the meeting": bullets(summary.record),
  };
  const where = seat.workspace ? `, in ${code(seat.workspace)}` : "";
  const order = summary.agreed
    ? "Carry out your actions there, and no other project's. A stage ships only after those before it."
    : "The meeting did not agree, so ask the person before you change anything.";
  return [
    `# Brief for ${seat.name}`,
    `A meeting of ${view.seats.map(({ name }) => name).join(", ")} took up this question: ${view.topic}`,
    describeOutcome(summary),
    `You work on ${seat.name}${where}. ${order} If today's code contradicts the plan, stop and say so.`,
    ...Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n\n${text}` : [])),
  ].join("\n\n");
}

function cite(evidence: Evidence): string {
  const found = evidence.commit ? `found at ${evidence.commit}` : "found";
  const by = evidence.byGuest ? ", as checked by the guest" : "";
  return `${describePlace(evidence)} ${code(evidence.quote)}: ${evidence.verdict?.path ? found : "not found"}${by}`;
}
