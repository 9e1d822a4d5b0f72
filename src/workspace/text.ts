// The one text of a file: what tools show, what diffs compare and where quotes are looked for.
import { readFileSync, statSync } from "node:fs";
import { mask, masksAlone } from "./mask.ts";

/** UTF-8, or UTF-16 by its byte order mark. Bytes of any other encoding become U+FFFD. */
export function decode(bytes: Uint8Array): string {
  const mark = Buffer.from(bytes.subarray(0, 2)).toString("hex");
  return new TextDecoder({ fffe: "utf-16le", feff: "utf-16be" }[mark] ?? "utf-8").decode(bytes);
}

/** A settings or ignore file, unmasked. "" where there is none, or it is a pipe or over 1 MB. */
export function readSmallFile(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= 1 << 20 ? decode(readFileSync(path)) : "";
  } catch {
    return "";
  }
}

export const isBinary = (text: string): boolean => text.slice(0, 8000).includes("\0");

export const isNotebook = (path: string): boolean => /\.ipynb$/i.test(path);

/** Jupyter saves each line of a cell as a JSON string on a line of its own. This gives it back as it was typed. */
function notebookLine(line: string): string {
  const image = /^\s*"image\/\w+": "/.exec(line);
  if (image) return `${image[0]}…"`;
  const json = line.trim().replace(/,$/, "");
  if (!json.startsWith('"') || !json.endsWith('"')) return line;
  try {
    return JSON.parse(json)
      .replace(/[\r\n]+/g, " ")
      .trimEnd();
  } catch {
    return line;
  }
}

/** Decoded and masked, with the line numbers of the file itself. */
export function shownText(bytes: Uint8Array, path: string): string {
  const text = decode(bytes);
  return mask(isNotebook(path) ? text.split("\n").map(notebookLine).join("\n") : text, path);
}

export const linesOf = (text: string): string[] => (text ? text.replace(/\r?\n$/, "").split(/\r?\n/) : []);

/** A file's lines by number, from 1. */
export interface Lines {
  count: number;
  at(number: number): string;
}

/** The lines of `shownText`. A search shows few lines of many files, so they are masked on demand where that is safe. */
export function shownLines(bytes: Uint8Array, path: string): Lines {
  const text = decode(bytes);
  const lines = linesOf(text);
  const isAlone = isNotebook(path) ? () => false : masksAlone(text, path);
  let whole: string[] | undefined;
  function at(number: number): string {
    const line = lines[number - 1] ?? "";
    if (isAlone(line)) return mask(line, path);
    whole ??= linesOf(shownText(bytes, path));
    return whole[number - 1] ?? "";
  }
  return { count: lines.length, at };
}
