const MAX_CHARACTERS = 24_000;

/** The first lines that fit in one tool result, which is paid for again on every later request. */
export function fitting(lines: string[]): string[] {
  let room = MAX_CHARACTERS;
  const over = lines.findIndex((line) => {
    room -= line.length + 1;
    return room < 0;
  });
  return over < 0 ? lines : lines.slice(0, Math.max(over, 1));
}

/** Up to `size` lines from the 1-based `offset`, and how to get the next. */
export function page(
  lines: string[],
  offset: number,
  size: number,
  noun: string,
  show = (line: string, _n: number) => line,
) {
  if (offset > lines.length) return `[Nothing at offset ${offset}: the ${noun} end at ${lines.length}.]`;
  const shown = fitting(lines.slice(offset - 1, offset - 1 + size).map((line, i) => show(line, offset + i)));
  const next = offset + shown.length;
  if (next <= lines.length) shown.push(`[${offset}-${next - 1} of ${lines.length} ${noun}. For more: offset=${next}]`);
  return shown.join("\n");
}

export const cut = (line: string, columns: number): string =>
  line.length > columns ? `${line.slice(0, columns).toWellFormed()} [line cut at ${columns} characters]` : line;
