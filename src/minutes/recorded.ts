// What the minutes take from one reply: its reading, with the verdicts on its evidence and the ids of its actions.
import type { Verdict } from "../log/entry.ts";
import { type ActionChange, type ActionList, amend } from "./actions.ts";
import { type Citation, type Reading, withVerdicts } from "./parse/index.ts";

export interface Evidence extends Citation {
  seat: string;
  n: number;
  commit?: string;
  byGuest?: true;
  /** Missing where the line was edited after it was checked. */
  verdict?: Verdict;
}

export interface Finding {
  seat: string;
  n: number;
  /** Empty for evidence that stands alone. */
  text: string;
  evidence: Evidence[];
}

export interface Review extends Finding {
  id: string;
  /** "unconfirmed" is a `done` with no quote that shows it. */
  verdict: Reading["reviews"][number]["verdict"] | "unconfirmed";
}

export interface Recorded extends Pick<Reading, "prose" | "shared" | "quiet" | "unreadable"> {
  findings: Finding[];
  actions: ActionChange[];
  reviews: Review[];
}

interface CheckedReply {
  from: string;
  n: number;
  commit?: string;
  byGuest?: true;
  evidence?: Verdict[];
  cut?: true;
  reviewing?: true;
}

/** Amends `actions`, the speaker's own. A review changes none, and only a review gives verdicts on them. */
export function recordReading(reading: Reading, reply: CheckedReply, actions: ActionList): Recorded {
  const { from: seat, n, commit, byGuest, reviewing } = reply;
  const citations = citationsOf(reading);
  const verdicts = new Map(withVerdicts(citations, reply.evidence).map(({ verdict }, i) => [citations[i], verdict]));
  const checked = ({ text, evidence }: Reading["findings"][number]): Finding => ({
    seat,
    n,
    text,
    evidence: evidence.map((citation) => ({ ...citation, verdict: verdicts.get(citation), seat, n, commit, byGuest })),
  });
  const reviewOf = (review: Reading["reviews"][number]): Review => {
    const finding = checked(review);
    const isUnshown = review.verdict === "done" && !finding.evidence.some(({ verdict }) => showsWork(verdict));
    return { ...finding, id: `${seat} ${review.number}`, verdict: isUnshown ? "unconfirmed" : review.verdict };
  };
  return {
    prose: reading.prose,
    shared: reading.shared,
    quiet: reading.quiet && !reply.cut,
    unreadable: reading.unreadable,
    findings: reading.findings.map(checked),
    actions: reviewing ? [] : amend(actions, seat, n, reading.actions),
    reviews: reviewing ? reading.reviews.map(reviewOf) : [],
  };
}

export const citationsOf = ({ findings, reviews }: Reading): Citation[] =>
  [...findings, ...reviews].flatMap(({ evidence }) => evidence);

/** A finding that its seat made again, as in a follow-up, stands once: in its first place, as it was last checked. */
export function distinct(findings: Finding[]): Finding[] {
  const keyOf = ({ seat, text, evidence }: Finding) =>
    JSON.stringify([seat, text, evidence.map(({ path, quote }) => [path, quote])]);
  return [...new Map(findings.map((finding) => [keyOf(finding), finding])).values()];
}

/** A comment may only promise the work. */
export const showsWork = (verdict?: Pick<Verdict, "path" | "comment" | "removed">): boolean =>
  Boolean(verdict?.path && (!verdict.comment || verdict.removed));
