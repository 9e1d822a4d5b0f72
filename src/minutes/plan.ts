// The whole plan as markdown, for a pull request, a ticket or a decision record.
import { oneLine, visible } from "../base/text.ts";
import type { EventOf } from "./events.ts";
import { distinct } from "./recorded.ts";
import { describeDecisions, stagedChecklist } from "./summary.ts";
import type { Evidence, Finding, StagedAction, View } from "./view.ts";
import { bullets, caveatsOn, checklistItem, code, describeOutcome, placeOf } from "./words.ts";

/** `linkTo` gives the address of a piece of evidence, where there is one. */
export function writePlan(view: View, summary: EventOf<"summary">, linkTo: (item: Evidence) => string | undefined) {
  const question = view.decisions[0]?.question ?? "";
  const title = oneLine(question, 200);
  const sections = {
    Decision: describeDecisions(view.decisions),
    "Who does what": stagedChecklist(view.stages, withNotes),
    "Open points": bullets(summary.openPoints),
    Findings: bullets(distinct(view.findings).map((finding) => describeFinding(finding, linkTo))),
  };
  const parts = [
    `# ${title}`,
    ...(title === question ? [] : [question]),
    `${describeOutcome(summary)} (${summary.at.slice(0, 10)}; ${view.seats.map(({ name }) => name).join(", ")})`,
    ...Object.entries(sections).flatMap(([heading, text]) => (text ? `## ${heading}\n\n${text}` : [])),
  ];
  return visible(parts.join("\n\n"));
}

function withNotes(action: StagedAction): string {
  const { notes, ref, review, state } = action;
  const lines = [
    ...notes,
    ...(ref ? [`Done in: ${ref}`] : []),
    ...(state === "differs" ? [`**Differs**: ${review?.text}`] : []),
  ];
  return [checklistItem(action), ...(lines.length ? [bullets(lines).replace(/^/gm, "  ")] : [])].join("\n");
}

function describeFinding({ seat, text, evidence }: Finding, linkTo: (item: Evidence) => string | undefined): string {
  const places = evidence.map((item) => {
    const { verdict } = item;
    if (!verdict?.path) return `${code(placeOf(item))}, quote not found`;
    const place = code(placeOf({ path: verdict.path, line: verdict.line }));
    const link = linkTo(item);
    return [link ? `[${place}](${link})` : place, ...caveatsOn({ ...item, line: undefined })].join(", ");
  });
  return `**${seat}**: ${text || evidence.map(({ quote }) => code(quote)).join(", ")} (${places.join("; ")})`;
}
