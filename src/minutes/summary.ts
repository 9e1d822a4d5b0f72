import { Refusal } from "../base/refusal.ts";
import { count, oneLine, shellWord } from "../base/text.ts";
import { DISCUSS, type Draft, type Entry, FACILITATOR, SUMMARY, YOU } from "../log/entry.ts";
import { type Action, findAction } from "./actions.ts";
import { actionsOf, type Minutes, type SeatMinutes, unreadBy, whyNotQuiet } from "./fold.ts";
import { placeOf } from "./parse/citation.ts";
import { code, describeRounds } from "./words.ts";

export interface Closing {
  decision: string;
  order: string[][];
  unresolved: string[];
  /** Why code, and not the facilitator, is closing it. */
  abandoned?: string;
}

const ACTIONS = "\n\n### Who does what\n\n";
const OPEN_POINTS = "\n\n### Open points\n\n";
const RECORD = "\n\n### Record\n\n";

const bullets = (lines: string[]): string => lines.map((line) => `- ${line}`).join("\n");

export const checklist = (actions: Action[]): string =>
  bullets(actions.map(({ id, text }) => `[ ] **${id}**: ${text}`));

/** The facilitator gives the decision, the order and the open points. Everything else comes from the fold. */
export function writeSummary(minutes: Minutes, entries: readonly Entry[], closing: Closing): Draft {
  const reasons = [...(closing.abandoned ? [closing.abandoned] : []), ...whyNotQuiet(minutes)];
  const open = closing.unresolved.map((point) => oneLine(point, Number.POSITIVE_INFINITY));
  const agreed = `Agreed${open.length ? `, with ${count(open.length, "open point")}` : ""}`;
  const outcome = reasons.length ? "Closed without agreement" : agreed;
  const stages = arrange(actionsOf(minutes), closing.order);
  const text = [
    `**${outcome}**${reasons.length ? `: ${reasons.join("; ")}.` : ""}\n\n${closing.decision.trim()}`,
    ACTIONS + describeStages(stages),
    open.length ? OPEN_POINTS + bullets(open) : "",
    RECORD + bullets(theRecord(minutes, entries)),
  ].join("");
  const ids = stages.map((stage) => stage.map(({ id }) => id));
  return { from: SUMMARY, text, outcome, stages: ids, used: minutes.used, ...(!reasons.length && { agreed: true }) };
}

/** The actions in the facilitator's stages. Those that it left out follow. */
function arrange(actions: Action[], order: string[][]): Action[][] {
  const left = new Set(actions);
  const byId = new Map(actions.map((action) => [action.id, action]));
  const stages = order.map((ids) =>
    ids.flatMap((id) => {
      const action = byId.get(id) ?? findAction(actions, id);
      if (action) return left.delete(action) ? [action] : [];
      const known = actions.length ? `The ids are: ${actions.map((a) => a.id).join(", ")}.` : "No seat took an action.";
      throw new Refusal(`There is no action "${oneLine(id)}". ${known} Call summarize again with only those in order.`);
    }),
  );
  // Within a stage, each seat's actions stand together and in its own order.
  const bySeat = (stage: Action[]) => {
    const inStage = new Set(stage);
    const own = actions.filter((action) => inStage.has(action));
    return [...new Set(stage.map(({ seat }) => seat))].flatMap((seat) => own.filter((action) => action.seat === seat));
  };
  return [...stages, [...left]].filter((stage) => stage.length).map(bySeat);
}

function describeStages(stages: Action[][]): string {
  const first = stages[0]?.[0];
  if (!first) return "No seat took an action.";
  const heading = (i: number) => (stages.length > 1 ? `**Stage ${i + 1}**${i ? `, after stage ${i}` : ""}\n\n` : "");
  return [
    ...stages.map((stage, i) => heading(i) + checklist(stage)),
    `This list is the record, in each owner's own words; it stands where the text above differs. ${code(
      `discuss brief ${shellWord(first.seat)} | claude`,
    )} hands a project's part to its coding agent: run it in that project's folder, with this log's path after the seat.`,
  ].join("\n\n");
}

function theRecord(minutes: Minutes, entries: readonly Entry[]): string[] {
  const { evidence, seats } = minutes;
  const missing = evidence.filter(({ verdict }) => !verdict?.path);
  const unseen = evidence.filter(({ verdict, byGuest }) => verdict?.path && byGuest).length;
  const quotes = evidence.length
    ? ` ${evidence.length - missing.length} of ${count(evidence.length, "quote")} found${unseen ? ` (${unseen} on a guest's word)` : ""}.`
    : "";
  const lines = [`${count(seats.size, "seat")}, ${describeRounds(minutes.used, minutes.usage)}.${quotes}`];
  const missed = (seat: SeatMinutes) =>
    unreadBy(seat, entries).filter(({ from }) => ![FACILITATOR, DISCUSS, SUMMARY].includes(from));
  const together = [...seats.values()].filter((seat) => {
    const later = missed(seat);
    return later.length && later.every(({ replyTo }) => replyTo === seat.read);
  });
  for (const seat of seats.values()) {
    const failures = minutes.failures.filter(({ failed }) => failed === seat.name);
    const later = together.includes(seat) ? [] : missed(seat);
    const authors = [...new Set(later.map(({ from }) => (from === YOU ? "the person" : from)))].join(", ");
    const notFound = missing.filter((item) => item.seat === seat.name).map((item) => code(placeOf(item)));
    const facts = [
      seat.failure ? `failed in its last turn (${causeOf(seat.failure)})` : "",
      !seat.failure && failures.length ? `failed in ${count(failures.length, "turn")}, and answered later` : "",
      !seat.read ? "was never heard" : !seat.quiet && !seat.failure ? "was not quiet" : "",
      seat.read && later.length
        ? `did not read ${count(later.length, "later reply", "later replies")} (${authors})`
        : "",
      notFound.length ? `cited evidence that was not found: ${[...new Set(notFound)].slice(0, 20).join(", ")}` : "",
      seat.unreadable.length ? `left ${count(seat.unreadable.length, "line")} that could not be read` : "",
    ].filter(Boolean);
    if (facts.length) lines.push(`${seat.name} ${facts.join("; ")}.`);
  }
  const names = together.map(({ name }) => name).join(", ");
  return names ? [...lines, `${names} spoke last, at once, and did not read the other replies of that step.`] : lines;
}

const causeOf = ({ text, failed }: Entry): string =>
  oneLine(text.replace(`${failed} failed: `, "").split(/\.(?:\s|$)/)[0] ?? "");

/** The parts of a summary's text. The decision may hold any heading, so ours are found from the end. */
export function partsOf({ text }: Entry): { outcome: string; decision: string; open: string; record: string } {
  const lines = text.split("\n");
  // An editor may have changed the spaces in a heading, and the person may have added to it.
  const lineOf = (heading: string, after: number) => {
    const at = lines.findLastIndex((line) => oneLine(line).startsWith(heading.trim()));
    return at > after ? at : undefined;
  };
  const actions = lineOf(ACTIONS, 0) ?? lines.length;
  const record = lineOf(RECORD, actions) ?? lines.length;
  const open = lineOf(OPEN_POINTS, actions) ?? record;
  const part = (heading: number, end?: number) =>
    lines
      .slice(heading + 1, end)
      .join("\n")
      .trim();
  return { outcome: part(-1, 1), decision: part(0, actions), open: part(open, record), record: part(record) };
}

/** A closed meeting's actions, stage by stage. */
export function stagesOf(minutes: Minutes): Action[][] {
  const actions = actionsOf(minutes);
  const known = new Set(actions.map(({ id }) => id));
  const standing = (minutes.summary?.stages ?? []).map((ids) => ids.filter((id) => known.has(id)));
  return arrange(actions, standing);
}
