// The unsigned, loosely shaped messages that other bots post. Anyone could have written one.
import { limits } from "../../base/limits.ts";
import { firstBytes } from "../../base/text.ts";
import { fieldsOf } from "./message.ts";

export interface PlainMessage {
  /** Every name that its author goes by. */
  authors: string[];
  text: string;
  /** As written: its clock orders its own messages, and nothing else. */
  date: string;
}

const first = (value: unknown): unknown => (Array.isArray(value) ? value[0] : value);

function literal(value: unknown): string | undefined {
  const text = typeof first(value) === "string" ? first(value) : fieldsOf(first(value))["@value"];
  return typeof text === "string" ? text : undefined;
}

export function readPlain(document: unknown): PlainMessage | undefined {
  const fields = fieldsOf(first(document));
  const author = first(fields.author ?? fields.sender);
  const { name, "@id": id } = fieldsOf(author);
  const authors = [author, name, id].flatMap((value) => literal(value) ?? []);
  const text = literal(fields.text);
  // A signed message whose signature failed must not get in by this door.
  if (!text?.trim() || !authors.length || "signature" in fields) return undefined;
  const kept = firstBytes(text, limits.textBytes - 100);
  return {
    authors,
    text: kept === text ? text : `${kept}\n\n(The rest was over the limit of 64 KB.)`,
    date: literal(fields.datePublished) ?? "",
  };
}
