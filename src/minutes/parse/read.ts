import { layoutOf } from "./actions.ts";
import { doubtLines } from "./doubts.ts";
import { type Layout, readingAt } from "./layout.ts";
import { PHRASE, readEnding } from "./quiet.ts";
import type { Context, Doubt, Reading } from "./reading.ts";
import { type Span, wordsAt } from "./spans.ts";
import { type Action, type Block, type Evidence, readStatements, type Statements } from "./statements.ts";

/** A reading that knows where its words are, so that it can be stored. */
export interface FreshReading extends Reading {
  layout: Layout;
}

const NOT_QUIET: Doubt = {
  text: `"${PHRASE}" did not count, since it is quoted or other words run into it; if you mean it with no condition, write it alone on your last line`,
  innocent: true,
};

export function readReply(text: string, context: Context): { reading: FreshReading; doubts: Doubt[] } {
  const { found, ending, lineDoubts } = examine(text, context);
  const layout = layOut(text, found, ending?.quiet ? ending.span : undefined);
  const unreadable = lineDoubts.filter((doubt) => doubt.unreadable).length;
  if (unreadable) layout.unreadable = unreadable;

  const doubts = lineDoubts.map(({ text, innocent }): Doubt => ({ text, ...(innocent && { innocent }) }));
  if (ending && !ending.quiet) doubts.push(NOT_QUIET);
  return { reading: { ...readingAt(text, layout), layout }, doubts };
}

export function examine(text: string, context: Context) {
  const ending = readEnding(text);
  const found = readStatements(ending?.quiet ? text.slice(0, ending.span?.[0]) : text, context);
  return { found, ending, lineDoubts: doubtLines(text, found, context) };
}

export const spanOf = ({ line, to }: Block): Span => [line.start, to];

/** "Action 1: unchanged" changes nothing, and nor does "Actions: none". */
export const changesActions = ({ meaning, number }: Action): boolean =>
  meaning === "work" || (meaning !== "unchanged" && number !== undefined);

function layOut(text: string, found: Statements, phrase?: Span): Layout {
  const actions = found.actions.filter(changesActions);
  const cited = found.evidence.filter(({ citations }) => citations.length);
  const byOwner = new Map<Block, Evidence[]>();
  for (const evidence of cited) {
    const owner = evidence.owner ?? evidence;
    if (!byOwner.get(owner)?.push(evidence)) byOwner.set(owner, [evidence]);
  }
  const citationsOf = (owner: Block) => (byOwner.get(owner) ?? []).flatMap(({ citations }) => citations);
  const owners = [...byOwner.keys()].filter((owner) => !("verdict" in owner));
  const items = owners.filter((owner) => !("citations" in owner));

  const findings = owners.map((owner) => {
    const words: Span[] = "citations" in owner ? [] : [[owner.line.from, owner.to]];
    return { text: words, evidence: citationsOf(owner) };
  });
  const reviews = found.reviews.map((review) => {
    const { number, verdict, text } = review;
    return { number, verdict, text, evidence: citationsOf(review) };
  });
  const unshared = actions.flatMap(({ notes }) => notes.map(spanOf));
  const shownWhole = cited.filter((evidence) => evidence.whole && !hasRemark(text, evidence));
  const lifted = [...items, ...shownWhole, ...actions, ...found.reviews, ...found.headings].map(spanOf);
  if (phrase) lifted.push(phrase);
  return {
    ...(findings.length && { findings }),
    ...(actions.length && { actions: actions.map(layoutOf) }),
    ...(reviews.length && { reviews }),
    ...(phrase && { quiet: true }),
    ...(unshared.length && { unshared }),
    ...(lifted.length && { lifted }),
  };
}

/** Whether an evidence line says more than its places and quotes, and so has to stay in the prose. */
function hasRemark(text: string, { line, citations }: Evidence): boolean {
  const letters = (spans: Span[]) => wordsAt(text, spans).replace(/\P{L}/gu, "").length;
  const cited = citations.reduce((sum, { path, quote }) => sum + letters(path) + letters(quote), 0);
  return letters(line.label?.rest ?? [[line.from, line.to]]) - cited > "line".length;
}
