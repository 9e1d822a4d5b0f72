import { codeLines } from "../log/markdown.ts";

export const QUIET_PHRASE = /[*_]{0,3}I(?: am|['’]m) happy for now(?:[\s!.*_\p{Extended_Pictographic}]|\ufe0f)*$/iu;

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
  // "I will not say:" with the phrase on the next line.
  const lead = before.trim() ? "" : (lines.findLast((line, i) => i < lines.length - 1 && line.trim()) ?? "");
  const introduced = /(?:\b(?:not|never|cannot|said|says|wrote)|n['’]t)\b[^.!?]*:\s*$/i.test(lead.slice(-200));
  return (startsSentence || followsDash) && !inQuotation && !introduced && !codeLines(reply).has(lines.length - 1);
}
