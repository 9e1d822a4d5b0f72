// Fits a message into a dialog that would cut it.
import type { HostTraits } from "./hosts.ts";

type Size = NonNullable<HostTraits["shows"]>;

/** From here on a character may fill two columns. */
const WIDE = 0x1100;

/** Breaks a line at a space or after a slash where it can, and anywhere where it cannot. */
function wrap(line: string, columns: number): string[] {
  let [width, fits] = [0, 0];
  for (const character of line) {
    width += (character.codePointAt(0) ?? 0) < WIDE ? 1 : 2;
    if (width > columns) break;
    fits += character.length;
  }
  if (fits === line.length) return [line];
  const gap = Math.max(...[" ", "/", "\\"].map((sign) => line.lastIndexOf(sign, fits - 1))) + 1;
  const at = gap > columns / 4 ? gap : fits;
  return [line.slice(0, at), ...wrap((line.startsWith(" ") ? "    " : "") + line.slice(at), columns)];
}

const linesOf = (text: string) => text.split("\n").filter((line) => line.trim());

/** An approval as one dialog or several, so that each question and each listed folder is seen whole before a yes. */
export function approvalPages(text: string, size?: Size): string[] {
  if (!size) return [text];
  const lines = linesOf(text).flatMap((line) => (/^ |\?/.test(line) ? wrap(line, size.columns) : line));
  if (lines.length <= size.lines) return [lines.join("\n")];
  const each = size.lines - 1;
  const total = Math.ceil(lines.length / each);
  return Array.from({ length: total }, (_, i) => {
    const foot = `(Part ${i + 1} of ${total}. Accept ${i + 1 < total ? "shows the next" : "approves them all"}.)`;
    return [...lines.slice(i * each, (i + 1) * each), foot].join("\n");
  });
}

/** As much of a question as fits. The hook has printed all of it above the dialog, unless hooks are off. */
export function questionPage(text: string, size?: Size): string {
  if (!size) return text;
  const lines = linesOf(text.slice(0, 2000)).flatMap((line) => wrap(line, size.columns));
  const cut = [...lines.slice(0, size.lines - 1), "… (The whole question is above, or press ctrl+o.)"];
  return (lines.length > size.lines ? cut : lines).join("\n");
}
