import { codeLines } from "../../../log/markdown.ts";

export const QUIET_PHRASE =
  /[*_]{0,3}I(?:\s+am|['’]m)\s+happy\s+for\s+now(?:[\s!.*_\p{Extended_Pictographic}]|\ufe0f)*$/iu;

/** A line that the phrase below it only completes: "I will not say:", or "Once that is fixed I can say". */
const LEADS = [
  /(?:\b(?:not|never|cannot|said|says|wrote)|n['’]t)\b[^.!?]*:\s*$/i,
  /(?:\b(?:not|never|cannot|if|once|when|unless|until)|n['’]t)\b[^.!?]*\b(?:say|write|then)[:,…]?\s*$/i,
];

/** Whether a reply's last line is the quiet phrase, said and meant: not quoted, negated, conditional or code. */
export function endsQuiet(reply: string): boolean {
  const lines = reply.trimEnd().split(/\r\n?|\n/);
  const last = lines.at(-1) ?? "";
  const phrase = QUIET_PHRASE.exec(last.slice(-200));
  if (!phrase) return false;
  const before = last.slice(0, -phrase[0].length);
  const startsSentence = /^[\s#*_-]*$/.test(before) || /[.!?。][\s*_)"”`]*\s$/.test(before.slice(-20));
  const followsDash =
    / [–—-] $/.test(before) && !/\b(?:if|once|when|unless|until|say|said|not|cannot)\b|n['’]t/i.test(before);
  const inQuotation = /^[\s*-]*>/.test(last) || (before.match(/["“”`]/g) ?? []).length % 2 === 1;
  const lead = before.trim() ? "" : (lines.findLast((line, i) => i < lines.length - 1 && line.trim()) ?? "");
  const introduced = LEADS.some((pattern) => pattern.test(lead.slice(-200)));
  return (startsSentence || followsDash) && !inQuotation && !introduced && !codeLines(reply).has(lines.length - 1);
}
