import { Refusal } from "../base/refusal.ts";
import { type Located, MAX_FILE_BYTES, readText } from "./confine.ts";
import { page } from "./output.ts";

const MAX_COLUMNS = 2000;

const numbered = (line: string, n: number) =>
  line.length > MAX_COLUMNS
    ? `${n}\t${line.slice(0, MAX_COLUMNS).toWellFormed()} [line cut at ${MAX_COLUMNS} characters]`
    : `${n}\t${line}`;

export function read(file: Located, offset = 1, limit = 400): string {
  if (file.folder) throw new Refusal(`${file.path || "."} is a folder. Use list.`);
  if (file.bytes > MAX_FILE_BYTES) throw new Refusal(`${file.path} is over ${MAX_FILE_BYTES >> 20} MB. Use search.`);
  const text = readText(file);
  if (text === undefined) throw new Refusal(`${file.path} cannot be opened. Do without it.`);
  if (text.slice(0, 8000).includes("\0")) throw new Refusal(`${file.path} is not a text file. Do without it.`);
  if (text === "") return "[The file is empty.]";
  return page(text.replace(/\r?\n$/, "").split(/\r?\n/), offset, limit, "lines", numbered);
}
