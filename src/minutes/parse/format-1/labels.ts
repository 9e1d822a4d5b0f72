// How models begin an evidence or an action line, and what only looks like such a beginning.

/** A list marker, a checkbox, or the emoji or arrow that some models put in their place. */
export const BULLET =
  /^\s*(?:(?:[-*+•]|\(?(\d{1,3})[.)])\s+(?:\[[ xX]\]\s+)?|(?:[\p{Extended_Pictographic}→✓]\ufe0f?){1,3}\s*){1,2}/u;
export const EVIDENCE =
  /^[#\s]*([*_`]*)(?:(?:my|new|more|key|code|supporting) )?Evidence(?: #?\d+)?(?: ?\([^)]{0,60}\))?[*_`]*\s*(?:[:：]|[-–—]\s|$)(.*)/is;
export const ACTION =
  /^[#\s]*([*_`]*)(?:(?:my|our|new|revised|updated|proposed) ){0,2}Actions?(?: items?)?(?![a-z])([^:：.–—]{0,90}?)(?:[:：]|[.)–—-]\s|[–—]|$)(.*)/is;
/** Before a label that begins a later sentence of its line. */
export const MID_LINE = /(?<=[.!?);`])\s+\(?(?=[*_]{0,3}(?:Evidence|Action \d+)[*_]{0,3}:)/;

export const WITHDRAWN =
  /^[*_`("]*(?:none(?: needed| required| for \w+)?|withdrawn?|dropped|cancell?ed|n\/a|no (?:longer|actions?) (?:needed|required))[*_`")]*(?:$|\s*[.,;:(–—]|\s-)/i;
export const UNCHANGED =
  /^[*_(]*(?:unchanged|(?:still )?stands|(?:same )?as (?:before|above|stated)|no changes?)(?: \w+){0,4}[*_).]*$/i;

/** What stands between "Action" and the colon: a number, the speaker's name, a remark in brackets. */
export function readLabel(
  label: string,
  speaker: string,
  seats: string[],
): { number?: number; withdrawn: boolean } | "unclear" | undefined {
  let rest = label.toLowerCase().replace(/[\s*_`]+/g, " ");
  let namesAnother = false;
  // Longest first, since one seat's name may contain another's.
  for (const seat of /^[ \d#]*$/.test(rest) ? [] : seats.toSorted((a, b) => b.length - a.length)) {
    const name = new RegExp(`(?<![\\p{L}\\p{N}])${seat.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ".")}(?!\\p{L})`, "u");
    if (!name.test(rest)) continue;
    namesAnother ||= seat !== speaker;
    rest = rest.replace(name, "").replace(/\bfor\b|@/, "");
  }
  const plain = /^[ #([]*(?:(\d{1,6})[ \])]*)?(?:[([]([^)\]]*)[)\]]? *|[\])] *)?$/.exec(rest);
  if (!plain) return /^[ #]*\d+[a-z]? *(?:$|for\b|[-,&/]|and \d)/.test(rest) ? "unclear" : undefined;
  const number = plain[1] ? Number(plain[1]) : undefined;
  return namesAnother ? "unclear" : { number, withdrawn: WITHDRAWN.test(plain[2] ?? "") };
}

/** The text after a label, without the emphasis that opened before the label. */
export function unwrap(match: RegExpExecArray): string {
  const marks = match[1] ?? "";
  const text = (match.at(-1) ?? "").trim();
  const label = match[0].slice(0, match[0].length - (match.at(-1) ?? "").length);
  if (!marks || label.split(marks).length > 2) return text;
  return text.replace(marks, "").trim();
}

const LIKE_EVIDENCE = /\bEvidence ?:|^\W*Evidence\b[^:]{0,60}:(?:.*\w:\d|$)/;
const LIKE_ACTION = [
  /\bAction(?: ?#?\d[\w.]{0,5}| [A-Z]| one| two| three)(?: \([^)]{0,40}\))? ?:|^Action \d+ \p{Lu}/u,
  /^(?:I )?(?:withdraw|drop|cancel)\w* (?:my )?action \d|^(?:my )?action \d+ (?:is )?(?:withdrawn|dropped|cancel)/i,
];

/** What a line that could not be read was probably meant as. Words in quotation marks are someone else's. */
export function resembles(item: string, speaker: string): "evidence" | "action" | undefined {
  const [bare = ""] = item.replace(/[*_]/g, "").split(/["“]/, 1);
  if (LIKE_EVIDENCE.test(bare)) return "evidence";
  // Under the id that code gave it, an action could as well be a remark about that action.
  const underId = bare.startsWith(speaker) && /^ \d+:/.test(bare.slice(speaker.length));
  return underId || LIKE_ACTION.some((pattern) => pattern.test(bare)) ? "action" : undefined;
}
