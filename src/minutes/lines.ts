import { oneLine } from "../base/text.ts";
import { codeLines } from "../log/markdown.ts";
import { type Citation, readCitations } from "./citation.ts";
import { QUIET_PHRASE } from "./quiet.ts";

export interface ActionLine {
  number?: number;
  /** Undefined withdraws the action. */
  text?: string;
}

/** The lines of a reply that go into the minutes. */
export interface Lines {
  citations: Citation[];
  actions: ActionLine[];
  /** For each line that could not be read: the line, and how to write it. */
  unreadable: string[];
}

const BULLET = /^\s*(?:[-*+•]|(\d{1,3})[.)])\s+(?:\[[ xX]\]\s+)?/;
const EVIDENCE = /^[#\s]*([*_`]*)Evidence(?: \d+)?(?: ?\([^)]{0,60}\))?[*_`]*\s*(?:[:：]|[-–—]\s|$)(.*)/i;
const ACTION =
  /^[#\s]*([*_`]*)(?:(?:my|new|revised|updated) )?Actions?(?: items?)?(?![a-z])([^:：.–—]{0,90}?)(?:[:：]|[.)–—-]\s|$)(.*)/i;
const MID_LINE = /[.!?)]\s+\(?(?=[*_]*(?:Evidence|Action \d+)[*_]*:)/;
const WITHDRAWN = /^[*_`("]*(?:none|withdrawn?|n\/a)[*_`")]*(?:$|\s*[.,;:(–—]|\s-)/i;
const UNCHANGED = /^[*_(]*(?:unchanged|stands|as before|same as before|no changes?)[*_).]*$/i;

const HOW_TO_CITE = "Write: Evidence: path:line `a few words from that line`";
const HOW_TO_ACT = "Write, on a line of its own and for your own project only: Action 1: what to do";

/** Reads evidence and action lines as models write them, leaving out code blocks and quotations. */
export function readLines(reply: string, speaker: string, seats: string[]): Lines {
  const found: Lines = { citations: [], actions: [], unreadable: [] };
  if (!/evidence|action| \d+\**:/i.test(reply)) return found;
  const code = codeLines(reply);
  const lines = reply.split(/\r\n?|\n/).map((line, i) => (code.has(i) || /^[\s*+-]*>/.test(line) ? "" : line));
  const refuse = (line: string, how: string) => found.unreadable.push(`"${oneLine(line, 120)}" ${how}`);

  const cite = (text: string, line: string) => {
    const { citations, whole } = readCitations(text);
    found.citations.push(...citations);
    if (!whole) refuse(line, HOW_TO_CITE);
  };
  const act = (number: number | undefined, words: string, line: string) => {
    const text = words.replace(QUIET_PHRASE, "").trim();
    if (!text) refuse(line, HOW_TO_ACT);
    else if (!WITHDRAWN.test(text) && !UNCHANGED.test(text)) found.actions.push({ number, text });
    else if (number !== undefined && WITHDRAWN.test(text)) found.actions.push({ number });
  };

  /** The kind of a bare "Evidence:" or "Actions:" heading, whose list follows. */
  let list: "evidence" | "action" | undefined;
  for (let i = 0; i < lines.length; i++) {
    const line = (lines[i] ?? "").trimEnd();
    if (!line) continue;
    const bullet = BULLET.exec(line);
    const item = line.slice(bullet?.[0].length);
    const evidence = EVIDENCE.exec(item);
    const action = ACTION.exec(item);
    const label = action && readLabel(action[2] ?? "", speaker, seats);
    /** The lines that carry this one on: deeper ones, or the next if this one is only a label. */
    const carriedOn = (text: string) => {
      const parts = [text];
      while (carriesOn(line, lines[i + 1] ?? "", !parts.at(-1))) parts.push((lines[++i] ?? "").trim());
      return parts.join(" ");
    };

    if (evidence) {
      const text = unwrap(evidence);
      list = text ? undefined : "evidence";
      if (text) cite(readCitations(text).citations.length ? text : `${text} ${quoteBelow(reply, i)}`, line);
    } else if (action && label === "another's") refuse(line, HOW_TO_ACT);
    else if (action && typeof label === "object" && label) {
      const text = unwrap(action);
      list = text || label.number !== undefined ? undefined : "action";
      if (!list) act(label.number, carriedOn(text), line);
    } else if (list === "evidence" && (bullet || readCitations(item).whole)) cite(item, line);
    else if (list === "action" && bullet) act(bullet[1] ? Number(bullet[1]) : undefined, carriedOn(item), line);
    else {
      list = undefined;
      const at = MID_LINE.exec(line);
      const rest = at && !/["“]/.test(line.slice(0, at.index)) ? line.slice(at.index + at[0].length) : "";
      const inline = EVIDENCE.exec(rest);
      if (inline) cite(unwrap(inline), rest);
      else if (rest || resemblesAction(item, speaker)) refuse(rest || line, HOW_TO_ACT);
    }
  }
  return found;
}

/** What stands between "Action" and the colon: a number, the speaker's name, a remark in brackets. */
function readLabel(label: string, speaker: string, seats: string[]): { number?: number } | "another's" | undefined {
  let rest = label.toLowerCase();
  let namesAnother = false;
  // Longest first, since one seat's name may contain another's.
  for (const seat of [...seats].sort((a, b) => b.length - a.length)) {
    const name = new RegExp(`(?<![\\p{L}\\p{N}])${seat.toLowerCase().replace(/[^\p{L}\p{N}]/gu, ".")}(?!\\p{L})`, "u");
    if (!name.test(rest)) continue;
    namesAnother ||= seat !== speaker;
    rest = rest.replace(name, "").replace(/\bfor\b|@/, "");
  }
  const plain = /^[\s*_`#([]*(\d{1,6})?[\s*_`\])]*(?:[([][^)\]]*[)\]]?)?[\s*_`]*$/.exec(rest);
  if (plain) return namesAnother ? "another's" : { number: plain[1] ? Number(plain[1]) : undefined };
  return /^[\s#]*\d+[a-z]?[\s*_]*(?:$|for\b|[-,&/]|and \d)/.test(rest) ? "another's" : undefined;
}

/** An action without its colon, or under the id that code gave it, could as well be a remark about that action. */
function resemblesAction(item: string, speaker: string): boolean {
  const bare = item.replace(/[*_]/g, "");
  return /^Action \d+ \p{Lu}/u.test(bare) || (bare.startsWith(speaker) && /^ \d+:/.test(bare.slice(speaker.length)));
}

/** The text after a label, without the emphasis that opened before the label. */
function unwrap(match: RegExpExecArray): string {
  const marks = match[1] ?? "";
  const text = (match.at(-1) ?? "").trim();
  const label = match[0].slice(0, match[0].length - (match.at(-1) ?? "").length);
  if (!marks || label.split(marks).length > 2) return text;
  return text.replace(marks, "").trim();
}

function carriesOn(line: string, next: string, isBareLabel: boolean): boolean {
  const item = next.replace(BULLET, "");
  if (!next.trim() || EVIDENCE.test(item) || ACTION.test(item)) return false;
  return isBareLabel || next.search(/\S/) > line.search(/\S/);
}

/** A quote given as a code block under its evidence line. */
function quoteBelow(reply: string, index: number): string {
  const below = reply.split(/\r\n?|\n/, index + 22).slice(index + 1);
  const quote = /^\s*```.*\n([^`]*?)```|^\s*(`.*`)/.exec(below.join("\n"));
  return quote ? (quote[2] ?? `\`${quote[1]?.replace(/\s+/g, " ").trim()}\``) : "";
}
