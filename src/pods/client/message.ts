// The signed message: one JSON-LD schema:Message, whose context is written in it and never fetched.
import * as z from "zod/mini";
import { isSignedBy, type Keys, signatureOf } from "./card.ts";

export const JSON_LD = "application/ld+json";

const whole = z.int().check(z.gte(0), z.lte(1e9));
const short = (most: number) => z.string().check(z.maxLength(most));
const flag = z.optional(z.literal(true));

const partSchema = z.object({
  /** The entry's number, and its date. The host gives both. */
  position: whole,
  datePublished: z.iso.datetime(),
  author: short(200),
  text: z.string(),
  /** The host's note under it. */
  comment: z.optional(z.string()),
});
export type Part = z.infer<typeof partSchema>;

const checkedSchema = z.object({
  commit: z.optional(z.string().check(z.regex(/^[\da-f]{4,64}$/))),
  evidence: z.array(
    z.object({ of: short(16), path: z.optional(short(1000)), line: z.optional(whole), unmerged: flag }),
  ),
});

/** What is signed is these fields, in this order. Any other is dropped. */
const messageSchema = z.object({
  /** From a host, "ask" and "tell"; from its guest, "reply" or "failure"; with no chair, "chat" or "failure". */
  intent: z.enum(["ask", "tell", "reply", "failure", "chat"]),
  meeting: z.string().check(z.regex(/^[\w-]{1,64}$/)),
  /** The sender's public key, and the recipient's inbox. */
  sender: short(43),
  recipient: z.string(),
  /** The number of its last entry, or of the ask that it answers. */
  sequence: whole,
  /** The last entry sent before these. They wait for it. */
  after: z.optional(whole),
  topic: z.optional(short(2000)),
  /** What the meeting calls the recipient, and the other seats. */
  seat: z.optional(short(200)),
  others: z.optional(z.array(short(200)).check(z.maxLength(15))),
  /** It may hold something from a workspace. */
  confidential: flag,
  /** The meeting seats a plain bot, whose words anyone could have written. */
  unsigned: flag,
  cut: flag,
  checked: z.optional(checkedSchema),
  datePublished: z.iso.datetime(),
  author: short(200),
  text: z.string(),
  /** A message is one entry of a host's, with these two, or it has several as its parts. */
  position: z.optional(whole),
  comment: z.optional(z.string()),
  hasPart: z.optional(z.array(partSchema)),
});

/**
 * For each verdict in `checked`, its further flags. A peer on 0.1.0 drops fields that it does not know before it
 * verifies a message, so these have a signature of their own, which ties them to the message.
 */
const caveatsSchema = z.array(z.object({ mergeUnknown: flag, outdated: flag, comment: flag, slight: flag }));

export type Message = z.infer<typeof messageSchema> & { caveats?: z.infer<typeof caveatsSchema> };

/** A message before it is addressed and signed. */
export type Letter = Omit<Message, "sender" | "recipient">;

const SCHEMA_ORG = new Set(["datePublished", "author", "text", "position", "comment", "hasPart"]);
const CONTEXT = { "@vocab": "urn:discuss:", schema: "https://schema.org/" };

function toNode(fields: object): object {
  const entries = Object.entries(fields).map(([key, value]) => [
    SCHEMA_ORG.has(key) ? `schema:${key}` : key,
    key === "hasPart" ? value?.map(toNode) : value,
  ]);
  return { "@type": "schema:Message", ...Object.fromEntries(entries) };
}

/** A JSON-LD node's fields, by their names less any schema.org prefix. */
export const fieldsOf = (node: unknown): Record<string, unknown> =>
  Object.fromEntries(
    Object.entries(typeof node === "object" ? (node ?? {}) : {}).map(([key, value]) => [
      key.replace(/^(?:schema:|https?:\/\/schema\.org\/)/, ""),
      value,
    ]),
  );

export function seal(letter: Letter, from: Keys, recipient: string): string {
  const message = messageSchema.parse({ ...letter, sender: from.key, recipient });
  const signature = signatureOf(JSON.stringify(message), from);
  const caveats = letter.caveats && caveatsSchema.parse(letter.caveats);
  const caveatsSignature = caveats && signatureOf(JSON.stringify([signature, caveats]), from);
  return JSON.stringify({ "@context": CONTEXT, ...toNode(message), signature, caveats, caveatsSignature });
}

/** The message in a document, if it is for this inbox and one of those keys signed it. */
export function unseal(document: unknown, inbox: string, keys: string[]): Message | undefined {
  const { signature, hasPart, ...fields } = fieldsOf(document);
  if (typeof signature !== "string" || fields.recipient !== inbox || !keys.includes(fields.sender as string)) return;
  const { data } = messageSchema.safeParse({
    ...fields,
    hasPart: Array.isArray(hasPart) ? hasPart.map(fieldsOf) : hasPart,
  });
  if (!data || !isSignedBy(data.sender, JSON.stringify(data), signature)) return undefined;
  const caveats = caveatsSchema.safeParse(fields.caveats).data;
  const areSigned =
    caveats && isSignedBy(data.sender, JSON.stringify([signature, caveats]), String(fields.caveatsSignature));
  return areSigned ? { ...data, caveats } : data;
}

export function partsOf({ hasPart, position, datePublished, author, text, comment }: Message): Part[] {
  return hasPart ?? (position === undefined ? [] : [{ position, datePublished, author, text, comment }]);
}

/** `date`, or just after `earlier` where a clock would have it otherwise. */
export const dateAfter = (earlier: string | undefined, date = ""): string =>
  new Date(Math.max(Date.parse(date) || 0, (Date.parse(earlier ?? "") || 0) + 1)).toISOString();
