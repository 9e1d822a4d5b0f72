import { Refusal } from "../base/refusal.ts";
import { MAX_FILE_BYTES, type Place, readText } from "./confine.ts";
import { page } from "./output.ts";

const MAX_COLUMNS = 2000;

const numbered = (line: string, n: number) =>
  line.length > MAX_COLUMNS
    ? `${n}\t${line.slice(0, MAX_COLUMNS).toWellFormed()} [line cut at ${MAX_COLUMNS} characters]`
    : `${n}\t${line}`;

export function read(place: Place, offset = 1, limit = 400): string {
  if (place.folder) throw new Refusal(`${place.path || "."} is a folder. Use list.`);
  if (place.bytes > MAX_FILE_BYTES) throw new Refusal(`${place.path} is over ${MAX_FILE_BYTES >> 20} MB. Use search.`);
  const text = readText(place);
  if (text === undefined) throw new Refusal(`${place.path} cannot be opened. Do without it.`);
  if (text.slice(0, 8000).includes("\0")) throw new Refusal(`${place.path} is not a text file. Do without it.`);
  if (text === "") return "[The file is empty.]";
  return page(text.replace(/\r?\n$/, "").split(/\r?\n/), offset, limit, "lines", numbered);
}
