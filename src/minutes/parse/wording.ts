// Whether the words after "Action 1:" are work. Only the first two patterns decide anything; the others raise a doubt.
const WITHDRAWS = /^(?:none|withdrawn)$/i;
const KEEPS = /^(?:unchanged|no changes?|(?:still )?stands|(?:same )?as before)$/i;

const ENDS = String.raw`(?:$| ?[.,;:()\]!–—]| -)`;
const REASON = String.raw`(?:as|because|since|by|per|in favou?r|into|from|for now|now|here)\b`;
const UNCLEAR = [
  String.raw`^(?:none(?! of\b)|n/a|unchanged|no longer (?:needed|required|necessary|appl\w+|relevant))\b`,
  String.raw`^no (?:\w+ )?(?:changes?|actions?|work|need)\b`,
  String.raw`^not (?:needed|required|necessary|applicable)\b`,
  String.raw`^nothing(?:${ENDS}| (?:to|for|more|else|further|needed|new)\b)`,
  String.raw`^(?:(?:still )?stands|(?:same )?as (?:before|above|stated)|same as action|(?:keep|stays?|remains?) (?:as is|as it is|unchanged|the same))\b`,
  `^(?:withdrawn|retracted|dropped|cancell?ed|removed|deleted|superseded|replaced|merged|obsolete|void|same|done)(?:${ENDS}| ${REASON})`,
  String.raw`^(?:I(?: am|['’]m)? )?(?:withdraw|retract|drop|cancel|remove|delete|scrap|skip|keep)(?:p?ing)?(?: (?:it|this|that)(?: one)?| (?:this |my )?action(?: \d+)?)?(?:$| ?[.;(–—]| -|,? (?:as|because|since) )`,
  `^(?:this|it)(?: action)? is (?:withdrawn|no longer|not needed|unchanged)`,
  String.raw`[(\[–—] ?(?:withdrawn|dropped|cancell?ed|no longer needed)[)\]]?$|^~~`,
  `^(?:keine?|entfällt|unverändert|aucune?|inchangée?|ningun[oa]|nenhuma?|nessuna?|geen|нет|없음)${ENDS}`,
  `^(?:[无無]|没有|不需要|不再需要|无需(?:更改|修改|改动)?|不变|已?撤回|已?取消|なし|無し|不要|変更なし|取り下げ)(?:です|します|ます)?${ENDS}`,
].map((source) => new RegExp(source, "iu"));

export type Meaning = "work" | "withdrawn" | "unchanged" | "unclear";

/** The words have been through `halfWidth`. */
export function meaningOf(words: string): Meaning {
  if (!/[\p{L}\p{N}]/u.test(words)) return "unclear";
  const short = words.length > 400 ? `${words.slice(0, 200)} ${words.slice(-200)}` : words;
  const bare = short.replace(/[*_]/g, "").replace(/^[\s`"“'([]+|[\s`"”')\].!]+$/g, "");
  if (WITHDRAWS.test(bare)) return "withdrawn";
  if (KEEPS.test(bare)) return "unchanged";
  return UNCLEAR.some((pattern) => pattern.test(bare)) ? "unclear" : "work";
}
