import matter from "gray-matter";
import { messageOf, Refusal } from "../base/refusal.ts";
import { type Header, headerSchema } from "./entry.ts";

export const BOOKKEEPING = /^<!-- discuss ([^>\n]*)-->/gm;

/** JSON that is also YAML, cannot end a comment, and holds nothing that a preview would fetch. */
export const inertJson = (value: unknown): string =>
  JSON.stringify(value).replace(
    /[<>\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff]|!(?=\[)/g,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );

export function formatHeader({ seats, ...rest }: Header): string {
  const fields = Object.entries(rest)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => `${key}: ${inertJson(value)}\n`);
  return `---\n${fields.join("")}seats:\n${seats.map((seat) => `  - ${inertJson(seat)}\n`).join("")}---\n`;
}

export const damaged = (path: string, cause: string, step: string): Refusal =>
  new Refusal(`The log ${path} is damaged: ${cause}. Nothing in it was changed. ${step}, or open a new meeting.`);

/** The front matter, and where the entries begin. */
export function parseHeader(text: string, path: string): { header: Header; end: number } {
  const undo = "Undo the edit to its first lines";
  // Only a bare `---` gets as far as gray-matter, which would evaluate `---js`.
  const block = /^---[ \t]*\n([\s\S]*?\n)---[ \t]*(?:\n|$)(?:\s*#[^\S\n].*\n?)?/.exec(text);
  if (!block)
    throw damaged(
      path,
      "it does not begin with front matter",
      `${undo} and save it as UTF-8, name a log that \`discuss list\` shows`,
    );

  let data: { discuss?: unknown };
  try {
    // gray-matter takes quadratic time over a run of blank lines.
    const lines = block[1]?.split(/[\n\r\u2028\u2029]/).filter((line) => line.trim());
    data = matter(`---\n${lines?.join("\n")}\n---\n`, {}).data;
  } catch (error) {
    throw damaged(path, `its front matter is not YAML (${messageOf(error).split("\n")[0]})`, undo);
  }
  if (typeof data?.discuss === "number" && data.discuss > 2) {
    throw new Refusal(`The log ${path} has format version ${data.discuss}. Upgrade discuss to open it.`);
  }
  const parsed = headerSchema.safeParse(data);
  if (!parsed.success) {
    throw damaged(path, `its front matter lacks a valid "${parsed.error.issues[0]?.path.join(".")}"`, undo);
  }
  return { header: parsed.data, end: block[0].length };
}

/** A log's text as it was written, whatever line endings or BOM an editor has saved it with. */
export const decode = (bytes: Uint8Array): string => new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
