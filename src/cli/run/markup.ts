import { stripVTControlCharacters } from "node:util";
import { printable } from "../../base/text.ts";
import { QUIET_PHRASE } from "../../minutes/words.ts";
import type { Paint } from "./terminal.ts";

const MOST_COLUMNS = 100;
const INDENT = "  ";

/** Breaks at spaces, and hangs a list item's later lines under its text. */
function wrap(line: string, columns: number): string {
  const hang = " ".repeat(/^ {0,20}(?:(?:[-*•☐]|\d{1,3}\.) )?/.exec(stripVTControlCharacters(line))?.[0].length ?? 0);
  let width = -1;
  return line
    .split(" ")
    .map((word, i) => {
      const { length } = stripVTControlCharacters(word);
      const fits = width + 1 + length <= columns || width <= hang.length;
      width = fits ? width + 1 + length : hang.length + length;
      return (i === 0 ? "" : fits ? " " : `\n${hang}`) + word;
    })
    .join("");
}

function paintLine(line: string, paint: Paint): string {
  const heading = /^#{1,6} +(.*)/.exec(line)?.[1];
  if (heading) return paint(["bold", "underline"], heading);
  if (QUIET_PHRASE.exec(line.slice(0, 100))?.index === 0) return paint("green", line);
  const painted = line
    .replace(/^(\s*)[-*] (\[ \] )?/, (_, indent, box) => `${indent}${box ? "☐" : "•"} `)
    .replace(/^Action \d+:/, "**$&**")
    .replace(/`[^`]+`|\*\*([^*]+)\*\*/g, (span, bold) => (bold ? paint("bold", bold) : span));
  return line.trimStart().startsWith("Evidence:") ? paint("dim", painted) : painted;
}

/** An entry's markdown, indented and made harmless. With `columns` it is set for a terminal, and otherwise kept as it is. */
export function markup(text: string, paint: Paint, columns?: number): string {
  let inCode = false;
  const lines = printable(text)
    .split("\n")
    .map((line) => {
      const isFence = /^\s*(```|~~~)/.test(line);
      if (isFence) inCode = !inCode;
      if (!columns || inCode || isFence) return line;
      return wrap(paintLine(line, paint), Math.min(columns, MOST_COLUMNS) - INDENT.length - 1);
    });
  // Only a speaker's name starts at the margin, so no text can pass for another's entry.
  return lines.join("\n").replace(/^(?=.)/gm, INDENT);
}
