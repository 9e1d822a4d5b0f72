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

/** Lines as one dialog or several. `next` says how to go on from a part, and `last` how to finish. */
function paginate(lines: string[], size: Size, next: string, last: string): string[] {
  if (lines.length <= size.lines) return [lines.join("\n")];
  const each = size.lines - 1;
  const total = Math.ceil(lines.length / each);
  return Array.from({ length: total }, (_, i) => {
    const foot = `(Part ${i + 1} of ${total}. ${i + 1 < total ? next : last}.)`;
    return [...lines.slice(i * each, (i + 1) * each), foot].join("\n");
  });
}

/** An approval in parts, so that each question and each listed folder is seen whole before a yes. */
export function approvalPages(text: string, size?: Size): string[] {
  if (!size) return [text];
  const lines = linesOf(text).flatMap((line) => (/^ |\?/.test(line) ? wrap(line, size.columns) : line));
  return paginate(lines, size, "Accept shows the next", "Accept approves them all");
}

/** A question in parts. Nothing else can show it: the host prints a hook's message only once the call has returned. */
export function questionPages(text: string, size?: Size): string[] {
  if (!size) return [text];
  const lines = linesOf(text).flatMap((line) => wrap(line, size.columns));
  return paginate(lines, size, "Enter shows the next; ctrl+o shows all", "That is the whole question");
}
