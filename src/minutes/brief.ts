import type { Entry } from "../log/entry.ts";
import type { Action } from "./actions.ts";
import type { Evidence, Minutes, SeatMinutes } from "./fold.ts";
import { checklist, partsOf, stagesOf } from "./summary.ts";
import { code, describeFinding } from "./words.ts";

/** One project's hand-off, for a coding agent that was not at the meeting. */
export function writeBrief(minutes: Minutes, summary: Entry, seat: SeatMinutes): string {
  const { outcome, decision, open, record } = partsOf(summary);
  const stages = stagesOf(minutes).map((actions, i) => ({ actions, stage: i + 1 }));
  const isOwn = (action: Action) => action.seat === seat.name;
  const own = stages.filter(({ actions }) => actions.some(isOwn));
  const others = (keep: (stage: number) => boolean) =>
    stages
      .filter(({ stage }) => own.length && keep(stage))
      .flatMap(({ actions, stage }) =>
        actions.filter((a) => !isOwn(a)).map((a) => `- ${a.id} (stage ${stage}): ${a.text}`),
      )
      .join("\n");
  const first = own[0]?.stage ?? 0;
  const last = own.at(-1)?.stage ?? 0;

  const sections = {
    Decision: decision,
    "Your actions":
      own
        .map(
          ({ actions, stage }) => (stages.length > 1 ? `Stage ${stage}:\n\n` : "") + checklist(actions.filter(isOwn)),
        )
        .join("\n\n") || "This project took no action. Change nothing.",
    "What must land first": others((stage) => stage < last),
    "Who waits on you": others((stage) => stage > first),
    "Going on beside you": others((stage) => stage === first && stage === last),
    "Open points": open,
    "Evidence from this project": [...new Set(minutes.evidence.filter((e) => e.seat === seat.name).map(cite))].join(
      "\n",
    ),
    "Record of the meeting": record,
  };
  return [
    `# Brief for ${seat.name}`,
    `A meeting of ${[...minutes.seats.keys()].join(", ")} took up this question: ${minutes.topic}`,
    outcome,
    `You work on ${seat.name}${seat.workspace ? `, in ${code(seat.workspace)}` : ""}. ${
      summary.agreed
        ? "Carry out your actions there, and no other project's. A stage ships only after those before it."
        : "The meeting did not agree, so ask the person before you change anything."
    } If today's code contradicts the plan, stop and say so.`,
    ...Object.entries(sections).flatMap(([title, text]) => (text ? `## ${title}\n\n${text}` : [])),
  ].join("\n\n");
}

function cite(evidence: Evidence): string {
  const verdict = evidence.verdict?.path ? `found${evidence.commit ? ` at ${evidence.commit}` : ""}` : "not found";
  const by = evidence.byGuest ? ", as checked by the guest" : "";
  return `- ${describeFinding(evidence)} ${code(evidence.quote)}: ${verdict}${by}`;
}
