import { type Citation, keyOf, placeOf } from "./citation.ts";
import { citationAt } from "./layout.ts";
import { mostAlike, mostHolding, normalized } from "./likeness.ts";
import type { Changes, Examined } from "./mend.ts";
import { evidenceLine, MOST_COMPARED, replacement, wordsOf } from "./mend-actions.ts";
import { spanOf } from "./read.ts";
import { type Edit, removal } from "./spans.ts";
import type { Block, Evidence } from "./statements.ts";

/** A line of the first reply that a corrected one may replace. */
type Faulty = Block & Partial<Evidence> & { onlyIfAlike?: boolean };

/** An evidence line of the answer. */
interface Correction {
  /** Empty if it takes a quote back. */
  line: string;
  citations: Citation[];
  /** The words of the finding that it is under in the answer. */
  finding?: string;
  /** The same finding or review in the first reply. */
  owner?: Block;
  place?: Faulty;
}

const citationsIn = (text: string, { citations = [] }: Faulty) => citations.map((each) => citationAt(text, each));
const keysIn = (text: string, evidence: Faulty) => citationsIn(text, evidence).map(keyOf);

export function mendEvidence(first: Examined, answer: Examined, failed: Set<string>) {
  // A quote that is written again is one that the speaker stands by.
  const repeated = new Set(answer.found.evidence.flatMap((evidence) => keysIn(answer.text, evidence)));
  const isWrong = (key: string) => failed.has(key) && !repeated.has(key);
  const faulty = faultyLines(first, isWrong);
  const corrections = correctionsIn(answer, first, faulty);
  findPlaces(corrections.slice(0, 2 * MOST_COMPARED), faulty, first.text);

  const changes: Changes & { hasNewFinding: boolean } = { edits: [], added: [], hasNewFinding: false };
  const reworded = new Map<Block, string>();
  for (const { line, citations, finding, owner, place } of corrections) {
    if (owner && finding && finding !== wordsOf(first.text, owner)) reworded.set(owner, finding);
    if (place) {
      const own = new Set(citations.map(keyOf));
      const sound = citationsIn(first.text, place).filter((each) => !isWrong(keyOf(each)) && !own.has(keyOf(each)));
      changes.edits.push(replace(first.text, place, [...sound.map(written), line].filter(Boolean)));
    } else if (line && owner) changes.edits.push({ span: [owner.to, owner.to], text: `\n${under(owner)}${line}` });
    else if (line) changes.added.push(finding ? `- ${finding}\n  ${line}` : line);
    if (line && finding && !owner) changes.hasNewFinding = true;
  }
  for (const [owner, finding] of reworded) changes.edits.push(replacement(owner, finding));
  return changes;
}

function faultyLines({ text, found, lineDoubts }: Examined, isWrong: (key: string) => boolean): Faulty[] {
  const doubted = lineDoubts
    .filter(({ kind, replace }) => kind === "evidence" && replace)
    .map(({ block, replace }) =>
      replace === "always" ? block : { line: block.line, to: block.line.to, onlyIfAlike: true },
    );
  const notFound = found.evidence.filter((evidence) => evidence.whole && keysIn(text, evidence).some(isWrong));
  return [...doubted, ...notFound].sort((a, b) => a.line.from - b.line.from).slice(0, MOST_COMPARED);
}

function correctionsIn(answer: Examined, first: Examined, faulty: Faulty[]): Correction[] {
  const { evidence, reviews, unread, prose } = first.found;
  const nameOf = (text: string, block: Block) => block.line.label?.number ?? normalized(wordsOf(text, block));
  const candidates = [
    ...prose.filter(({ line }) => line.bullet),
    ...reviews,
    ...unread.filter(({ kind }) => kind === "review"),
  ];
  const byName = new Map(candidates.map((block) => [nameOf(first.text, block), block]));
  const faultyFindings = faulty.flatMap(({ owner }) => (owner && !owner.line.label ? [owner] : []));
  const known = new Set(evidence.flatMap((each) => keysIn(first.text, each)));
  const owners = new Map<Block, Pick<Correction, "finding" | "owner">>();
  for (const block of new Set(answer.found.evidence.flatMap(({ owner }) => owner ?? []))) {
    const finding = block.line.label ? undefined : wordsOf(answer.text, block);
    const same = byName.get(nameOf(answer.text, block));
    const owner =
      same ?? (finding ? mostAlike(finding, faultyFindings, (each) => wordsOf(first.text, each)) : undefined);
    owners.set(block, { finding, owner });
  }

  return answer.found.evidence.flatMap((each) => {
    const citations = citationsIn(answer.text, each);
    const { finding, owner } = (each.owner && owners.get(each.owner)) ?? {};
    const isNews = citations.length ? citations.some((citation) => !known.has(keyOf(citation))) : each.whole;
    // A new review is added with its own evidence.
    if (!isNews || (each.owner?.line.label && !owner)) return [];
    return { line: citations.length ? evidenceLine(answer.text, each) : "", citations, finding, owner };
  });
}

/** Gives each correction its line: by its finding, its file or its quote, and then in order if as many are left of both. */
function findPlaces(corrections: Correction[], faulty: Faulty[], first: string): void {
  const left = new Set(faulty);
  const alike = (quote: string, among: Faulty[]) => mostHolding(quote, among, (block) => wordsOf(first, block));
  const inFile = (path: string, among: Faulty[]) =>
    among.filter(({ line, to }) => first.slice(line.from, to).includes(path.split(/[/\\]/).at(-1) ?? path));
  const isAtLine = (block: Faulty, { line }: Citation) =>
    new RegExp(String.raw`[:：]${line}\b`).test(wordsOf(first, block));
  const rules: ((among: Faulty[], correction: Correction) => Faulty | undefined)[] = [
    (among, { citations: [cited] }) => cited && inFile(cited.path, among).find((each) => isAtLine(each, cited)),
    (among, { citations: [cited] }) => cited && alike(cited.quote, inFile(cited.path, among)),
    (among, { owner }) => owner && among.find((each) => each.owner === owner),
    (among, { citations: [cited] }) => cited && (inFile(cited.path, among)[0] ?? alike(cited.quote, among)),
  ];
  // Evidence under a new finding corrects nothing.
  const unplaced = () => corrections.filter(({ place, finding, owner }) => !place && (owner || !finding));
  for (const rule of rules) {
    for (const correction of unplaced()) {
      const among = [...left].filter(({ owner }) => !owner || !correction.owner || owner === correction.owner);
      correction.place = rule(among, correction);
      if (correction.place) left.delete(correction.place);
    }
  }
  const rest = unplaced().filter(({ owner }) => !owner);
  const open = [...left].filter(({ onlyIfAlike }) => !onlyIfAlike);
  if (rest.length === open.length) for (const [i, correction] of rest.entries()) correction.place = open[i];
}

const under = ({ line }: Block): string => " ".repeat(line.indent + (line.bullet?.length ?? 0));

function written(citation: Citation): string {
  const { quote } = citation;
  return `Evidence: ${placeOf(citation)} ${quote.includes("`") ? `\`\` ${quote} \`\`` : `\`${quote}\``}`;
}

function replace(first: string, place: Faulty, lines: string[]): Edit {
  if (!lines.length) return removal(spanOf(place));
  const margin = `\n${" ".repeat(place.line.indent)}${place.line.bullet ?? ""}`;
  const text = lines.join(margin);
  if (place.line.after) return { span: [place.line.from, place.to], text: lines.join(" ") };
  // A sentence that ran into the label is kept.
  const lead = place.onlyIfAlike ? (/^(.+?)[\s*]{1,9}Evidence/.exec(wordsOf(first, place))?.[1] ?? "") : "";
  return replacement(place, lead ? `${lead}\n${under(place)}${text}` : text);
}
