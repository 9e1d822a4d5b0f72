import { readFileSync, statSync } from "node:fs";
import { codeOf, Refusal } from "../base/refusal.ts";
import { shown, whyNot } from "./paths.ts";

const BYTE_ORDER_MARKS: Record<string, string> = { fffe: "utf-16le", feff: "utf-16be" };

export const tooLarge = (source: string, bytes: number): Refusal =>
  new Refusal(`${shown(source)} is over the limit of ${bytes / 1024} KB. Shorten it.`);

/** The text of a regular file: a pipe or a device would never end. */
export function readText(path: string, mostBytes: number): string {
  try {
    const stats = statSync(path);
    if (!stats.isFile()) throw new Refusal(`${shown(path)} is not a regular file. Name a file of text.`);
    // The limit is on the text, which takes twice the room as UTF-16.
    if (stats.size > 2 * mostBytes + 2) throw tooLarge(path, mostBytes);
    const bytes = readFileSync(path);
    const text = new TextDecoder(BYTE_ORDER_MARKS[bytes.toString("hex", 0, 2)], { fatal: true }).decode(bytes);
    if (text.includes("\0")) throw new Refusal(`${shown(path)} has NUL characters in it. Save it as UTF-8 text.`);
    if (Buffer.byteLength(text) > mostBytes) throw tooLarge(path, mostBytes);
    return text;
  } catch (error) {
    if (error instanceof Refusal) throw error;
    if (codeOf(error) === "ERR_ENCODING_INVALID_ENCODED_DATA")
      throw new Refusal(`${shown(path)} is not UTF-8 text. Save it as UTF-8.`);
    throw new Refusal(`${shown(path)} ${whyNot(error)}. Check the path, or put the file back.`);
  }
}
