import { Refusal } from "../base/refusal.ts";
import { type Located, MAX_FILE_BYTES, readText } from "./confine.ts";
import { cut, page } from "./output.ts";
import { isBinary, linesOf } from "./text.ts";

export const DEFAULT_LINES = 200;
const MAX_COLUMNS = 2000;

export function textOf(file: Located): string {
  if (file.folder) throw new Refusal(`${file.path || "."} is a folder. Use list.`);
  if (file.bytes > MAX_FILE_BYTES) throw new Refusal(`${file.path} is over ${MAX_FILE_BYTES >> 20} MB. Do without it.`);
  const text = readText(file);
  if (text === undefined) throw new Refusal(`${file.path} cannot be opened. Do without it.`);
  return text;
}

export function read(text: string, offset = 1, limit?: number): string {
  if (isBinary(text)) throw new Refusal("That is not a text file. Do without it.");
  if (text === "") return "[The file is empty.]";
  const lines = linesOf(text);
  // A short remainder costs less now than in a request of its own.
  const left = lines.length - offset + 1;
  const size = limit ?? (left <= DEFAULT_LINES * 1.25 ? left : DEFAULT_LINES);
  return page(lines, offset, size, "lines", (line, n) => `${n}\t${cut(line, MAX_COLUMNS)}`);
}
