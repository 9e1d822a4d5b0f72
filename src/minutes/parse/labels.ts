// How an evidence, action or review line begins. All text here has been through `halfWidth`.
import type { Speaker } from "./reading.ts";
import type { Span } from "./spans.ts";

export type Kind = "evidence" | "action" | "review";

export interface Label {
  kind: Kind;
  number?: number;
  /** The rest of the line, without the emphasis that opened before the label. */
  rest: Span[];
  /** The label has a number that is not one whole number, or names another owner. */
  unreadable?: boolean;
}

const START = String.raw`^(?:#{1,6} +)?(?<marks>[*_\x60]{0,3})`;
const label = (pattern: string) => new RegExp(START + pattern, "i");
const PATTERNS: [Kind, RegExp][] = [
  [
    "evidence",
    label(
      String.raw`(?:(?:my|new|more|key|code|supporting) )?Evidence(?: ?#?\d+)?(?: ?\([^)]*\))?[*_\x60]*\s*(?::|[-–—]\s|$)`,
    ),
  ],
  [
    "action",
    label(
      String.raw`(?:(?:my|our|new|revised|updated|proposed) ){0,2}Actions?(?: items?)?(?![a-z])(?<middle>[^:.–—]{0,90}?)(?::|[.)-]\s|[–—]|$)`,
    ),
  ],
  ["review", label(String.raw`Review(?: of)?(?: action)?(?<middle> ?#?\d[^:.–—]{0,90}?)(?::|[.-]\s|[–—])`)],
];
/** A label is looked for in this many characters. */
const REACH = 200;

/** The label that a line's words begin with. They start at `offset` in the reply. */
export function readLabel(words: string, offset: number, speaker: Speaker): Label | undefined {
  for (const [kind, pattern] of PATTERNS) {
    const match = pattern.exec(words.slice(0, REACH));
    if (!match) continue;
    const { marks = "", middle = "" } = match.groups ?? {};
    // "My actions, in order:" is a heading like any other.
    const isHeading = /^,\D*$/.test(middle) && /:[*_]*$/.test(words.slice(-5));
    const numbered = readNumber(isHeading ? "" : middle, speaker);
    if (!numbered) return undefined;
    // A remark such as "(withdrawn)" changes what the words mean, so it stays with them.
    const remark = kind === "action" ? match[0].search(/[([](?:withdraw|drop|cancel|remov|supersed|no longer)/i) : -1;
    const from = remark < 0 ? match[0].length : remark;
    const isOpen = marks && match[0].split(marks).length === 2;
    const closing = isOpen ? words.indexOf(marks, from) : -1;
    const rest: Span[] = [[offset + from, offset + (closing < 0 ? words.length : closing)]];
    if (closing >= 0) rest.push([offset + closing + marks.length, offset + words.length]);
    return { kind, ...numbered, rest };
  }
  return undefined;
}

/** Reads what stands between a label's word and its colon: a number, the speaker's name, a remark in brackets. */
function readNumber(middle: string, { speaker, seats }: Speaker): Pick<Label, "number" | "unreadable"> | undefined {
  let rest = middle.toLowerCase().replace(/[\s*`]+|^_+|_+$/g, " ");
  let namesAnother = false;
  // Longest first, since one seat's name may contain another's.
  for (const seat of seats.toSorted((a, b) => b.length - a.length)) {
    const at = rest.indexOf(seat.toLowerCase());
    const [before, after] = [rest.slice(0, at), rest.slice(at + seat.length)];
    if (at < 0 || /[\p{L}\p{N}]$/u.test(before) || /^\p{L}/u.test(after)) continue;
    namesAnother ||= seat !== speaker;
    rest = before.replace(/\bfor\b|@/, "") + after;
  }
  const digits = /\d{1,6}/.exec(rest.replace(/^\D+[([].*/, ""))?.[0];
  const number = digits === undefined ? undefined : Number(digits);
  if (/^[ #([]*\d{1,6}[ \])]*(?:[([][^)\]]*[)\]]? *)?$/.test(rest)) return { number, unreadable: namesAnother };
  if (/^ *(?:[([][^)\]]*[)\]]? *)?$/.test(rest)) return { unreadable: namesAnother };
  return /^[ #]*\d+[a-z]? *(?:$|for\b|[-,&/] ?\d|and \d)/.test(rest) ? { number, unreadable: true } : undefined;
}

/** "Action" as models translate it. This decides only what to ask about, never what is recorded. */
const TRANSLATED =
  /^(?:aktion|maßnahme|acci[oó]n|ação|azione|actie|akcja|действие|行动项?|行動|动作|アクション|조치|액션)$/iu;

/** A line such as "Aktion 1: …" or "Stage 1: …". */
export function otherLabel(words: string): { name: string; number: number; translated: boolean } | undefined {
  const bare = words.slice(0, REACH).replace(/^#+ |[*_]/g, "");
  const [, name, digits] = /^([\p{L}\p{M}-]{1,30}(?: [\p{L}\p{M}]{1,20})?) ?#?(\d{1,3}) ?:(?!\d)/u.exec(bare) ?? [];
  return name ? { name, number: Number(digits), translated: TRANSLATED.test(name) } : undefined;
}

const LIKE_EVIDENCE = /\bEvidence ?:|^\W{0,9}Evidence\b[^:]{0,60}:.*\w:\d/;
const LIKE_ACTION =
  /(?<!\b(?:in|to|of|for|on|with|about|see|and|after|before) )\bAction(?: ?#?\d[\w.]{0,5}| [A-Z]| one| two| three)(?: \([^)]{0,40}\))? ?:|^Action \d+ \p{Lu}/u;

/** The label that a line nearly has. Words in quotation marks or in code are someone else's. */
export function nearLabel(words: string): { kind: Kind; number?: number } | undefined {
  const own = words.replaceAll("*", "").replace(/`[^`]*`|["“][^"“”]*["”]?/g, "``");
  if (LIKE_EVIDENCE.test(own)) return { kind: "evidence" };
  const action = LIKE_ACTION.exec(own)?.[0];
  const digits = /\d+/.exec(action ?? "")?.[0];
  return action ? { kind: "action", number: digits ? Number(digits) : undefined } : undefined;
}

/** Whether a line is a place and a quote under another label, such as "Beleg:". */
export const citesUnderOtherLabel = (words: string): boolean =>
  /^[\p{L}\p{M} ]{1,30}: ?`?[^\s`]{1,200}\.\w+:\d[\d-]*`? ?[`"“]/u.test(words.slice(0, 300).replaceAll("*", ""));
