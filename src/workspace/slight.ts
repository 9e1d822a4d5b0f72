// A quote that could be found almost anywhere shows nothing by being found.

const MIN_WEIGHT = 3;
/** A lone word that is no longer than this must be a whole word, and must not be all over the file. */
const SHORT_WORD = 8;
const MAX_LINES_WITH_WORD = 5;

const wordsOf = (text: string): string[] => text.match(/[\p{L}\p{M}\p{N}_]+/gu) ?? [];

/** Its letters and digits. Where one character is a word or a syllable, it counts twice. */
function weightOf(quote: string): number {
  const letters = wordsOf(quote).join("");
  return letters.length + (letters.match(/[\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}]/gu)?.length ?? 0);
}

/** Such a quote counts only where it is the whole of its line. */
export const isTiny = (quote: string): boolean => weightOf(quote) < MIN_WEIGHT;

/** Whether a quote that was found on `line`, among all the `lines` of its file, is too slight to identify it. */
export function isSlight(quote: string, line: string, lines: string[]): boolean {
  const [word, ...others] = wordsOf(quote);
  if (!word) return true;
  if (isTiny(quote)) return quote.replace(/\s/g, "") !== line.replace(/\s/g, "");
  // Only in ASCII: some scripts have no spaces to tell where a word ends.
  const isShortWord = others.length === 0 && word.length <= SHORT_WORD && /^\w+$/.test(word);
  if (!isShortWord) return false;
  const linesWithIt = lines.filter((other) => other.includes(quote.trim()));
  return !wordsOf(line).includes(word) || linesWithIt.length > MAX_LINES_WITH_WORD;
}

const indentOf = (line: string): number => line.search(/\S/);
const continuesBlock = (line: string): boolean => /^\s*([)\]{}]|(else|elif|except|finally|catch|end)\b)/.test(line);

/** Whether these lines leave the block that the first of them opens or is in. */
export function leavesBlock([first = "", ...others]: string[]): boolean {
  const later = others.filter((line) => line.trim());
  const indent = indentOf(first);
  const opensBlock = indentOf(later[0] ?? "") > indent;
  if (opensBlock) return later.some((line) => indentOf(line) <= indent && !continuesBlock(line));
  // The quote may end with the bracket that closes the block.
  const inner = continuesBlock(later.at(-1) ?? "") ? later.slice(0, -1) : later;
  return inner.some((line) => indentOf(line) < indent);
}

/** Whether that text closes a round or square bracket that it has not opened. */
export function closesBracket(text: string): boolean {
  let depth = 0;
  for (const character of text) {
    if ("([".includes(character)) depth++;
    if (")]".includes(character) && --depth < 0) return true;
  }
  return false;
}
